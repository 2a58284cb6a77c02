"""Keys that rank cases by rounded distance and then by row, and a sort for them.

A key is one int64: the squared distance, rounded to 30 significant bits, above a 24-bit row.
"""

import numpy as np

from maintainer.arrays import Ints
from maintainer.compiled import inlined
from maintainer.similarity.kernels import lanes
from maintainer.similarity.kernels.lanes import WIDTH

NO_ROW = -1
ROW_BITS = 24
MOST_ROWS = 1 << ROW_BITS
DROPPED_BITS = ROW_BITS - 1  # a square's sign bit makes up the rest
# About half of the last place. At exactly half, squares such as 2 ** -30 + 1 would be borderline.
ROUNDING = int(0.4937 * 2**DROPPED_BITS)
SIGN = -(2**63)
FEW = 2 * WIDTH


@inlined
def make_key(square: float, row: int) -> int:
    rounded = (np.float64(square).view(np.int64) + ROUNDING) >> DROPPED_BITS
    return int((rounded << ROW_BITS) ^ SIGN) | row


@inlined
def key_row(key: int) -> int:
    return key & (MOST_ROWS - 1)


@inlined
def key_square(key: int) -> float:
    bits = ((key ^ SIGN) >> ROW_BITS << DROPPED_BITS) & ~SIGN
    return np.int64(bits).view(np.float64)


@inlined
def sort_keys(keys: Ints, size: int, spare: Ints, ends: Ints) -> None:
    """Sort the first `size` keys, which all differ. Each array has WIDTH more places than that.

    This is quicksort, without the branches on keys that a processor cannot predict.
    """
    start, depth = lanes.whole(0), 0
    ends[0] = size
    while depth >= 0:
        end = ends[depth]
        if end - start > FEW:
            depth += 1
            ends[depth] = _partition(keys, start, end, spare)
        else:
            _sort_by_counting(keys, start, end, spare)
            start, depth = end, depth - 1


@inlined
def _partition(keys: Ints, start: int, end: int, spare: Ints) -> int:
    quarter = (end - start) // 4
    a, b, c = keys[start + quarter], keys[start + 2 * quarter], keys[end - quarter]
    pivot = max(min(a, b), min(max(a, b), c))
    cut, above = start, 0
    for i in range(start, end):
        key = keys[i]
        keys[cut] = spare[above] = key
        cut += key < pivot
        above += key >= pivot
    for i in range(above):
        keys[cut + i] = spare[i]
    return cut


@inlined
def _sort_by_counting(keys: Ints, start: int, end: int, spare: Ints) -> None:
    size = end - start
    front = lanes.load(keys, start)
    if size <= WIDTH:
        for i in range(start, end):
            below = lanes.at_most(front, lanes.repeated(keys[i])) & ((1 << size) - 1)
            spare[lanes.count_bits(below) - 1] = keys[i]
    else:
        back = lanes.load(keys, end - WIDTH)
        for i in range(start, end):
            key = lanes.repeated(keys[i])
            rest = lanes.at_most(back, key) >> (FEW - size)
            spare[lanes.count_bits(lanes.at_most(front, key) | rest << WIDTH) - 1] = keys[i]
    for i in range(size):
        keys[start + i] = spare[i]
