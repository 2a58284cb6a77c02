"""The default reasoner as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from maintainer.arrays import Floats, Ints
from maintainer.config import Reasoning, checked
from maintainer.estimators.frames import Encoding, checked_frame
from maintainer.estimators.selector import CaseSelector
from maintainer.estimators.targets import encode_labels
from maintainer.reasoning import votes
from maintainer.similarity import NO_ROW, Heom

TIE_BREAK = 1e-9


class CaseClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A vote of the nearest cases under HEOM. A tied vote goes to the nearest of the tied.

    Parameters
    ----------
    n_neighbors : int, default=1
        How many cases vote.
    selector : CaseSelector, default=None
        Reduces the cases at fit. Unlike a Pipeline's later step, the classifier still scales
        by all the rows, as the selector measured it.
    """

    def __init__(self, n_neighbors: int = 1, *, selector: CaseSelector | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.selector = selector

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Store the rows, or those that the selector keeps. `groups` goes to the selector."""
        self._k = checked(Reasoning, {"k": self.n_neighbors}, "n_neighbors").k
        frame = checked_frame(self, X, reset=True)
        self.classes_, self._labels = encode_labels(y, len(frame), is_sampler=False)
        self._encoding = Encoding.learn(frame)
        cases = self._encoding.cases(frame)
        self._index = Heom().fit(cases)
        if self.selector is not None:
            selector = clone(self.selector).set_params(n_neighbors=self._k)
            self.selector_ = selector.fit(frame, self.classes_[self._labels], groups)
            rows = self.selector_.sample_indices_
            self._index = Heom(self._index.scaling).fit(cases.take(rows))
            self._labels = self._labels[rows]
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        winners = votes(self._voters(X), self._labels)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the vote; the winner of a tie leads by a hair."""
        voters = self._voters(X)
        queries = np.arange(len(voters))
        shares = np.zeros((len(voters), len(self.classes_)))
        np.add.at(shares, (queries[:, None], self._labels[voters]), voters != NO_ROW)
        shares[queries, votes(voters, self._labels)] += TIE_BREAK
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _voters(self, X: Any) -> Ints:
        check_is_fitted(self)
        queries = self._encoding.values(checked_frame(self, X, reset=False))
        return self._index.nearest(queries, self._k).rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
