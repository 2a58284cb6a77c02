"""Exact retrieval under HEOM, with the interface of scikit-learn's NearestNeighbors."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from maintainer.arrays import Floats, Ints
from maintainer.errors import InputError, SettingsError
from maintainer.estimators.frames import Encoding, checked_frame
from maintainer.similarity import Heom


class CaseRetriever(BaseEstimator):  # type: ignore[misc]
    """Find the nearest cases exactly, among numbers, categories and missing values.

    Distances are HEOM's, with ranges taken at fit. Equally near cases come in order of row.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many cases `kneighbors` returns for each query.
    """

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any = None) -> Self:
        """Index the rows of a DataFrame or an array. `y` is ignored."""
        _check_count(self.n_neighbors)
        frame = checked_frame(self, X, reset=True)
        self._encoding = Encoding.learn(frame)
        cases = self._encoding.cases(frame)
        self._values = cases.values
        self._index = Heom().fit(cases)
        self.n_samples_fit_ = len(cases)
        return self

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Ints] | Ints:
        """Return the distances to each query's nearest cases, and their rows, nearest first.

        Without X the queries are the fitted cases, and none is its own neighbour.
        """
        check_is_fitted(self)
        k = _check_count(self.n_neighbors if n_neighbors is None else n_neighbors)
        if k > self.n_samples_fit_ - (X is None):
            raise InputError(
                f"Expected n_neighbors {'<' if X is None else '<='} n_samples_fit, but "
                f"n_neighbors = {k}, n_samples_fit = {self.n_samples_fit_}."
            )
        if X is None:
            found = self._index.nearest(self._values, k, skip=np.arange(self.n_samples_fit_))
        else:
            queries = self._encoding.values(checked_frame(self, X, reset=False))
            found = self._index.nearest(queries, k)
        rows = found.rows.astype(np.intp)
        return (found.distances, rows) if return_distance else rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _check_count(n_neighbors: Any) -> int:
    if not isinstance(n_neighbors, Integral) or int(n_neighbors) < 1:
        raise SettingsError(f"n_neighbors must be a whole number above 0, not {n_neighbors!r}.")
    return int(n_neighbors)
