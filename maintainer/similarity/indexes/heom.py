"""Exact search under HEOM, by a tree of bounding boxes."""

from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.plan.proposal import Scaling
from maintainer.similarity.arguments import check_cases, check_search, plain
from maintainer.similarity.indexes.blocked import BlockedIndex
from maintainer.similarity.indexes.job import MANY_QUERIES, Job
from maintainer.similarity.kernels.ranking import NO_ROW
from maintainer.similarity.kernels.search import SearchBatch
from maintainer.similarity.kernels.space import make_space
from maintainer.similarity.kernels.tree import BoxTree, Members, build_tree, enrol
from maintainer.similarity.kernels.twins import first_twins
from maintainer.similarity.measure import Index, Neighbours, Texts
from maintainer.similarity.terms import Formula, heom_term, own_scaling, range_of

NO_SKIP = np.empty(0, np.int64)
# What a tree for some of the rows costs and saves, as measured, in the time of one query.
BUILD_COST, BUILD_COST_A_ROW = 300, 0.5
GREATEST_SAVING = 8  # for each query


class HeomIndex:
    """Cases made ready for exact search under HEOM. Any number of threads may search at once."""

    def __init__(self, cases: Cases, scaling: Scaling | None = None) -> None:
        check_cases(cases)
        values, self._cases = plain(cases.values, np.float64), cases
        self.scaling = own_scaling(cases) if scaling is None else scaling
        self._space = make_space(values, cases.nominal, *_ends(cases, self.scaling))
        self._first_twins = first_twins(values)
        if len(cases):
            self._tree, self._members = self._build_tree(np.arange(len(cases)))

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        """Search exactly. `among` limits the cases; `skip` bars one row (or NO_ROW) a query."""
        check_search(self._space.values.shape, queries, among, skip)
        queries = plain(queries, np.float64)
        skip = NO_SKIP if skip is None else plain(skip, np.int64)
        shape = len(queries), k
        rows = None if among is None else among.nonzero()[0]
        size = len(self._first_twins if rows is None else rows)
        if not (size and k and len(queries)):
            return Neighbours(np.full(shape, NO_ROW, np.int32), np.full(shape, np.inf))
        tree, members = self._narrow(rows, len(queries))
        found = Neighbours(np.empty(shape, np.int32), np.empty(shape))
        batch = SearchBatch(queries, queries.view(np.int64), skip, *found)
        job = Job(self._space, tree, members, batch, min(int(k) + bool(len(skip)), size), size)
        job.run(self._homes(skip))
        return found

    def shares(self, query: Floats, rows: Ints) -> Floats:
        return self._blocked.shares(query, rows)

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> Index:
        return self if asked is None else self._blocked.for_queries(asked)

    def narrowed(self, rows: Ints | Mask) -> HeomIndex:
        return HeomIndex(self._cases.take(rows), self.scaling)

    @cached_property
    def _blocked(self) -> BlockedIndex:
        terms = tuple(heom_term(feature, self.scaling) for feature in self._cases.features)
        return BlockedIndex(Formula(terms, np.ones(len(terms))), self._cases.values, self.scaling)

    def _build_tree(self, rows: Ints) -> tuple[BoxTree, Members]:
        distinct = np.zeros(len(self._first_twins), bool)
        distinct[self._first_twins[rows]] = True
        tree = build_tree(self._space, distinct.nonzero()[0])
        return tree, enrol(tree, rows, self._first_twins)

    def _narrow(self, rows: Ints | None, queries: int) -> tuple[BoxTree, Members]:
        """Give the rows a tree of their own if that costs less than stepping over the others."""
        if rows is None:
            return self._tree, self._members
        others = len(self._first_twins) - len(rows)
        saving = queries * min(others / len(rows), GREATEST_SAVING)
        if saving > BUILD_COST + BUILD_COST_A_ROW * len(rows):
            return self._build_tree(rows)
        return self._tree, enrol(self._tree, rows, self._first_twins)

    def _homes(self, skip: Ints) -> Ints | None:
        """A query that skips a row is most likely that row, whose slot is known."""
        if len(skip) < MANY_QUERIES or skip.min() < 0:
            return None
        return self._tree.slots[self._first_twins.take(skip, mode="clip")]


def _ends(cases: Cases, scaling: Scaling) -> tuple[Floats, Floats]:
    ends = [range_of(f, scaling) if f.categories is None else (0, 0) for f in cases.features]
    lows, highs = np.array(ends, np.float64).T
    return lows, highs
