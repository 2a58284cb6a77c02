"""One query's walk through a tree, nearest box first."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined
from maintainer.similarity.kernels import lanes
from maintainer.similarity.kernels.lanes import WIDTH
from maintainer.similarity.kernels.shortlist import FAR, Shortlists, admit, begin
from maintainer.similarity.kernels.space import HeomSpace
from maintainer.similarity.kernels.tree import BoxTree, Members, box_squares, case_squares


class Trail(NamedTuple):
    """The branches on the way down from the root, by depth."""

    squares: Floats  # how near each child can be
    children: Ints  # the first child
    waiting: Ints  # a bit for each child yet to be seen

    @classmethod
    def empty(cls, tree: BoxTree) -> Trail:
        depth = len(tree.leaves).bit_length() + 1
        squares = np.empty((depth, WIDTH), np.float32)
        return cls(squares, np.empty(depth, np.int64), np.empty(depth, np.int64))


@inlined
def walk(
    space: HeomSpace,
    tree: BoxTree,
    members: Members,
    trail: Trail,
    short: Shortlists,
    i: int,
    most: int,
) -> int:
    """Fill a shortlist, but stop at `most` leaves. Return how many were read."""
    state, query, leaves = short.states[i], short.rough[i], len(tree.leaves)
    node, depth, read = len(members.lanes) - 1, -1, 0
    while read < most:
        if node < leaves:
            read += 1
            wanted = members.lanes[node]
            squares, within = case_squares(space, tree, node, query, wanted, state.cutoff)
            if within:
                admit(short, i, space, members, node, squares, within)
        else:
            depth += 1
            lanes.store(
                trail.squares, depth * WIDTH, box_squares(space, tree, node - leaves, query)
            )
            trail.children[depth] = tree.children[node - leaves]
            trail.waiting[depth] = members.lanes[node]
        node, depth = _next_node(members, trail, short, i, depth)
        if depth < 0:
            break
    return read


@inlined
def _next_node(
    members: Members, trail: Trail, short: Shortlists, i: int, depth: int
) -> tuple[int, int]:
    """Return the next child that may matter, and its parent's depth: -1 if there is none."""
    state = short.states[i]
    while depth >= 0:
        squares = lanes.load(trail.squares, depth * WIDTH)
        waiting = trail.waiting[depth] & lanes.at_most(squares, lanes.repeated(state.cutoff))
        if not waiting:
            depth -= 1
            continue
        lane = lanes.lowest_lane(squares, waiting)
        trail.waiting[depth] = waiting ^ (1 << lane)
        node = trail.children[depth] + lane
        if (
            trail.squares[depth, lane] < state.tie_square
            or members.first_rows[node] < state.tie_row
        ):
            return node, depth
    return 0, depth


@bare_kernel
def find_homes(
    space: HeomSpace,
    tree: BoxTree,
    members: Members,
    short: Shortlists,
    queries: Floats,
    homes: Ints,
) -> None:
    """Find a slot near each query, by going straight down."""
    leaves, query = len(tree.leaves), short.rough[0]
    for q in range(len(queries)):
        begin(short, lanes.whole(0), space, queries, q)
        node = len(members.lanes) - 1
        while node >= leaves:
            squares = box_squares(space, tree, node - leaves, query)
            node = tree.children[node - leaves] + lanes.lowest_lane(squares, members.lanes[node])
        squares, within = case_squares(space, tree, node, query, members.lanes[node], FAR)
        homes[q] = node * WIDTH + lanes.lowest_lane(squares, within)
