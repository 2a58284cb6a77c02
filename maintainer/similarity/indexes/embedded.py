"""Running a formula on the tree search, by placing its cases where HEOM gives the same sums.

HEOM counts 1 for a missing value on each axis. That is right only for a feature with one axis and
a weight of 1. In any other, no case may have a gap, and a query with one takes the blocked search.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases, Feature
from maintainer.plan.proposal import Scaling
from maintainer.similarity.arguments import check_search
from maintainer.similarity.indexes.blocked import BlockedIndex
from maintainer.similarity.indexes.heom import HeomIndex
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.measure import Index, Neighbours, Texts
from maintainer.similarity.terms import Formula, Lookup, Term

MOST_AXES = 8  # for one weighted category


@dataclass(frozen=True)
class Axes:
    """Where one feature's cells lie."""

    column: int
    place: Callable[[Floats], Floats]
    span: float | None  # the gap that counts 1; None for a category
    count: int
    takes_gaps: bool


def index_of(formula: Formula, values: Floats, scaling: Scaling) -> Index:
    """Return the fastest exact index that the formula and the cases allow."""
    layout = []
    for column in np.flatnonzero(formula.weights).tolist():
        cells = values[:, column]
        axes = _axes(formula.terms[column], column, formula.weights[column], cells)
        if formula.is_mean or not axes or (not axes.takes_gaps and _gaps(axes, values).any()):
            return BlockedIndex(formula, values, scaling)
        layout.append(axes)
    return EmbeddedIndex(formula, values, scaling, layout)


def _axes(term: Term, column: int, weight: float, cells: Floats) -> Axes | None:
    if term.kind == TermKind.SQUARED_GAP:
        span = (term.ends[1] - term.ends[0]) / weight**0.5
        return Axes(column, term.compared, span, 1, weight == 1) if np.isfinite(span) else None
    if term.kind != TermKind.MISMATCH:
        return None
    if weight == 1:
        return Axes(column, term.compared, None, 1, True)
    count = int(np.fmax.reduce(cells, initial=0)) + 1
    if count > MOST_AXES:
        return None
    return Axes(column, Lookup(np.eye(count)), (2 / weight) ** 0.5, count, False)


def _gaps(axes: Axes, values: Floats) -> Mask:
    placed = axes.place(values[:, axes.column]).reshape(len(values), axes.count)
    return np.isnan(placed[:, 0])


class EmbeddedIndex:
    """A formula's cases on the tree search, with the blocked one for all else."""

    def __init__(
        self, formula: Formula, values: Floats, scaling: Scaling, layout: list[Axes]
    ) -> None:
        self.formula, self.values, self.scaling, self._layout = formula, values, scaling, layout
        counts = [axes.count for axes in layout]
        self._strict = np.repeat([not axes.takes_gaps for axes in layout], counts)
        spans = [axes.span for axes in layout for _ in range(axes.count)]
        features = tuple(Feature(str(i), () if s is None else None) for i, s in enumerate(spans))
        nothing = np.full(len(values), UNLABELLED)
        points = Cases(nothing, features, self._points(values), (), nothing, nothing)
        self._tree_index = HeomIndex(points, {str(i): (0, s or 0) for i, s in enumerate(spans)})

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        check_search(self.values.shape, queries, among, skip)
        points = self._points(queries)
        found = self._tree_index.nearest(points, k, among=among, skip=skip)
        if (gappy := np.isnan(points[:, self._strict]).any(axis=1)).any():
            skip = None if skip is None else skip[gappy]
            exact = self._blocked.nearest(queries[gappy], k, among=among, skip=skip)
            found.rows[gappy], found.distances[gappy] = exact
        return found

    def shares(self, query: Floats, rows: Ints) -> Floats:
        return self._blocked.shares(query, rows)

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> Index:
        return self if asked is None else self._blocked.for_queries(asked)

    def narrowed(self, rows: Ints | Mask) -> EmbeddedIndex:
        return EmbeddedIndex(self.formula, self.values[rows], self.scaling, self._layout)

    @cached_property
    def _blocked(self) -> BlockedIndex:
        return BlockedIndex(self.formula, self.values, self.scaling)

    def _points(self, values: Floats) -> Floats:
        return np.column_stack([axes.place(values[:, axes.column]) for axes in self._layout])
