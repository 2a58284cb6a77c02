"""Naive Bayes with m-estimates, to pick the classes to search (Montani and others, 1998).

The paper classifies by categories alone. Here a number counts by the fifth that it falls in.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.config.reasoner import Taxonomy
from maintainer.reasoning.priors import declared, expected
from maintainer.similarity.names import by_column
from maintainer.similarity.terms import levels_of

BINS = 5
LEAST = 1e-9  # no value rules a class out altogether
DIGITS = 12  # probabilities are rounded, so that equal ones tie and go to the first class


@dataclass(frozen=True, eq=False)
class Slots:
    """Numbers every value of every chosen feature. The last slot stands for a missing one."""

    columns: list[int]
    edges: list[Floats | None]
    starts: Ints

    @classmethod
    def of(cls, cases: Cases, columns: list[int]) -> Slots:
        edges = [None if cases.nominal[j] else _edges(cases.values[:, j]) for j in columns]
        sizes = [
            len(cases.features[j].categories or ()) if own is None else len(own) + 1
            for j, own in zip(columns, edges, strict=True)
        ]
        return cls(columns, edges, np.cumsum([0, *sizes]))

    def taken_by(self, values: Floats) -> Ints:
        """Return chosen features by cases."""
        slots = np.empty((len(self.columns), len(values)), np.int64)
        for i, (column, edges) in enumerate(zip(self.columns, self.edges, strict=True)):
            cells, size = values[:, column], self.starts[i + 1] - self.starts[i]
            if edges is not None:
                cells = np.where(np.isnan(cells), np.nan, np.searchsorted(edges, cells))
            levels = levels_of(cells, size)
            slots[i] = np.where(levels < size, self.starts[i] + levels, self.starts[-1])
        return slots


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    """Counts from the training cases, blended with priors as (m p + N) / (m + D)."""

    taxonomy: Taxonomy
    slots: Slots
    priors: Floats  # slots by classes
    taken: Ints  # chosen features by cases: the slot of each value
    labels: Ints
    training: Mask

    @classmethod
    def fit(cls, cases: Cases, taxonomy: Taxonomy) -> NaiveBayes:
        chosen = by_column(dict.fromkeys(taxonomy.features or ()), cases.features)
        columns = sorted(chosen) or [j for j, f in enumerate(cases.features) if not f.is_text]
        slots = Slots.of(cases, columns)
        sizes = np.diff(slots.starts)
        priors = np.outer(1 / np.repeat(sizes, sizes), np.ones(len(cases.classes)))
        for code, column, prior in declared(taxonomy, cases.classes, cases.features):
            i = columns.index(column)
            own = expected(prior, cases.features[column])
            priors[slots.starts[i] : slots.starts[i + 1], code] = own
        taken = slots.taken_by(cases.values)
        return cls(taxonomy, slots, priors, taken, cases.labels, cases.labels != UNLABELLED)

    def trained_on(self, among: Mask) -> NaiveBayes:
        return replace(self, training=among & (self.labels != UNLABELLED))

    def probabilities(self, queries: Floats) -> Floats:
        """Return queries by classes. A missing or unseen value says nothing."""
        sizes = np.bincount(self.labels[self.training], minlength=self.priors.shape[1])
        if not sizes.any():
            return np.zeros((len(queries), len(sizes)))
        logs = np.zeros((len(queries), len(sizes)))
        for slots in self.slots.taken_by(queries):
            logs += self._logs[slots]
        logs[:, sizes == 0] = -np.inf
        odds = sizes * np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray((odds / odds.sum(axis=1, keepdims=True)).round(DIGITS))

    def to_search(self, probabilities: Floats, present: Mask) -> Mask:
        """Mark the likeliest of the `present` classes, until they hold `confidence`."""
        order = np.argsort(np.where(present, -probabilities, 1), axis=1, kind="stable")
        ranked = np.take_along_axis(probabilities * present, order, axis=1)
        so_far = ranked.cumsum(axis=1)
        is_needed = so_far - ranked < self.taxonomy.confidence * so_far[:, -1:] - LEAST
        is_needed[:, :1], is_needed[:, self.taxonomy.most_classes :] = True, False
        searched = np.zeros_like(is_needed)
        np.put_along_axis(searched, order, is_needed, axis=1)
        return np.asarray(searched & present)

    @cached_property
    def _logs(self) -> Floats:
        (slots, classes), starts, m = self.priors.shape, self.slots.starts, self.taxonomy.m
        cells = self.taken[:, self.training] * classes + self.labels[self.training]
        counts = np.bincount(cells.ravel(), None, (slots + 1) * classes).reshape(-1, classes)
        before = counts.cumsum(axis=0) - counts
        known = np.repeat(np.diff(before[starts], axis=0), np.diff(starts), axis=0)
        estimates = (m * self.priors + counts[:-1]) / (m + known)
        return np.vstack([np.log(estimates.clip(LEAST)), np.zeros(classes)])


def _edges(cells: Floats) -> Floats:
    known = cells[~np.isnan(cells)]
    if not len(known):
        return known
    distinct = np.unique(known)
    if len(distinct) <= BINS:
        return np.asarray(distinct[:-1] / 2 + distinct[1:] / 2)
    return np.unique(np.quantile(known, np.arange(1, BINS) / BINS))
