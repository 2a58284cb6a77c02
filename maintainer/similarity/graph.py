"""A cache of each query's nearest cases, with exact search behind it."""

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import kernel
from maintainer.lazy import lazy
from maintainer.similarity.measure import NO_ROW, Index, Neighbours
from maintainer.workers import has_cluster, spread

CLUSTER_BLOCK = 32_768  # queries a task


class Graph:
    """Answers many searches of the same queries among different subsets of the cases."""

    def __init__(self, index: Index, queries: Floats, depth: int, skip: Ints | None = None) -> None:
        self.index, self.queries, self.depth, self.skip = index, queries, depth, skip

    @lazy
    def lists(self) -> Neighbours:
        """Each query's `depth` nearest among all the cases."""
        return self._search(self.queries, self.depth, None, self.skip)

    def nearest(self, k: int, among: Mask, asked: Ints | None = None) -> Neighbours:
        """Return what the index would, for the queries `asked` or for all. Do not change it."""
        asked = np.arange(len(self.queries)) if asked is None else asked
        if k == self.depth and among.all() and np.array_equal(asked, np.arange(len(self.queries))):
            return self.lists
        found = Neighbours(np.empty((len(asked), k), np.int32), np.empty((len(asked), k)))
        short = np.flatnonzero(_pick(*self.lists, among, asked, *found))
        if len(short):
            skip = None if self.skip is None else self.skip[asked[short]]
            exact = self._search(self.queries[asked[short]], k, among, skip)
            found.rows[short], found.distances[short] = exact
        return found

    def _search(self, queries: Floats, k: int, among: Mask | None, skip: Ints | None) -> Neighbours:
        if len(queries) <= CLUSTER_BLOCK or not has_cluster():
            return _search_block(self.index, (queries, k, among, skip))
        parts = [slice(i, i + CLUSTER_BLOCK) for i in range(0, len(queries), CLUSTER_BLOCK)]
        blocks = [(queries[part], k, among, None if skip is None else skip[part]) for part in parts]
        rows, distances = zip(*spread(_search_block, self.index, blocks), strict=True)
        return Neighbours(np.concatenate(rows), np.concatenate(distances))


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
