"""The blocked search's kernels: each query against every case, a few hundred cases at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined, piece
from maintainer.similarity.kernels.lanes import WIDTH
from maintainer.similarity.kernels.ranking import NO_ROW, key_row, key_square, make_key, sort_keys

BLOCK = 256  # cases
GROUP = 32  # queries that read a block while it is in the cache


class TermKind(IntEnum):
    """How a feature's term comes from its two values."""

    SQUARED_GAP = 0
    GAP = 1
    MISMATCH = 2
    FUZZY_OVER_LARGER = 3
    FUZZY_OVER_SMALLER = 4
    TABLE = 5


class FlatFormula(NamedTuple):
    """A formula's terms, by feature."""

    kinds: Ints
    weights: Floats
    sizes: Floats  # 1 over a gap's range, or a fuzzy value's spread
    starts: Ints  # of a table, among a query's tables


class PreparedQueries(NamedTuple):
    """Some queries, ready to be measured."""

    values: Floats
    tables: Floats  # by query: all its tables, end to end


class Nearest(NamedTuple):
    """One thread's memory of the nearest cases so far, for a group of queries."""

    k: int
    keys: Ints  # by query
    counts: Ints  # by query: how many keys it has
    bounds: Floats  # by query: a later case with this sum or more is out; NaN until k are found
    totals: Floats  # one block's sums
    spare: Ints  # room for sorting

    @classmethod
    def empty(cls, queries: int, k: int) -> Nearest:
        group, room = min(queries, GROUP), 2 * k + BLOCK + 2 * WIDTH
        keys, spare = np.empty((group, room), np.int64), np.empty((2, room), np.int64)
        return cls(k, keys, np.empty(group, np.int64), np.empty(group), np.empty(BLOCK), spare)


@bare_kernel
def search_blocks(
    formula: FlatFormula,
    columns: Floats,
    rows: Ints,
    queries: PreparedQueries,
    skip: Ints,
    found: Ints,
    sums: Floats,
    near: Nearest,
) -> None:
    """Fill `found` and `sums`. `columns` holds features by cases, whose `rows` must rise."""
    for first in range(0, len(found), GROUP):
        size = min(GROUP, len(found) - first)
        for i in range(size):
            near.counts[i], near.bounds[i] = 0, np.nan
        for start in range(0, len(rows), BLOCK):
            block = rows[start : start + BLOCK]
            for i in range(size):
                _sum_terms(formula, columns, start, queries, first + i, near.totals[: len(block)])
                _keep_nearest(near, i, block, skip[first + i], start + BLOCK >= len(rows))
        for i in range(size):
            for rank in range(near.k):
                key, is_found = near.keys[i, rank], rank < near.counts[i]
                found[first + i, rank] = key_row(key) if is_found else NO_ROW
                sums[first + i, rank] = key_square(key) if is_found else np.inf


@inlined
def _keep_nearest(near: Nearest, i: int, block: Ints, skipped: int, is_last: bool) -> None:
    """Add a block's cases to a query's keys. Sort and cut those when they are many, and at last."""
    keys, count, bound, k = near.keys[i], near.counts[i], near.bounds[i], near.k
    for j in range(len(block)):
        if not near.totals[j] >= bound and block[j] != skipped:
            keys[count] = make_key(near.totals[j], block[j])
            count += 1
    if count >= 2 * k or is_last:
        sort_keys(keys, count, near.spare[0], near.spare[1])
        if count >= k:
            count, near.bounds[i] = k, key_square(keys[k - 1])
    near.counts[i] = count


@bare_kernel
def list_terms(
    formula: FlatFormula, columns: Floats, queries: PreparedQueries, terms: Floats
) -> None:
    """Add the first query's weighted terms to `terms`, which is features by cases."""
    for j in range(len(columns)):
        _add_term(formula, j, queries.values[0, j], queries.tables[0], columns[j], terms[j])


@inlined
def _sum_terms(
    formula: FlatFormula,
    columns: Floats,
    start: int,
    queries: PreparedQueries,
    q: int,
    totals: Floats,
) -> None:
    for i in range(len(totals)):
        totals[i] = 0.0
    for j in range(len(columns)):
        cells = columns[j][start : start + len(totals)]
        _add_term(formula, j, queries.values[q, j], queries.tables[q], cells, totals)


@piece
def _add_term(
    formula: FlatFormula, j: int, value: float, tables: Floats, cells: Floats, totals: Floats
) -> None:
    kind, weight, size = formula.kinds[j], formula.weights[j], formula.sizes[j]
    if weight == 0:
        return
    if kind == TermKind.SQUARED_GAP:
        for i in range(len(totals)):
            gap = (value - cells[i]) * size
            totals[i] += weight * (gap * gap if gap == gap else 1.0)
    elif kind == TermKind.GAP:
        for i in range(len(totals)):
            gap = abs(value - cells[i]) * size
            totals[i] += weight * (gap if gap < 1 else 1.0)
    elif kind == TermKind.MISMATCH:
        for i in range(len(totals)):
            totals[i] += 0.0 if value == cells[i] else weight
    elif kind == TermKind.TABLE:
        table = tables[formula.starts[j] :]
        for i in range(len(totals)):
            totals[i] += weight * table[np.uint32(np.int32(cells[i]))]
    else:
        over_smaller = kind == TermKind.FUZZY_OVER_SMALLER
        for i in range(len(totals)):
            totals[i] += weight * (1 - _fuzzy(value, cells[i], size, over_smaller))


@inlined
def _fuzzy(one: float, other: float, spread: float, over_smaller: bool) -> float:
    """Return the overlap of two triangles, as a share of one's area. It hangs on their ratio."""
    is_larger = abs(one) > abs(other)
    ratio = (other if is_larger else one) / (one if is_larger else other)
    base = spread * (1 + ratio) - (1 - ratio)  # of the overlap, where the larger value is 1
    share = base * base / (2 * spread * spread * (1 + ratio) * (ratio if over_smaller else 1.0))
    return 1.0 if one == other else min(share, 1.0) if base > 0 else 0.0
