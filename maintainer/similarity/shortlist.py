"""The cases that may be among a query's nearest, and their exact ranking."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import inlined
from maintainer.similarity import lanes
from maintainer.similarity.lanes import WIDTH
from maintainer.similarity.measure import NO_ROW
from maintainer.similarity.ranking import ROW_BITS, key_row, make_key, sort_keys
from maintainer.similarity.space import Space, exact_square


class Shortlist(NamedTuple):
    """One thread's working memory. A candidate stands for a row and all its later twins."""

    squares: Floats  # each candidate's rough square
    rows: Ints
    candidate_keys: Ints
    ranked: Ints  # the keys of the nearest rows so far, in order
    spare: Ints
    ends: Ints

    @classmethod
    def empty(cls, k: int, cases: int) -> "Shortlist":
        room = 3 * k + 8 * WIDTH
        keys = np.empty((4, min(room * k, cases) + WIDTH), np.int64)
        return cls(np.empty(room, np.float32), np.empty(room, np.int32), *keys)


@inlined
def kth_square(shortlist: Shortlist, count: int, k: int, cutoff: np.float32) -> np.float32:
    """Return a rough square that k candidates or a few more are within, by bisection."""
    lanes.store(shortlist.squares, count, lanes.repeated(np.float32(np.nan)))
    low, high = 0, np.int64(np.float32(cutoff).view(np.int32))  # floats sort as their bits do
    while low < high:
        middle = (low + high) >> 1
        limit, within = lanes.repeated(np.int32(middle).view(np.float32)), 0
        for start in range(0, count, WIDTH):
            within += lanes.count_bits(lanes.at_most(lanes.load(shortlist.squares, start), limit))
        if within < k:
            low = middle + 1
        else:
            high = middle
            if within <= k + k // 16:
                break
    return np.int32(high).view(np.float32)


@inlined
def drop_beyond(shortlist: Shortlist, count: int, cutoff: np.float32) -> int:
    """Drop the candidates beyond the cutoff, and return how many are left."""
    kept = 0
    for i in range(count):
        square = shortlist.squares[i]
        shortlist.squares[kept], shortlist.rows[kept] = square, shortlist.rows[i]
        kept += square <= cutoff
    return kept


@inlined
def settle(
    shortlist: Shortlist, count: int, ranked: int, k: int, space: Space, twins: Ints, query: Floats
) -> int:
    """Measure the candidates exactly, merge them with the ranked rows, and keep the first k."""
    keys = shortlist.candidate_keys
    for i in range(count):
        keys[i] = make_key(exact_square(space, query, shortlist.rows[i]), shortlist.rows[i])
    sort_keys(keys, count, shortlist.spare, shortlist.ends)
    size, in_order = ranked, True
    for i in range(count):
        if size - ranked >= k and keys[i] >> ROW_BITS != keys[i - 1] >> ROW_BITS:
            break
        row, stop = key_row(keys[i]), size + k - i
        distance = keys[i] - row
        in_order &= size == 0 or shortlist.ranked[size - 1] < keys[i]
        while row != NO_ROW and size < stop:
            shortlist.ranked[size] = distance | row
            row, size = twins[row], size + 1
    if not in_order:
        sort_keys(shortlist.ranked, size, shortlist.spare, shortlist.ends)
    return min(size, k)
