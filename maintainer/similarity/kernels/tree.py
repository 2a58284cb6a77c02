"""A tree of bounding boxes, as wide as a vector, over distinct cases.

Nodes are numbered level by level from the leaves up, so the root is the last. A slot is a place
in a leaf: the leaf's number times WIDTH, plus the lane.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined
from maintainer.similarity.kernels import lanes
from maintainer.similarity.kernels.lanes import WIDTH, Lanes
from maintainer.similarity.kernels.ranking import NO_ROW
from maintainer.similarity.kernels.space import HeomSpace, roughen
from maintainer.similarity.kernels.splitting import group, split

CACHE_LINE = 64
AXES_BETWEEN_CHECKS = 8


class BoxTree(NamedTuple):
    leaves: Floats  # rough values: leaves by axes by lanes, NaN in unused lanes
    boxes: Floats  # the children's bounds: branches by axes by (low, high) by lanes
    children: Ints  # each branch's first child, and last of all the root
    slots: Ints  # by row; set only for the rows that the tree was built on


class Members(NamedTuple):
    """The rows that a search may return, and where they are in a tree."""

    lanes: Ints  # by node: a bit for each lane that leads to a member
    first_rows: Ints  # by node: its lowest member
    heads: Ints  # by slot: its lowest member
    twins: Ints  # by row: the next member in the same slot, or NO_ROW


def build_tree(space: HeomSpace, rows: Ints) -> BoxTree:
    """Build a tree on one or more rows, no two of them identical."""
    axes = len(space.axes)
    points = np.empty((len(rows), axes), np.float32)
    roughen(space, rows, points)
    order, starts, seams = split(points, space.case_limits)
    children = _branch(seams)
    leaves, boxes = _blank(len(starts) - 1, axes, WIDTH), _blank(len(children) - 1, axes, 2, WIDTH)
    tree = BoxTree(leaves, boxes, children, np.empty(len(space.values), np.int32))
    _fill_leaves(tree, points, rows, order, starts)
    _fill_boxes(tree)
    return tree


def enrol(tree: BoxTree, rows: Ints, first_twins: Ints) -> Members:
    """Make members of the given rows, which ascend. The tree holds each one's first twin."""
    nodes = len(tree.leaves) + len(tree.boxes)
    heads = np.empty(len(tree.leaves) * WIDTH, np.int32)
    twins = np.empty(len(first_twins), np.int32)
    members = Members(np.zeros(nodes, np.int64), np.empty(nodes, np.int32), heads, twins)
    _enrol(tree, rows, first_twins, members)
    return members


def _branch(seams: Ints) -> Ints:
    levels: list[Ints] = []
    first = 0
    while not levels or len(seams) > 2:
        starts = group(seams)
        levels.append(first + starts[:-1])
        first += len(seams) - 1
        seams = seams[starts]
    return np.concatenate([*levels, [first]])


def _blank(*shape: int) -> Floats:
    """Start on a cache line, for a vector that straddles two takes twice as long to read."""
    memory = np.full(prod(shape) + CACHE_LINE, np.nan, np.float32)
    start = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[start : start + prod(shape)].reshape(shape)


@bare_kernel
def _fill_leaves(tree: BoxTree, points: Floats, rows: Ints, order: Ints, starts: Ints) -> None:
    for leaf in range(len(tree.leaves)):
        for lane in range(starts[leaf + 1] - starts[leaf]):
            point = order[starts[leaf] + lane]
            tree.slots[rows[point]] = leaf * WIDTH + lane
            for axis in range(points.shape[1]):
                tree.leaves[leaf, axis, lane] = points[point, axis]


@bare_kernel
def _fill_boxes(tree: BoxTree) -> None:
    leaves, axes, _ = tree.leaves.shape
    for branch in range(len(tree.boxes)):
        for lane in range(tree.children[branch + 1] - tree.children[branch]):
            child = tree.children[branch] + lane
            for axis in range(axes):
                if child < leaves:
                    lows = highs = lanes.load(tree.leaves, (child * axes + axis) * WIDTH)
                else:
                    lows, highs = _bounds(tree, child - leaves, axis)
                tree.boxes[branch, axis, 0, lane] = lanes.lowest(lows)
                tree.boxes[branch, axis, 1, lane] = lanes.highest(highs)


@bare_kernel
def _enrol(tree: BoxTree, rows: Ints, first_twins: Ints, members: Members) -> None:
    for i in range(len(rows) - 1, -1, -1):
        row = rows[i]
        slot = tree.slots[first_twins[row]]
        leaf, bit = slot // WIDTH, 1 << slot % WIDTH
        members.twins[row] = members.heads[slot] if members.lanes[leaf] & bit else NO_ROW
        members.heads[slot] = members.first_rows[leaf] = row
        members.lanes[leaf] |= bit
    for branch in range(len(tree.boxes)):
        bits, first_row = 0, len(first_twins)
        for child in range(tree.children[branch], tree.children[branch + 1]):
            if members.lanes[child]:
                bits |= 1 << (child - tree.children[branch])
                first_row = min(first_row, members.first_rows[child])
        members.lanes[len(tree.leaves) + branch] = bits
        members.first_rows[len(tree.leaves) + branch] = first_row


@inlined
def _bounds(tree: BoxTree, branch: int, axis: int) -> tuple[Lanes, Lanes]:
    start = (branch * tree.boxes.shape[1] + axis) * 2 * WIDTH
    return lanes.load(tree.boxes, start), lanes.load(tree.boxes, start + WIDTH)


@inlined
def add_terms(total: Lanes, query: Lanes, values: Lanes, limit: Lanes) -> Lanes:
    gaps = lanes.minus(query, values)
    return lanes.plus(total, lanes.within_or_one(lanes.times(gaps, gaps), limit))


@inlined
def next_check(axis: int, axes: int) -> int:
    """Return the axis at which to see next whether every lane is out already."""
    return axes if axes - axis < 2 * AXES_BETWEEN_CHECKS else axis + AXES_BETWEEN_CHECKS


@inlined
def box_squares(space: HeomSpace, tree: BoxTree, branch: int, query: Floats) -> Lanes:
    """Return for each child a rough square that none of its cases is below."""
    total = lanes.repeated(np.float32(0))
    for axis in range(len(query)):
        value = lanes.spread(query, axis)
        lows, highs = _bounds(tree, branch, axis)
        nearest = lanes.smaller(lanes.larger(value, lows), highs)
        total = add_terms(total, value, nearest, lanes.spread(space.box_limits, axis))
    return total


@inlined
def case_squares(
    space: HeomSpace, tree: BoxTree, leaf: int, query: Floats, wanted: int, cutoff: np.float32
) -> tuple[Lanes, int]:
    """Return a leaf's rough squares, and which of the wanted lanes are within the cutoff."""
    total, axes, start = lanes.repeated(np.float32(0)), len(query), lanes.whole(0)
    while wanted and start < axes:
        stop = next_check(start, axes)
        for axis in range(start, stop):
            values = lanes.load(tree.leaves, (leaf * axes + axis) * WIDTH)
            limit = lanes.spread(space.case_limits, axis)
            total = add_terms(total, lanes.spread(query, axis), values, limit)
        start, wanted = stop, wanted & lanes.at_most(total, lanes.repeated(cutoff))
    return total, wanted
