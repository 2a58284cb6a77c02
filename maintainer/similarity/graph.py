"""A cache of each query's nearest cases, with exact search behind it."""

from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import kernel
from maintainer.similarity.kernels.ranking import NO_ROW
from maintainer.similarity.measure import Index, Neighbours
from maintainer.workers import has_cluster, spread

CLUSTER_BLOCK = 32_768  # queries a task
FEW = 8  # for up to this many neighbours, the lists are always tried first
PATCH = 8 * CLUSTER_BLOCK  # short lists are searched this many at a time, to bound memory
SPARES = 1, 16, 256  # extra neighbours to try in turn, in case some are of the query's own group


class Graph:
    """Answers many searches of the same queries among different subsets of the cases."""

    def __init__(
        self,
        index: Index,
        queries: Floats,
        depth: int,
        skip: Ints | None = None,
        *,
        apart: tuple[Ints, Ints] | None = None,
    ) -> None:
        """`apart` gives the queries' groups and the cases'; a query finds none of its own."""
        self.index, self.queries, self.depth = index, queries, depth
        self._skip, self._apart = skip, apart

    @cached_property
    def lists(self) -> Neighbours:
        """Each query's `depth` nearest among all the cases."""
        return self.search(np.arange(len(self.queries)), self.depth, None)

    def nearest(self, k: int, among: Mask, asked: Ints | None = None) -> Neighbours:
        """Return what the index would, for the queries `asked` or for all. Do not change it."""
        asked = np.arange(len(self.queries)) if asked is None else asked
        if k == self.depth and among.all() and np.array_equal(asked, np.arange(len(self.queries))):
            return self.lists
        if k > FEW and 2 * self.depth * np.count_nonzero(among) < k * len(among):
            return self.search(asked, k, among)  # hardly a list would hold so many
        found = Neighbours(np.empty((len(asked), k), np.int32), np.empty((len(asked), k)))
        short = np.flatnonzero(_pick(*self.lists, among, asked, *found))
        for start in range(0, len(short), PATCH):
            part = short[start : start + PATCH]
            found.rows[part], found.distances[part] = self.search(asked[part], k, among)
        return found

    def search(self, asked: Ints, k: int, among: Mask | None) -> Neighbours:
        """Search for the queries `asked` without looking at the lists."""
        if self._apart is None:
            return self._search_index(asked, k, among)
        query_groups, case_groups = self._apart[0][asked], self._apart[1]
        found = Neighbours(np.empty((len(asked), k), np.int32), np.empty((len(asked), k)))
        left = np.arange(len(asked))
        for spare in SPARES:
            near = self._search_index(asked[left], k + spare, among)
            is_own = (case_groups[near.rows] == query_groups[left, None]) & (near.rows != NO_ROW)
            found.rows[left], found.distances[left] = _without(near, is_own, k)
            left = left[is_own.sum(axis=1) > spare]
            if not len(left):
                return found
        for group in np.unique(query_groups[left]):  # few, for each has hundreds of cases
            part, others = left[query_groups[left] == group], case_groups != group
            others = others if among is None else others & among
            found.rows[part], found.distances[part] = self._search_index(asked[part], k, others)
        return found

    def _search_index(self, asked: Ints, k: int, among: Mask | None) -> Neighbours:
        count = -(-len(asked) // CLUSTER_BLOCK) if has_cluster() else 1
        parts = np.array_split(asked, count) if count > 1 else [asked]
        blocks = [
            (self.queries[part], k, among, None if self._skip is None else self._skip[part])
            for part in parts
        ]
        if len(blocks) == 1:
            return _search_block(self.index, blocks[0])
        rows, distances = zip(*spread(_search_block, self.index, blocks), strict=True)
        return Neighbours(np.concatenate(rows), np.concatenate(distances))


def _without(near: Neighbours, barred: Mask, k: int) -> Neighbours:
    """Return the first k of each list that are not barred."""
    places = np.argsort(barred, axis=1, kind="stable")[:, :k]
    return Neighbours(
        np.take_along_axis(np.where(barred, NO_ROW, near.rows), places, axis=1),
        np.take_along_axis(np.where(barred, np.inf, near.distances), places, axis=1),
    )


def _search_block(index: Index, block: tuple[Floats, int, Mask | None, Ints | None]) -> Neighbours:
    queries, k, among, skip = block
    return index.nearest(queries, k, among=among, skip=skip)


@kernel
def _pick(
    rows: Ints, distances: Floats, among: Mask, asked: Ints, picked: Ints, lengths: Floats
) -> Mask:
    """Fill `picked` and `lengths` from the lists; return where a list ran out too soon."""
    k = picked.shape[1]
    short = np.zeros(len(asked), np.bool_)
    for place, query in enumerate(asked):
        count = 0
        for j in range(rows.shape[1]):
            row = rows[query, j]
            if row == NO_ROW or count == k:
                break
            if among[row]:
                picked[place, count], lengths[place, count] = row, distances[query, j]
                count += 1
        for j in range(count, k):
            picked[place, j], lengths[place, j] = NO_ROW, np.inf
        short[place] = count < k and rows[query, -1] != NO_ROW
    return short
