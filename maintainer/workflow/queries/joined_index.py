"""Searching several indexes as one, so that none is built again for a few more cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.plan.proposal import Scaling
from maintainer.similarity import NO_ROW, Index, Neighbours
from maintainer.similarity.measure import Texts


@dataclass(frozen=True, eq=False)
class JoinedIndex:
    """Indexes under one measure, each with the ascending rows that its cases have in the whole."""

    parts: Sequence[tuple[Index, Ints]]

    @property
    def scaling(self) -> Scaling:
        return self.parts[0][0].scaling

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        found = [_search(index, rows, queries, k, among, skip) for index, rows in self.parts]
        if len(found) == 1:
            return found[0]
        rows, distances = (np.hstack(parts) for parts in zip(*found, strict=True))
        first = np.lexsort((rows, rows == NO_ROW, distances))[:, :k]
        return Neighbours(*(np.take_along_axis(one, first, 1) for one in (rows, distances)))

    def shares(self, query: Floats, rows: Ints) -> Floats:
        shares = np.zeros((len(rows), len(query)))
        for index, own in self.parts:
            places = _places(own, rows)
            if (held := places != NO_ROW).any():
                shares[held] = index.shares(query, places[held])
        return shares

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> JoinedIndex:
        return JoinedIndex([(index.for_queries(asked, texts), rows) for index, rows in self.parts])

    def narrowed(self, rows: Ints | Mask) -> JoinedIndex:
        kept = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)
        places = [(index, _places(kept, own)) for index, own in self.parts]
        return JoinedIndex(
            [(index.narrowed(at != NO_ROW), at[at != NO_ROW]) for index, at in places]
        )


def _search(
    index: Index, rows: Ints, queries: Floats, k: int, among: Mask | None, skip: Ints | None
) -> Neighbours:
    near = index.nearest(
        queries,
        k,
        among=None if among is None else among[rows],
        skip=None if skip is None else _places(rows, skip),
    )
    is_found = near.rows != NO_ROW
    near.rows[is_found] = rows[near.rows[is_found]]
    return near


def _places(ascending: Ints, wanted: Ints) -> Ints:
    """Return each wanted row's place, or NO_ROW."""
    first, past = (np.searchsorted(ascending, wanted, side) for side in ("left", "right"))
    return np.where(first < past, first, NO_ROW)
