"""Choosing one candidate from the inner tests."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.config import Objective
from maintainer.evaluation import ACCURACY, Scores
from maintainer.evaluation.folds import Test
from maintainer.policy.attempt import Candidate
from maintainer.policy.field import WHOLE, Field
from maintainer.policy.trial import Trial


@dataclass(frozen=True, eq=False)
class Ballot:
    """Every candidate's scores on the tests that make one choice."""

    trial: Trial
    field: Field
    tests: Sequence[Test]
    candidates: list[Candidate]
    scores: Scores
    shares: Floats
    passes: Mask

    @classmethod
    def take(
        cls, trial: Trial, field: Field, tests: Sequence[Test], candidates: list[Candidate]
    ) -> "Ballot":
        scores, shares = trial.compare(tests, candidates)
        return cls(trial, field, tests, candidates, scores, shares, trial.judge.passes(scores))

    def merits(self, objective: Objective) -> Floats:
        """Rate the candidates under an objective; less is better."""
        if objective.kind == "smallest":
            return self.shares
        assured = self.scores.gains[:, ACCURACY] - self.scores.errors[:, ACCURACY]
        return np.asarray(self.shares / 100 - assured)

    def choose(self, objective: Objective, fits: Callable[[Candidate], bool]) -> Candidate:
        """Return the best candidate that passes or, where none does, the one to be blocked.

        `fits` says whether a candidate stays within the budget on the cases that it is for.
        """
        size = len(self.trial.evidence.cases)
        allowed = [i for i, c in enumerate(self.candidates) if self._is_allowed(i, c, objective)]
        budget = objective.most_cases(size) / size
        affordable = [i for i in allowed if self.shares[i] <= 1.05 * budget]
        merits = self.merits(objective)
        steady = self.steady()
        queue = [(merits[i], i, self.candidates[i]) for i in affordable if steady[i]]
        heapq.heapify(queue)
        while queue:
            merit, place, candidate = heapq.heappop(queue)
            if not fits(candidate):
                continue
            if candidate.holds_ranges or self._survives_rescaling(candidate):
                return candidate
            holding = replace(candidate, holds_ranges=True)
            scores, [share] = self.trial.compare(self.tests, [holding])
            if self.trial.judge.passes(scores)[0]:
                dearer = (share - self.shares[place]) * (objective.kind == "smallest")
                heapq.heappush(queue, (merit + dearer, place, holding))
        return self._least_bad(affordable or allowed, merits if affordable else self.shares, fits)

    def steady(self) -> Mask:
        return self.passes

    def _is_allowed(self, place: int, candidate: Candidate, objective: Objective) -> bool:
        return self.field.may_propose(candidate, objective)

    def _survives_rescaling(self, candidate: Candidate) -> bool:
        if candidate is WHOLE:
            return True
        scores, _ = self.trial.compare(self.tests, [candidate], rescaled=True)
        return bool(self.trial.judge.passes(scores)[0])

    def _least_bad(
        self, places: list[int], merits: Floats, fits: Callable[[Candidate], bool]
    ) -> Candidate:
        ranked = [self.candidates[i] for i in sorted(places, key=lambda i: merits[i])]
        candidate = next(filter(fits, ranked), ranked[0])
        if self.passes[self.candidates.index(candidate)] and not self._survives_rescaling(
            candidate
        ):
            return replace(candidate, holds_ranges=True)
        return candidate
