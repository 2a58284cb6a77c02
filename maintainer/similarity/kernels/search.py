"""Answering a batch of queries. Rough distances rule cases out; exact ones rank the rest."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined
from maintainer.similarity.kernels.lanes import prefetch, prefetch_row, whole
from maintainer.similarity.kernels.ranking import NO_ROW, key_row, key_square
from maintainer.similarity.kernels.shortlist import CLOSED, Shortlists, begin, forget, weed
from maintainer.similarity.kernels.space import HeomSpace
from maintainer.similarity.kernels.sweep import Packet, sweep
from maintainer.similarity.kernels.tree import BoxTree, Members
from maintainer.similarity.kernels.twins import same_rows
from maintainer.similarity.kernels.walk import Trail, walk

LOOK_AHEAD = 4


class SearchBatch(NamedTuple):
    """Some queries, and the arrays that take their answers."""

    queries: Floats
    bits: Ints  # the same memory, read as integers
    skip: Ints  # empty if no query skips a row
    rows: Ints  # the answers
    distances: Floats


@bare_kernel
def search(
    space: HeomSpace,
    tree: BoxTree,
    members: Members,
    batch: SearchBatch,
    order: Ints,
    longest_walk: int,
    trail: Trail,
    packet: Packet,
    short: Shortlists,
) -> int:
    """Answer the queries in `order`, and return how many leaves their walks read.

    A query whose walk is cut short waits for others, and they finish in one sweep.
    """
    start, waiting, read = whole(0), whole(0), 0
    while start < len(order):
        end = _end_of_run(batch, order, start)
        short.states[waiting].start, short.states[waiting].end = start, end
        begin(short, waiting, space, batch.queries, int(order[start]))
        length = walk(space, tree, members, trail, short, waiting, longest_walk)
        if length < longest_walk:
            _finish(space, members, batch, order, short, waiting)
        else:
            weed(short, waiting, space, members.twins)
            forget(short, waiting)
            waiting += 1
        if waiting == len(short.states) or (waiting and end == len(order)):
            sweep(space, tree, members, packet, short, waiting)
            for i in range(waiting):
                _finish(space, members, batch, order, short, i)
            waiting = 0
        start, read = end, read + length
    return read


@inlined
def _end_of_run(batch: SearchBatch, order: Ints, start: int) -> int:
    """Pass over equal queries. Their order jumps about in memory, so fetch ahead."""
    for end in range(start + 1, len(order)):
        q = order[min(end + LOOK_AHEAD, len(order) - 1)]
        prefetch_row(batch.queries, q)
        prefetch_row(batch.rows, q)
        prefetch_row(batch.distances, q)
        if len(batch.skip):
            prefetch(batch.skip, q)
        if not same_rows(batch.bits, order[start], order[end]):
            return end
    return len(order)


@inlined
def _finish(
    space: HeomSpace, members: Members, batch: SearchBatch, order: Ints, short: Shortlists, i: int
) -> None:
    state, keys = short.states[i], short.ranked[i]
    state.due = CLOSED
    weed(short, i, space, members.twins)
    for position in range(state.start, state.end):
        q = order[position]
        skipped, source = batch.skip[q] if len(batch.skip) else NO_ROW, 0
        for column in range(batch.rows.shape[1]):
            source += source < state.ranked and key_row(keys[source]) == skipped
            if source < state.ranked:
                batch.rows[q, column] = key_row(keys[source])
                batch.distances[q, column] = np.sqrt(key_square(keys[source]))
            else:
                batch.rows[q, column], batch.distances[q, column] = NO_ROW, np.inf
            source += 1
