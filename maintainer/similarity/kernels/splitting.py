"""Dividing points into small, compact groups, as a k-d tree does."""

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined
from maintainer.similarity.kernels.lanes import WIDTH, whole

SAMPLE = 32
MISSING = np.float32(-1)  # where a missing value stands when points are divided
FEWEST_CHILDREN = 4
# With many axes, full leaves matter more than tight boxes. So the last cuts aim at them.
PACKED, PACKED_AXES = 8 * WIDTH, 10


def split(points: Floats, limits: Floats) -> tuple[Ints, Ints, Ints]:
    """Return an order of the points, where each leaf starts in it, and how deep each seam is.

    The starts end with the number of points. A leaf's seam is the cut that precedes it.
    """
    size, axes = points.shape
    order = np.arange(size, dtype=np.int32)
    seams = np.zeros(size + 1, np.int32)
    sample, spreads = np.empty((SAMPLE, axes), np.float32), np.empty(axes, np.float32)
    _split(points, limits, order, seams, np.empty(size, np.int32), sample, spreads)
    starts = np.flatnonzero(seams)
    return order, starts, seams[starts]


def group(seams: Ints) -> Ints:
    """Cut a row of nodes at shallow seams into runs of at most WIDTH, and return their starts."""
    starts = np.zeros(len(seams), np.int64)
    return starts[: _group(seams, starts)]


@bare_kernel
def _split(
    points: Floats,
    limits: Floats,
    order: Ints,
    seams: Ints,
    spare: Ints,
    sample: Floats,
    spreads: Floats,
) -> None:
    size = len(order)
    seams[0] = seams[size] = 1
    start, end = whole(0), size
    while start < size:
        if end - start > WIDTH:
            axis, threshold = _choose_cut(points, limits, order, start, end, sample, spreads)
            cut = _partition(points, order, start, end, axis, threshold, spare)
            if end - start <= PACKED and limits[axis] and len(limits) >= PACKED_AXES:
                cut = _pack(points, order, start, cut, end, axis, spare)
            seams[cut] = max(seams[start], seams[end]) + 1
            end = cut
        else:
            start, end = end, end + 1
            while end < size and not seams[end]:
                end += 1


@inlined
def _choose_cut(
    points: Floats,
    limits: Floats,
    order: Ints,
    start: int,
    end: int,
    sample: Floats,
    spreads: Floats,
) -> tuple[int, float]:
    """Cut at the mean, on the axis along which a sample differs most."""
    size = SAMPLE if end - start > 4 * WIDTH else SAMPLE // 2
    for i in range(size):
        point = order[start + i * (end - start) // size]
        for axis in range(len(spreads)):
            sample[i, axis] = _position(points, point, axis)
    for axis in range(len(spreads)):
        spreads[axis] = 0
    for i in range(1, size):
        for axis in range(len(spreads)):
            gap = sample[i, axis] - sample[i - 1, axis]
            spreads[axis] += min(gap * gap, np.float32(1))
    best, widest = 0, -1.0
    for axis in range(len(spreads)):
        # A category that nearly every case has to itself brings no case nearer than another.
        spread = (
            spreads[axis] if limits[axis] else min(spreads[axis], 4 * (size - spreads[axis]) - 4)
        )
        if spread > widest:
            best, widest = axis, spread
    total = 0.0
    for i in range(size):
        total += sample[i, best]
    return best, total / size


@inlined
def _partition(
    points: Floats, order: Ints, start: int, end: int, axis: int, threshold: float, spare: Ints
) -> int:
    """Move the lower points to the front, and return a cut that leaves neither side empty."""
    cut, above = start, 0
    for i in range(start, end):
        point = order[i]
        order[cut] = spare[above] = point
        higher = points[point, axis] > threshold
        cut += not higher
        above += higher
    for i in range(above):
        order[cut + i] = spare[i]
    return cut if start < cut < end else (start + end) // 2


@inlined
def _pack(
    points: Floats, order: Ints, start: int, cut: int, end: int, axis: int, spare: Ints
) -> int:
    """Move a cut to the nearest place where it costs no extra leaf."""
    free = (start - end) % WIDTH
    full = start + max((cut - start + (free + WIDTH) // 2) // WIDTH, 1) * WIDTH
    if full >= end:
        full -= WIDTH
    target = min(max(cut, full - free), full)
    while cut != target:
        start, end = (cut, end) if cut < target else (start, cut)
        total = 0.0
        for i in range(start, end):
            total += _position(points, order[i], axis)
        cut = _partition(points, order, start, end, axis, total / (end - start), spare)
    return cut


@inlined
def _position(points: Floats, point: int, axis: int) -> float:
    value = points[point, axis]
    return float(value if value == value else MISSING)


@bare_kernel
def _group(seams: Ints, starts: Ints) -> int:
    start, last, count = 0, len(seams) - 1, 1
    while last - start > WIDTH:
        cut = start + FEWEST_CHILDREN
        for rival in range(cut, start + WIDTH + 1):
            if seams[rival] <= seams[cut]:
                cut = rival
        starts[count] = start = cut
        count += 1
    starts[count] = last
    return count + 1
