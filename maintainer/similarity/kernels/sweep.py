"""Reading the leaves in order for many queries at once, where boxes rule out too little.

A walk then waits on memory. A sweep fetches each leaf once, and measures it four queries at a time.
"""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.compiled import inlined
from maintainer.similarity.kernels import lanes
from maintainer.similarity.kernels.lanes import WIDTH, Lanes
from maintainer.similarity.kernels.shortlist import Shortlists, admit
from maintainer.similarity.kernels.space import HeomSpace
from maintainer.similarity.kernels.tree import BoxTree, Members, add_terms, box_squares, next_check

PACKET = 60  # queries in a sweep: each takes a bit of an int64


class Packet(NamedTuple):
    plain: Mask  # by axis: a number that no case or query lacks, so its term is a bare square
    readers: Ints  # by lane of a branch: a bit for each shortlist that needs that leaf

    @classmethod
    def empty(cls, tree: BoxTree) -> Packet:
        return cls(np.empty(tree.leaves.shape[1], bool), np.empty(WIDTH, np.int64))


@inlined
def sweep(
    space: HeomSpace, tree: BoxTree, members: Members, packet: Packet, short: Shortlists, lists: int
) -> None:
    """Fill the first shortlists, which are empty but have their cutoffs."""
    for axis in range(len(packet.plain)):
        packet.plain[axis] = space.box_limits[axis] > 1
        for i in range(lists):
            packet.plain[axis] &= short.rough[i, axis] == short.rough[i, axis]
    branch = lanes.whole(0)
    while tree.children[branch] < len(tree.leaves):
        _find_readers(space, tree, members, packet, short, lists, branch)
        for lane in range(WIDTH):
            leaf, readers = int(tree.children[branch]) + lane, int(packet.readers[lane])
            while readers:
                four, readers = _take_four(readers)
                totals = _four_squares(space, tree, packet, short, leaf, four)
                for n in range(4):
                    i, squares = four[n], totals[n]
                    within = _within(short, i, squares) & members.lanes[leaf]
                    if within and (n == 0 or i != four[0]):
                        admit(short, i, space, members, leaf, squares, within)
        branch += 1


@inlined
def _find_readers(
    space: HeomSpace,
    tree: BoxTree,
    members: Members,
    packet: Packet,
    short: Shortlists,
    lists: int,
    branch: int,
) -> None:
    for lane in range(WIDTH):
        packet.readers[lane] = 0
    for i in range(lists):
        near = _within(short, i, box_squares(space, tree, branch, short.rough[i]))
        near &= members.lanes[len(tree.leaves) + branch]
        for lane in range(WIDTH):
            packet.readers[lane] |= (near >> lane & 1) << i


@inlined
def _take_four(bits: int) -> tuple[tuple[int, int, int, int], int]:
    """Return the places of four bits, and the other bits. The first stands in for any lacking."""
    a = lanes.first_bit(bits)
    bits &= bits - 1
    b = lanes.first_bit(bits) if bits else a
    bits &= bits - 1
    c = lanes.first_bit(bits) if bits else a
    bits &= bits - 1
    d = lanes.first_bit(bits) if bits else a
    return (a, b, c, d), bits & (bits - 1)


@inlined
def _within(short: Shortlists, i: int, squares: Lanes) -> int:
    bits: int = lanes.at_most(squares, lanes.repeated(short.states[i].cutoff))
    return bits


@inlined
def _four_squares(
    space: HeomSpace,
    tree: BoxTree,
    packet: Packet,
    short: Shortlists,
    leaf: int,
    four: tuple[int, int, int, int],
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return a leaf's rough squares for four queries, or as much as shows that all are out."""
    (i, j, m, n), axes, start = four, len(packet.plain), lanes.whole(0)
    a = b = c = d = lanes.repeated(np.float32(0))
    while start < axes:
        stop = next_check(start, axes)
        for axis in range(start, stop):
            values = lanes.load(tree.leaves, (leaf * axes + axis) * WIDTH)
            p = lanes.spread(short.rough, i * axes + axis)
            q = lanes.spread(short.rough, j * axes + axis)
            r = lanes.spread(short.rough, m * axes + axis)
            s = lanes.spread(short.rough, n * axes + axis)
            if packet.plain[np.uint64(axis)]:  # unsigned, to spare the test for a negative index
                a = lanes.plus_square(a, lanes.minus(values, p))
                b = lanes.plus_square(b, lanes.minus(values, q))
                c = lanes.plus_square(c, lanes.minus(values, r))
                d = lanes.plus_square(d, lanes.minus(values, s))
            else:
                limit = lanes.spread(space.case_limits, axis)
                a, b = add_terms(a, p, values, limit), add_terms(b, q, values, limit)
                c, d = add_terms(c, r, values, limit), add_terms(d, s, values, limit)
        start = stop
        near = _within(short, i, a) | _within(short, j, b)
        if not near | _within(short, m, c) | _within(short, n, d):
            break
    return a, b, c, d
