"""Exact search under any formula, in bounded memory. It ranks as the tree search does."""

from copy import copy
from dataclasses import replace

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import in_threads
from maintainer.errors import InputError
from maintainer.plan.proposal import Scaling
from maintainer.similarity.arguments import check_search, plain
from maintainer.similarity.kernels.blocks import (
    FlatFormula,
    Nearest,
    PreparedQueries,
    TermKind,
    list_terms,
    search_blocks,
)
from maintainer.similarity.kernels.ranking import NO_ROW
from maintainer.similarity.kernels.space import in_units, make_space
from maintainer.similarity.measure import Neighbours, Texts
from maintainer.similarity.terms import Formula, levels_of

MOST_TABLE_CELLS = 1 << 20  # held by a thread at once
SHARE_OF_WORK = 1 << 24  # terms: some milliseconds
LEAST_SHARE = 64  # queries, so that preparing them is worth its overhead


class BlockedIndex:
    """Cases that each query is measured against in full. Any number of threads may search."""

    def __init__(self, formula: Formula, values: Floats, scaling: Scaling) -> None:
        self.formula, self.values, self.scaling = formula, values, scaling
        terms, compared = formula.terms, formula.compared(values)
        kinds = np.array([term.kind for term in terms], np.int64)
        for j in np.flatnonzero(kinds == TermKind.TABLE):
            compared[:, j] = levels_of(compared[:, j], terms[j].levels)
        is_gap = (kinds == TermKind.GAP) | (kinds == TermKind.SQUARED_GAP)
        lows, highs = np.array([term.ends for term in terms], np.float64).T
        space = make_space(compared, ~is_gap, lows, highs)
        self._units, self._columns = space.units, plain(space.values.T, np.float64)
        self._asked = np.ones(len(terms), bool)
        # Each table has one more level, for a missing value.
        widths = [term.levels + 1 if term.kind == TermKind.TABLE else 0 for term in terms]
        sizes = np.where(is_gap, space.weights, [term.spread for term in terms])
        self._flat = FlatFormula(kinds, self._weights(), sizes, np.cumsum([0, *widths]))

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        """Search exactly. `among` limits the cases; `skip` bars one row (or NO_ROW) a query."""
        check_search(self.values.shape, queries, among, skip)
        rows = np.arange(len(self.values)) if among is None else np.flatnonzero(among)
        columns = self._columns if among is None else self._columns.take(rows, axis=1)
        barred = np.full(len(queries), NO_ROW) if skip is None else plain(skip, np.int64)
        found, sums = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))

        def answer(part: slice) -> None:
            asked, near = self._prepare(queries[part]), Nearest.empty(len(found[part]), k)
            answers = found[part], sums[part]
            search_blocks(self._flat, columns, rows, asked, barred[part], *answers, near)

        step = max(SHARE_OF_WORK // (columns.size + 1), LEAST_SHARE)
        step = min(step, MOST_TABLE_CELLS // int(self._flat.starts[-1] + len(columns)) + 1)
        in_threads(answer, [slice(at, at + step) for at in range(0, len(queries), step) if k])
        return Neighbours(found, sums if self.formula.is_mean else np.sqrt(sums, out=sums))

    def shares(self, query: Floats, rows: Ints) -> Floats:
        check_search(self.values.shape, query[None], None, None)
        if ((rows < 0) | (rows >= len(self.values))).any():
            raise InputError(f"`rows` must be among the {len(self.values)} cases.")
        columns = self._columns.take(rows, axis=1)
        terms = np.zeros_like(columns)
        list_terms(self._flat, columns, self._prepare(query[None]), terms)
        terms = np.minimum(terms, 1e300)  # a query may lie so far out that a square overflows
        return np.asarray((terms / np.where(terms.any(axis=0), terms.sum(axis=0), 1)).T)

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> BlockedIndex:
        view = copy(self)
        if texts:
            tabulators = tuple(tabulator.with_texts(texts) for tabulator in self.formula.tabulators)
            view.formula = replace(self.formula, tabulators=tabulators)
        if asked is not None:
            if asked.shape != self._asked.shape or asked.dtype != bool:
                raise InputError(f"`asked` must be a mask over the {len(self._asked)} features.")
            view._asked = self._asked & asked
            view._flat = self._flat._replace(weights=view._weights())
        return view

    def narrowed(self, rows: Ints | Mask) -> BlockedIndex:
        return BlockedIndex(self.formula, self.values[rows], self.scaling).for_queries(self._asked)

    def _weights(self) -> Floats:
        weights = np.where(self._asked, self.formula.weights, 0.0)
        if not weights.any():
            raise InputError("No feature that was asked about has any weight in the distance.")
        return weights / weights.sum() if self.formula.is_mean else weights

    def _prepare(self, queries: Floats) -> PreparedQueries:
        queries, starts = np.where(self._asked, queries, np.nan), self._flat.starts
        tables = np.ones((len(queries), starts[-1]))
        for tabulator in self.formula.tabulators:
            for column, table in tabulator.tables(queries):
                tables[:, starts[column] : starts[column + 1] - 1] = table
        return PreparedQueries(in_units(self.formula.compared(queries), self._units), tables)
