"""Finding some queries' neighbours, each among its own classes where a taxonomy picks those."""

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.compiled import kernel
from maintainer.similarity import NO_ROW, Index, Neighbours
from maintainer.similarity.graph import Graph

WITHIN, ACROSS = 0, -1  # places among the indexes: for one class or all, and for several


class Retrieval:
    """Searches the indexes for one batch of queries."""

    def __init__(self, cases: Cases, indexes: tuple[Index, ...], queries: Floats) -> None:
        self.cases, self.indexes, self.queries = cases, indexes, queries

    def nearest(self, k: int, among: Mask | None, searched: Mask | None = None) -> Neighbours:
        """`searched` is queries by classes. Queries with the same classes share a search."""
        if searched is None:
            return self._among_all_classes(k, among)
        shape = len(searched), k
        found = Neighbours(np.full(shape, NO_ROW, np.int32), np.full(shape, np.inf))
        among = np.ones(len(self.cases), bool) if among is None else among
        left = self._left_to_search(among, searched, found)
        packed = np.packbits(searched[left], axis=1)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        for key in np.unique(keys):
            asked = left[keys == key]
            classes = searched[asked[0]]
            index = ACROSS if classes.sum() > 1 else WITHIN
            near = self._search(index, k, among & classes[self.cases.labels], asked)
            found.rows[asked], found.distances[asked] = near
        return found

    def _among_all_classes(self, k: int, among: Mask | None) -> Neighbours:
        return self.indexes[WITHIN].nearest(self.queries, k, among=among)

    def _left_to_search(self, among: Mask, searched: Mask, found: Neighbours) -> Ints:
        return np.flatnonzero(searched.any(axis=1))

    def _search(self, index: int, k: int, among: Mask, asked: Ints) -> Neighbours:
        return self.indexes[index].nearest(self.queries[asked], k, among=among)


class CachedRetrieval(Retrieval):
    """Gives the same answers from lists that are made once, for searches among many subsets."""

    def __init__(self, cases: Cases, graphs: list[Graph]) -> None:
        super().__init__(cases, tuple(graph.index for graph in graphs), graphs[0].queries)
        self._graphs = graphs

    def _among_all_classes(self, k: int, among: Mask | None) -> Neighbours:
        among = np.ones(len(self.cases), bool) if among is None else among
        return self._graphs[WITHIN].nearest(k, among)

    def _left_to_search(self, among: Mask, searched: Mask, found: Neighbours) -> Ints:
        if not self._is_deep(found.rows.shape[1]):
            return super()._left_to_search(among, searched, found)
        is_across = searched.sum(axis=1) > 1
        for index, asked in ((WITHIN, ~is_across), (ACROSS, is_across)):
            lists, rows = self._graphs[index].lists, np.flatnonzero(asked)
            _pick(*lists, among, self.cases.labels, searched, rows, *found)
        there = np.minimum(searched @ self.cases.class_sizes(among), found.rows.shape[1])
        return np.flatnonzero((found.rows != NO_ROW).sum(axis=1) < there)

    def _search(self, index: int, k: int, among: Mask, asked: Ints) -> Neighbours:
        return self._graphs[index].search(asked, k, among)

    def _is_deep(self, k: int) -> bool:
        """Lists of only k cases seldom hold k of the right classes, and are not worth making."""
        return self._graphs[WITHIN].depth > k


@kernel
def _pick(
    rows: Ints,
    distances: Floats,
    among: Mask,
    labels: Ints,
    searched: Mask,
    asked: Ints,
    picked: Ints,
    lengths: Floats,
) -> None:
    for query in asked:
        count = 0
        for j, row in enumerate(rows[query]):
            if row == NO_ROW or count == picked.shape[1]:
                break
            if among[row] and searched[query, labels[row]]:
                picked[query, count], lengths[query, count] = row, distances[query, j]
                count += 1
