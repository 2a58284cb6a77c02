"""The cases that may be among a query's nearest, and their exact ranking."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maintainer.arrays import Floats, Ints
from maintainer.compiled import inlined, piece
from maintainer.similarity.kernels import lanes
from maintainer.similarity.kernels.lanes import WIDTH, Lanes
from maintainer.similarity.kernels.ranking import (
    MOST_ROWS,
    NO_ROW,
    ROW_BITS,
    key_row,
    key_square,
    make_key,
    sort_keys,
)
from maintainer.similarity.kernels.space import HeomSpace, exact_square, place, widened
from maintainer.similarity.kernels.tree import Members

FAR = np.float32(np.inf)
CLOSED = -1
STATE = np.dtype(
    [
        ("start", np.int64),  # the run of equal queries that this list answers
        ("end", np.int64),
        ("count", np.int64),  # candidates
        ("due", np.int64),  # the count at which to weed them, or CLOSED once there will be no more
        ("ranked", np.int64),
        ("slack", np.float64),
        ("tie_row", np.int64),
        ("tie_square", np.float32),  # a case this far or more, after `tie_row`, is out
        ("cutoff", np.float32),  # a case whose rough square is beyond this is out
    ]
)


class Shortlists(NamedTuple):
    """One thread's memory for a few queries. A candidate stands for a row and its later twins."""

    k: int
    states: NDArray[Any]
    exact: Floats  # by list: the query
    rough: Floats
    lowest: Floats  # by list: the WIDTH lowest rough squares, in order
    squares: Floats  # by list: each candidate's rough square
    rows: Ints
    ranked: Ints  # by list: the keys of the nearest rows so far, in order
    keys: Ints  # room for ranking

    @classmethod
    def empty(cls, lists: int, k: int, cases: int, features: int) -> Shortlists:
        room = 3 * k + 8 * WIDTH
        return cls(
            k,
            np.empty(lists, STATE),
            np.empty((lists, features)),
            np.empty((lists, features), np.float32),
            np.empty((lists, WIDTH), np.float32),
            np.empty((lists, room), np.float32),
            np.empty((lists, room), np.int32),
            np.empty((lists, k), np.int64),
            np.empty((4, min(room * k, cases) + WIDTH), np.int64),
        )


@inlined
def begin(short: Shortlists, i: int, space: HeomSpace, queries: Floats, q: int) -> None:
    state = short.states[i]
    state.slack = place(space, queries, q, short.exact[i], short.rough[i])
    state.cutoff = FAR
    forget(short, i)


@inlined
def forget(short: Shortlists, i: int) -> None:
    """Empty a list, but keep its cutoff."""
    state = short.states[i]
    state.count = state.ranked = 0
    state.due = short.k + 2 * WIDTH if short.k <= WIDTH else short.k
    state.tie_square, state.tie_row = FAR, MOST_ROWS
    lanes.store(short.lowest, i * WIDTH, lanes.repeated(FAR))


@inlined
def admit(
    short: Shortlists,
    i: int,
    space: HeomSpace,
    members: Members,
    leaf: int,
    squares: Lanes,
    within: int,
) -> None:
    """Make candidates of some lanes of a leaf."""
    state, lowest = short.states[i], lanes.load(short.lowest, i * WIDTH)
    count, spot = state.count, short.squares.shape[1] - WIDTH
    lanes.store(short.squares[i], spot, squares)
    while within:
        lane = lanes.first_bit(within)
        within &= within - 1
        square, row = short.squares[i, spot + lane], members.heads[leaf * WIDTH + lane]
        if square < state.tie_square or row < state.tie_row:
            short.squares[i, count], short.rows[i, count] = square, row
            count += 1
            lanes.prefetch_row(space.values, row)
            lanes.prefetch(members.twins, row)
            pushed = lanes.larger(lanes.shifted(lowest), lanes.repeated(square))
            lowest = lanes.smaller(lowest, pushed)
    lanes.store(short.lowest, i * WIDTH, lowest)
    state.count = count
    if short.k <= WIDTH:
        _tighten(short, i, short.lowest[i, short.k - 1])
    if count >= state.due:
        weed(short, i, space, members.twins)


@piece
def weed(short: Shortlists, i: int, space: HeomSpace, twins: Ints) -> None:
    """Drop the candidates that are out. Rank the rest if the list is closed, or many tie."""
    state, k = short.states[i], short.k
    squares, rows = short.squares[i], short.rows[i]
    if WIDTH < k <= state.count:
        _tighten(short, i, _kth_square(squares, state.count, k, state.cutoff))
    count, cutoff = lanes.whole(0), state.cutoff
    for candidate in range(state.count):
        square = squares[candidate]
        squares[count], rows[count] = square, rows[candidate]
        count += square <= cutoff
    if state.due == CLOSED or count > 2 * k + WIDTH:
        _rank(short, i, count, space, twins)
        count = 0
        if state.ranked == k and state.slack == 0:
            kth = short.ranked[i, k - 1]
            state.tie_square, state.tie_row = key_square(kth), key_row(kth)
    state.count, state.due = count, count + max(k // 2, WIDTH)


@inlined
def _tighten(short: Shortlists, i: int, kth_square: np.float32) -> None:
    state = short.states[i]
    state.cutoff = min(state.cutoff, widened(kth_square, state.slack, short.rough.shape[1]))


@inlined
def _kth_square(squares: Floats, count: int, k: int, cutoff: np.float32) -> np.float32:
    """Return a rough square that k candidates or a few more are within, by bisection."""
    lanes.store(squares, count, lanes.repeated(np.float32(np.nan)))
    low, high = 0, int(np.float32(cutoff).view(np.int32))  # floats sort as their bits do
    while low < high:
        middle = (low + high) >> 1
        limit, within = lanes.repeated(np.int32(middle).view(np.float32)), 0
        for start in range(0, count, WIDTH):
            within += lanes.count_bits(lanes.at_most(lanes.load(squares, start), limit))
        if within < k:
            low = middle + 1
        else:
            high = middle
            if within <= k + k // 16:
                break
    return np.int32(high).view(np.float32)


@inlined
def _rank(short: Shortlists, i: int, count: int, space: HeomSpace, twins: Ints) -> None:
    """Measure the candidates exactly, merge them with the ranked rows, and keep the first k."""
    keys, merged, spare, ends = short.keys[0], short.keys[1], short.keys[2], short.keys[3]
    k, size, in_order = short.k, lanes.whole(0), True
    for c in range(count):
        keys[c] = make_key(exact_square(space, short.exact[i], short.rows[i, c]), short.rows[i, c])
    sort_keys(keys, count, spare, ends)
    for c in range(min(count, k)):
        if size >= k and keys[c] >> ROW_BITS != keys[c - 1] >> ROW_BITS:
            break
        row, stop = key_row(keys[c]), size + k - c
        distance = keys[c] - row
        in_order &= size == 0 or merged[size - 1] < keys[c]
        while row != NO_ROW and size < stop:
            merged[size] = distance | row
            row, size = twins[row], size + 1
    for earlier in range(short.states[i].ranked):
        merged[size], size, in_order = short.ranked[i, earlier], size + 1, False
    if not in_order:
        sort_keys(merged, size, spare, ends)
    short.states[i].ranked = min(size, k)
    for rank in range(min(size, k)):
        short.ranked[i, rank] = merged[rank]
