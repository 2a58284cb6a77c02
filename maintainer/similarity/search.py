"""The walk through a tree. Rough distances rule cases out; exact ones rank the rest."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined
from maintainer.similarity import lanes
from maintainer.similarity.lanes import WIDTH, Lanes
from maintainer.similarity.measure import NO_ROW, Neighbours
from maintainer.similarity.ranking import MOST_ROWS, key_row, key_square
from maintainer.similarity.shortlist import Shortlist, drop_beyond, kth_square, settle
from maintainer.similarity.space import Space, place, widened
from maintainer.similarity.tree import Members, Tree, box_squares, case_squares
from maintainer.similarity.twins import same_rows

FAR = np.float32(np.inf)
DONE = -1


class Walk(NamedTuple):
    """One thread's query, and the branches on its way down from the root."""

    exact: Floats
    rough: Floats
    squares: Floats  # by depth and lane: how near each child can be
    children: Ints  # by depth: the first child
    waiting: Ints  # by depth: a bit for each child yet to be seen

    @classmethod
    def empty(cls, tree: Tree) -> "Walk":
        axes, depth = tree.leaves.shape[1], len(tree.leaves).bit_length() + 1
        query = np.empty(axes), np.empty(axes, np.float32)
        return cls(*query, np.empty((depth, WIDTH), np.float32), *np.empty((2, depth), np.int64))


@bare_kernel
def search(
    space: Space,
    tree: Tree,
    members: Members,
    walk: Walk,
    shortlist: Shortlist,
    queries: Floats,
    bits: Ints,
    order: Ints,
    skip: Ints,
    k: int,
    found: Neighbours,
) -> None:
    """Rank k members for each query in `order`, and write down those that it does not skip."""
    ranked = 0
    for i in range(len(order)):
        q = order[i]
        if i == 0 or not same_rows(bits, q, order[i - 1]):
            slack = place(space, queries, q, walk.exact, walk.rough)
            ranked = _rank(space, tree, members, walk, shortlist, slack, k)
        _write(shortlist.ranked, ranked, skip[q] if len(skip) else NO_ROW, found, q)


@bare_kernel
def find_homes(
    space: Space, tree: Tree, members: Members, walk: Walk, queries: Floats, homes: Ints
) -> None:
    """Find a slot near each query, by going straight down."""
    leaves = len(tree.leaves)
    for q in range(len(queries)):
        place(space, queries, q, walk.exact, walk.rough)
        node = len(members.lanes) - 1
        while node >= leaves:
            squares = box_squares(space, tree, node - leaves, walk.rough)
            node = tree.children[node - leaves] + lanes.lowest_lane(squares, members.lanes[node])
        squares, within = case_squares(space, tree, node, walk.rough, members.lanes[node], FAR)
        homes[q] = node * WIDTH + lanes.lowest_lane(squares, within)


@inlined
def _rank(
    space: Space, tree: Tree, members: Members, walk: Walk, short: Shortlist, slack: float, k: int
) -> int:
    """Leave the keys of the query's k nearest members in the shortlist, and return how many."""
    axes, cutoff, nearest = len(walk.rough), FAR, lanes.repeated(FAR)
    count = ranked = np.int64(0)
    due = k + 2 * WIDTH if k <= WIDTH else k
    tie = (FAR, np.int64(MOST_ROWS))  # the k-th square and row, where rough squares are exact
    depth = _enter(space, tree, members, walk, len(members.lanes) - 1, np.int64(-1))
    while depth != DONE:
        leaf, depth = _next_leaf(space, tree, members, walk, depth, cutoff, tie)
        if depth != DONE:
            squares, within = case_squares(
                space, tree, leaf, walk.rough, members.lanes[leaf], cutoff
            )
            if not within:
                continue
            count, nearest = _admit(short, count, nearest, squares, within, members, leaf, tie)
            if k <= WIDTH:
                cutoff = min(cutoff, widened(lanes.in_lane(nearest, k - 1), slack, axes))
            if count < due:
                continue
        if WIDTH < k <= count:
            cutoff = min(cutoff, widened(kth_square(short, count, k, cutoff), slack, axes))
        count = drop_beyond(short, count, cutoff)
        if depth == DONE or count > 2 * k + WIDTH:  # only ties leave so many
            ranked = settle(short, count, ranked, k, space, members.twins, walk.exact)
            count = 0
            if ranked == k and slack == 0:
                tie = (np.float32(key_square(short.ranked[k - 1])), key_row(short.ranked[k - 1]))
        due = count + max(k // 2, WIDTH)
    return ranked


@inlined
def _enter(space: Space, tree: Tree, members: Members, walk: Walk, node: int, depth: int) -> int:
    branch, depth = node - len(tree.leaves), depth + 1
    lanes.store(walk.squares, depth * WIDTH, box_squares(space, tree, branch, walk.rough))
    walk.children[depth], walk.waiting[depth] = tree.children[branch], members.lanes[node]
    return depth


@inlined
def _next_leaf(
    space: Space,
    tree: Tree,
    members: Members,
    walk: Walk,
    depth: int,
    cutoff: np.float32,
    tie: tuple[np.float32, int],
) -> tuple[int, int]:
    """Go on, nearest child first, to a leaf that may matter. Return it and the depth, or DONE."""
    while depth != DONE:
        squares = lanes.load(walk.squares, depth * WIDTH)
        waiting = walk.waiting[depth] & lanes.at_most(squares, lanes.repeated(cutoff))
        if not waiting:
            depth -= 1
            continue
        lane = lanes.lowest_lane(squares, waiting)
        walk.waiting[depth] = waiting ^ (1 << lane)
        node = walk.children[depth] + lane
        if walk.squares[depth, lane] >= tie[0] and members.first_rows[node] > tie[1]:
            continue
        if node < len(tree.leaves):
            return node, depth
        depth = _enter(space, tree, members, walk, node, depth)
    return DONE, DONE


@inlined
def _admit(
    shortlist: Shortlist,
    count: int,
    nearest: Lanes,
    squares: Lanes,
    within: int,
    members: Members,
    leaf: int,
    tie: tuple[np.float32, int],
) -> tuple[int, Lanes]:
    """Add a leaf's lanes to the shortlist, and to `nearest`, the lowest squares in order."""
    spot = len(shortlist.squares) - WIDTH
    lanes.store(shortlist.squares, spot, squares)
    while within:
        lane = lanes.first_bit(within)
        within &= within - 1
        square, row = shortlist.squares[spot + lane], members.heads[leaf * WIDTH + lane]
        if square < tie[0] or row < tie[1]:
            shortlist.squares[count], shortlist.rows[count] = square, row
            count += 1
            pushed = lanes.larger(lanes.shifted(nearest), lanes.repeated(square))
            nearest = lanes.smaller(nearest, pushed)
    return count, nearest


@inlined
def _write(keys: Ints, count: int, skipped: int, found: Neighbours, q: int) -> None:
    source = 0
    for column in range(found.rows.shape[1]):
        source += source < count and key_row(keys[source]) == skipped
        if source < count:
            found.rows[q, column] = key_row(keys[source])
            found.distances[q, column] = np.sqrt(key_square(keys[source]))
        else:
            found.rows[q, column], found.distances[q, column] = NO_ROW, np.inf
        source += 1
