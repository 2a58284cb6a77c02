"""The blocked search's kernels: each query against every case, a few hundred cases at a time."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import bare_kernel, inlined, piece
from maintainer.similarity.lanes import WIDTH, whole
from maintainer.similarity.measure import NO_ROW
from maintainer.similarity.ranking import key_row, key_square, make_key, sort_keys
from maintainer.similarity.terms import FUZZY_OVER_SMALLER, GAP, MISMATCH, SQUARED_GAP, TABLE

BLOCK = 256


class Recipe(NamedTuple):
    """A formula's terms, by feature."""

    kinds: Ints
    weights: Floats
    sizes: Floats  # 1 over a gap's range, or a fuzzy value's spread
    starts: Ints  # of a table, among a query's prices


class Posed(NamedTuple):
    """Some queries, ready to be measured."""

    values: Floats
    prices: Floats  # by query: all its tables, end to end


def scratch(k: int) -> tuple[Floats, Ints]:
    return np.empty(BLOCK), np.empty((3, 2 * k + BLOCK + 2 * WIDTH), np.int64)


@bare_kernel
def search_blocks(
    recipe: Recipe,
    columns: Floats,
    rows: Ints,
    posed: Posed,
    skip: Ints,
    found: Ints,
    sums: Floats,
    totals: Floats,
    keys: Ints,
) -> None:
    """Fill `found` and `sums`. `columns` holds features by cases, whose `rows` must rise."""
    k, best = found.shape[1], keys[0]
    for q in range(len(found)):
        count, bound, is_full = whole(0), np.inf, False
        for start in range(0, len(rows), BLOCK):
            stop = min(start + BLOCK, len(rows))
            _sum_terms(recipe, columns, start, posed, q, totals[: stop - start])
            for i in range(stop - start):
                if (totals[i] < bound or not is_full) and rows[start + i] != skip[q]:
                    best[count] = make_key(totals[i], rows[start + i])
                    count += 1
            if count >= 2 * k or stop == len(rows):
                sort_keys(best, count, keys[1], keys[2])
                if count >= k:
                    count, bound, is_full = k, key_square(best[k - 1]), True
        for rank in range(k):
            found[q, rank] = key_row(best[rank]) if rank < count else NO_ROW
            sums[q, rank] = key_square(best[rank]) if rank < count else np.inf


@bare_kernel
def list_terms(recipe: Recipe, columns: Floats, posed: Posed, terms: Floats) -> None:
    """Add the first query's weighted terms to `terms`, which is features by cases."""
    for j in range(len(columns)):
        _add_term(recipe, j, posed.values[0, j], posed.prices[0], columns[j], terms[j])


@inlined
def _sum_terms(
    recipe: Recipe, columns: Floats, start: int, posed: Posed, q: int, totals: Floats
) -> None:
    for i in range(len(totals)):
        totals[i] = 0.0
    for j in range(len(columns)):
        cells = columns[j][start : start + len(totals)]
        _add_term(recipe, j, posed.values[q, j], posed.prices[q], cells, totals)


@piece
def _add_term(
    recipe: Recipe, j: int, value: float, prices: Floats, cells: Floats, totals: Floats
) -> None:
    kind, weight, size = recipe.kinds[j], recipe.weights[j], recipe.sizes[j]
    if weight == 0:
        return
    if kind == SQUARED_GAP:
        for i in range(len(totals)):
            gap = (value - cells[i]) * size
            totals[i] += weight * (gap * gap if gap == gap else 1.0)
    elif kind == GAP:
        for i in range(len(totals)):
            gap = abs(value - cells[i]) * size
            totals[i] += weight * (gap if gap < 1 else 1.0)
    elif kind == MISMATCH:
        for i in range(len(totals)):
            totals[i] += 0.0 if value == cells[i] else weight
    elif kind == TABLE:
        table = prices[recipe.starts[j] :]
        for i in range(len(totals)):
            totals[i] += weight * table[np.uint32(np.int32(cells[i]))]
    else:
        for i in range(len(totals)):
            totals[i] += weight * (1 - _fuzzy(value, cells[i], size, kind == FUZZY_OVER_SMALLER))


@inlined
def _fuzzy(one: float, other: float, spread: float, over_smaller: bool) -> float:
    """Return the overlap of two triangles, as a share of one's area. It hangs on their ratio."""
    is_larger = abs(one) > abs(other)
    ratio = (other if is_larger else one) / (one if is_larger else other)
    base = spread * (1 + ratio) - (1 - ratio)  # of the overlap, where the larger value is 1
    share = base * base / (2 * spread * spread * (1 + ratio) * (ratio if over_smaller else 1.0))
    return 1.0 if one == other else min(share, 1.0) if base > 0 else 0.0
