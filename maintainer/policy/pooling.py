"""Pooling the answers of several tests into one set of scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.config.reasoner import Solution
from maintainer.evaluation import Design, Scores, score
from maintainer.evaluation.deviations import Deviations
from maintainer.evaluation.folds import Test
from maintainer.evaluation.recurrence import Recurrence
from maintainer.policy.training_set import Answers


@dataclass(frozen=True, eq=False)
class Answered:
    """One test: the rows that its training set was asked, and how they were answered."""

    test: Test
    asked: Ints
    answers: Sequence[Answers]  # the never-pruned base's, and then each candidate's


@dataclass(frozen=True, eq=False)
class Pool:
    """Several tests' answers for the same candidates."""

    tests: Sequence[Answered]
    labels: Ints
    design: Design
    solution: Solution | None

    def shares(self) -> Floats:
        """Return each candidate's share kept."""
        kept = [[answer.kept_share for answer in test.answers[1:]] for test in self.tests]
        return np.asarray(np.mean(kept, axis=0))

    def scores(self, only: Mask | None = None) -> Scores:
        """Score the held-out cases or `only` some; for all, also with the recurring ones."""
        design = self.design
        new = [design.new(answered.test) for answered in self.tests]
        if only is not None:
            return self._scored([own & only for own in new])
        scores = self._scored(new)
        if design.recurrence is None:
            return scores
        mixed = [
            (own & design.recurrence.is_single) | design.recurring(answered.test)
            for own, answered in zip(new, self.tests, strict=True)
        ]
        if not any(own.any() for own in mixed):
            return scores
        return replace(scores, with_recurring=self._scored(mixed, design.recurrence))

    def _scored(self, counted: list[Mask], recurrence: Recurrence | None = None) -> Scores:
        """Score the cases that count in each test."""
        times = np.sum(counted, axis=0)
        rows = np.flatnonzero(times)
        solved = np.zeros((len(self.tests[0].answers), len(self.labels)), np.int8)
        for test, counts in zip(self.tests, counted, strict=True):
            places = counts[test.asked]
            solved[:, test.asked[places]] += np.array([a.solved for a in test.answers])[:, places]
        if recurrence:
            rows = np.repeat(rows, recurrence.weights[rows])
            _deny_gains(solved, recurrence.is_single & (recurrence.weights > 0))
        neighbours = [[a.neighbours_kept for a in test.answers[1:]] for test in self.tests]
        groups = self.design.groups[rows]
        scores = score(
            np.ascontiguousarray(solved[:, rows]),
            int(times.max()),
            self.labels[rows],
            groups,
            self.design.measurable,
            100 * np.mean(neighbours, axis=0),
        )
        if not self.solution:
            return scores
        means = (self._errors(counted, i)[rows] / times[rows, None] for i in range(len(solved)))
        deviations = Deviations.of(self.solution.columns, next(means), means, groups)
        return replace(scores, deviations=deviations)

    def _errors(self, counted: list[Mask], place: int) -> Floats:
        """Return each case's numeric errors under one candidate, summed over its tests."""
        assert self.solution
        totals = np.zeros((len(self.labels), len(self.solution.columns)))
        for test, counts in zip(self.tests, counted, strict=True):
            errors, places = test.answers[place].errors, counts[test.asked]
            assert errors is not None
            totals[test.asked[places]] += errors[places]
        return totals


def _deny_gains(solved: Ints, among: Mask) -> None:
    """Let no gain on new problems, which may be luck, pay for a loss on recurring ones."""
    totals = solved[:, among].sum(axis=1)
    solved[np.ix_(totals > totals[0], among)] = solved[0, among]
