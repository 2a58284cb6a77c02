"""Cases as points that K-means can average. Values are imputed here and nowhere else."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache

import numpy as np
import sklearn.cluster  # noqa: F401  (loads the thread pools that `one_thread` must find)
from threadpoolctl import ThreadpoolController

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases

COMMONEST_CATEGORIES = 64  # rarer ones share the origin, which bounds a point's width
HALF_A_MISMATCH = 0.5**0.5


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Hold OpenMP and BLAS to one thread, for their sums vary with the number of threads."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


@dataclass(frozen=True)
class Space:
    """Numbers scaled to [0, 1] and categories one-hot, so that a mismatch counts 1."""

    numeric: Ints
    low: Floats
    span: Floats
    mean: Floats
    nominal: Ints  # for each one-hot axis, its feature
    codes: Ints  # its category
    shares: Floats  # and how common that is

    @classmethod
    def fit(cls, cases: Cases) -> Space:
        informative = ~np.isnan(cases.values).all(axis=0)
        numeric = np.flatnonzero(informative & ~cases.nominal)
        numbers = cases.values[:, numeric]
        low = np.nanmin(numbers, axis=0)
        span = np.nanmax(numbers, axis=0) - low
        axes = [
            (feature, code, share)
            for feature in np.flatnonzero(informative & cases.nominal)
            for code, share in _commonest(cases.values[:, feature])
        ]
        nominal, codes, shares = np.array(axes).reshape(-1, 3).T
        mean = np.nanmean(numbers, axis=0)
        span[span == 0] = 1
        return cls(numeric, low, span, mean, nominal.astype(int), codes.astype(int), shares)

    @property
    def width(self) -> int:
        return max(len(self.numeric) + len(self.nominal), 1)

    def points(self, values: Floats) -> Floats:
        """Place cases in the space. A missing value takes its column's mean."""
        numbers, codes = values[:, self.numeric], values[:, self.nominal]
        scaled = (np.where(np.isnan(numbers), self.mean, numbers) - self.low) / self.span
        one_hot = np.where(np.isnan(codes), self.shares, codes == self.codes) * HALF_A_MISMATCH
        points = np.hstack([scaled, one_hot])
        return points if points.shape[1] else np.zeros((len(values), 1))


def _commonest(column: Floats) -> list[tuple[int, float]]:
    counts = np.bincount(column[~np.isnan(column)].astype(int))
    codes = np.sort(np.argsort(-counts, kind="stable")[:COMMONEST_CATEGORIES])
    return [(code, counts[code] / counts.sum()) for code in codes if counts[code]]
