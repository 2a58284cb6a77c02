"""The heterogeneous Euclidean-overlap metric (Wilson and Martinez, 1997)."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.compiled import kernel
from maintainer.plan.proposal import Scaling
from maintainer.similarity.measure import NO_ROW, Neighbours


@dataclass(frozen=True)
class Heom:
    """The root of summed squared terms: gap over range, or 1 for a mismatch or missing value."""

    scaling: Scaling | None = None

    def fit(self, cases: Cases) -> "HeomIndex":
        return HeomIndex(cases, _ranges(cases) if self.scaling is None else self.scaling)


class HeomIndex:
    """Cases made ready for exact search under HEOM."""

    def __init__(self, cases: Cases, scaling: Scaling) -> None:
        self.scaling = scaling
        self._cases = cases
        ends = [scaling[f.name] if f.categories is None else (0, 1) for f in cases.features]
        self._weights = np.array([1 / (high - low) if high > low else 0.0 for low, high in ends])

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        """Search exactly. `among` limits the cases; `skip` bars one row (or NO_ROW) a query."""
        cases = self._cases
        allowed = np.arange(len(cases)) if among is None else np.flatnonzero(among)
        skip = np.full(len(queries), NO_ROW) if skip is None else skip.astype(np.int64)
        rows = np.full((len(queries), k), NO_ROW, np.int32)
        squares = np.full((len(queries), k), np.inf)
        queries, values = np.array(queries, np.float64, order="C"), cases.values[allowed]
        if k:
            _search(values, allowed, cases.nominal, self._weights, queries, skip, rows, squares)
        return Neighbours(rows, np.sqrt(squares))


def _ranges(cases: Cases) -> Scaling:
    lows = np.fmin.reduce(cases.values, initial=np.inf)
    highs = np.fmax.reduce(cases.values, initial=-np.inf)
    return {
        feature.name: (float(low), float(high)) if low <= high else (0.0, 0.0)
        for feature, low, high in zip(cases.features, lows, highs, strict=True)
        if feature.categories is None
    }


@kernel
def _search(
    values: Floats,
    allowed: Ints,
    nominal: Mask,
    weights: Floats,
    queries: Floats,
    skip: Ints,
    rows: Ints,
    squares: Floats,
) -> None:
    for q in range(len(queries)):
        for case in range(len(values)):
            total = 0.0
            for j in range(len(weights)):
                gap = (queries[q, j] - values[case, j]) * weights[j]
                total += 1.0 if gap != gap or (nominal[j] and gap != 0) else gap * gap
            spread = total * (2.0**20 + 1)
            total = spread - (spread - total)  # rounded to 33 bits
            place = rows.shape[1] - 1
            if total < squares[q, place] and allowed[case] != skip[q]:
                while place and total < squares[q, place - 1]:
                    squares[q, place], rows[q, place] = squares[q, place - 1], rows[q, place - 1]
                    place -= 1
                squares[q, place], rows[q, place] = total, allowed[case]
