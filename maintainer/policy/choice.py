"""Choosing one candidate from the inner tests.

Among hundreds of candidates some pass by luck, so passing is not enough to be chosen: a
candidate must also be steady. That only narrows the choice; it never lets a failure through.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.config import Objective
from maintainer.evaluation import ACCURACY, Scores
from maintainer.evaluation.folds import Test
from maintainer.policy.guards import SLACK
from maintainer.policy.lineup import WHOLE, Lineup
from maintainer.policy.training_set import Candidate
from maintainer.policy.validation import Validation

SHARE_A_POINT = 0.02  # `smallest` spends up to this share of the evidence on a point of accuracy
BUDGET_POINTS = 1.0  # a budget gives up this much accuracy to keep all the cases that it may
BUDGET_LEEWAY = 1.05  # folds keep a little more or less than the final base


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every candidate's scores on the tests that make one choice."""

    validation: Validation
    lineup: Lineup
    tests: Sequence[Test]
    candidates: list[Candidate]
    scores: Scores
    shares: Floats
    passes: Mask

    @classmethod
    def of(
        cls,
        validation: Validation,
        lineup: Lineup,
        tests: Sequence[Test],
        candidates: list[Candidate],
    ) -> Ranking:
        scores, shares = validation.compare(tests, candidates)
        return cls(
            validation, lineup, tests, candidates, scores, shares, validation.judge.passes(scores)
        )

    @cached_property
    def assured(self) -> Floats:
        """Each accuracy gain less its standard error, averaged with the sizes on either side."""
        return self._smoothed(self.scores)

    @cached_property
    def lasting(self) -> Floats:
        """The same once new cases have come in, unpruned: they can swamp a very small base.

        A growing base is planned again and again, so it gets a second standard error.
        """
        if not self.validation.settings.headroom:
            return self.assured
        grown = [candidate.grown for candidate in self.candidates]
        scores, _ = self.validation.compare(self.tests, grown)
        return np.minimum(self.assured, self._smoothed(scores, errors=2))

    def _smoothed(self, scores: Scores, errors: int = 1) -> Floats:
        own = scores.gains[:, ACCURACY] - errors * scores.errors[:, ACCURACY]
        joined = np.array(
            [
                larger.steps == smaller.steps and None not in (larger.share, smaller.share)
                for larger, smaller in pairwise(self.candidates)
            ],
            bool,
        )
        larger, smaller = own.copy(), own.copy()
        larger[1:][joined], smaller[:-1][joined] = own[:-1][joined], own[1:][joined]
        return np.asarray((larger + own + smaller) / 3)

    @cached_property
    def steady(self) -> Mask:
        """Which pass with their neighbours' average too; off a fine curve, by a second error."""
        least = -self.validation.settings.guards.accuracy_loss - SLACK
        doubly = self.scores.gains[:, ACCURACY] - 2 * self.scores.errors[:, ACCURACY]
        is_fine = np.array([self.lineup.has_fine_sizes(c.policy) for c in self.candidates])
        return np.asarray(self.passes & (self.lasting >= least) & (is_fine | (doubly >= least)))

    def merits(self, objective: Objective) -> Floats:
        """Rate the candidates under an objective; less is better."""
        if objective.kind == "smallest":
            return self.shares - SHARE_A_POINT * self._distinct_share * self.assured
        if objective.kind == "budget":
            return -self.assured - BUDGET_POINTS * self.shares / self._budget(objective)
        return self.shares / self._distinct_share / 100 - self.scores.gains[:, ACCURACY]

    def choose(self, objective: Objective, fits: Callable[[Candidate], bool]) -> Candidate:
        """Return the best candidate that passes or, where none does, the one to be blocked.

        `fits` says whether a candidate stays within the budget on the cases that it is for.
        """
        allowed = [
            i for i, c in enumerate(self.candidates) if self.lineup.may_propose(c, objective)
        ]
        most = BUDGET_LEEWAY * self._budget(objective)
        affordable = [i for i in allowed if self.shares[i] <= most]
        merits = self.merits(objective)
        for eligible in (self.steady, self.passes):
            queue = [(merits[i], i, self.candidates[i]) for i in affordable if eligible[i]]
            if best := self._best_that_survives(queue, objective, fits):
                return best
        ranks = sorted(affordable, key=lambda i: merits[i])
        place = next((i for i in ranks if fits(self.candidates[i])), None)
        place = min(allowed, key=lambda i: self.shares[i]) if place is None else place
        # One that passes only as we scale it is judged as it would have to be committed.
        return replace(self.candidates[place], holds_ranges=bool(self.passes[place]))

    def _best_that_survives(
        self,
        queue: list[tuple[float, int, Candidate]],
        objective: Objective,
        fits: Callable[[Candidate], bool],
    ) -> Candidate | None:
        """Where a candidate fails once rescaled, it queues again with its range holders."""
        heapq.heapify(queue)
        while queue:
            merit, place, candidate = heapq.heappop(queue)
            if not fits(candidate):
                continue
            if candidate is WHOLE or candidate.holds_ranges or self._try(candidate, True)[0]:
                return candidate
            holding = replace(candidate, holds_ranges=True)
            passes, share = self._try(holding, False)
            if passes:
                dearer = (share - self.shares[place]) * (objective.kind == "smallest")
                heapq.heappush(queue, (merit + dearer, place, holding))
        return None

    def _try(self, candidate: Candidate, rescaled: bool) -> tuple[bool, float]:
        scores, [share] = self.validation.compare(self.tests, [candidate], rescaled=rescaled)
        return bool(self.validation.judge.passes(scores)[0]), share

    @cached_property
    def _distinct_share(self) -> float:
        """Sizes are weighed against the distinct cases, so that repeated rows change no choice."""
        return float(self.validation.evidence.cases.distinct.mean())

    def _budget(self, objective: Objective) -> float:
        size = len(self.validation.evidence.cases)
        return max(objective.most_cases(size), 1) / size
