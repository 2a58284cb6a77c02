"""From what each fold kept to a plan's figures and the guards' verdicts."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from maintainer.arrays import Mask
from maintainer.errors import RefusedError
from maintainer.evaluation import Scores
from maintainer.evaluation.folds import Test
from maintainer.plan.figures import GuardResult
from maintainer.policy.training_set import TrainingSet
from maintainer.policy.validation import Validation

NEWEST_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Measurement:
    """The training cases kept in each test: by the chosen candidate, and by outer choices."""

    validation: Validation
    choosing: list[Mask]
    outer: list[Mask]

    def packed(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, *self.choosing, *self.outer)
        return buffer.getvalue()

    @classmethod
    def unpack(cls, validation: Validation, packed: bytes) -> Self:
        """Refuse what was packed under other folds, as by another version."""
        masks, design = list(np.load(io.BytesIO(packed)).values()), validation.design
        inner, outer = design.inner_tests(None), design.outer_tests()
        sizes = [np.count_nonzero(~design.held_out(split)) for split, _ in inner + outer]
        if sizes != [len(mask) for mask in masks]:
            raise RefusedError("The plan was measured on other folds than today's. Scan again.")
        return cls(validation, masks[: len(inner)], masks[len(inner) :])

    def widened(self, widen: Callable[[TrainingSet, Mask], Mask]) -> Measurement:
        """Return the measurement of a plan that keeps more: `widen` says what, in each fold."""

        def of(tests: list[Test], masks: list[Mask]) -> list[Mask]:
            pairs = zip(tests, masks, strict=True)
            return [widen(self.validation.training_set(split), kept) for (split, _), kept in pairs]

        design = self.validation.design
        choosing = of(design.inner_tests(None), self.choosing)
        return Measurement(self.validation, choosing, of(design.outer_tests(), self.outer))

    def selection(self, *, rescaled: bool = False) -> Scores:
        return self._scores(
            self.validation.design.inner_tests(None), self.choosing, rescaled=rescaled
        )

    def headline(self, only: Mask | None = None) -> Scores:
        return self._scores(self.validation.design.outer_tests(), self.outer, only=only)

    def verdicts(self) -> list[GuardResult]:
        """Judge the tests that chose, and then the headline: of all cases, and of the newest."""
        judge, newest = self.validation.judge, self._newest()
        opinions = {"Independent test": self.headline()}
        if newest.any():
            opinions["Newest cases"] = self.headline(newest)
        return judge.verdicts(self.selection(), 0) + [
            GuardResult(guard="headline", passed=one.passed, detail=f"{name}: {one.detail}")
            for name, scores in opinions.items()
            for one in judge.clear_verdicts(scores, with_recalls=False)
        ]

    def figures(self) -> dict[str, Any]:
        """Return the held-out fields of `Findings`."""
        newest = self._newest()
        scores = {
            "headline": self.headline(),
            "selection": self.selection(),
            "rescaled": self.selection(rescaled=True),
            "newest": self.headline(newest) if newest.any() else None,
        }
        classes = self.validation.evidence.cases.classes
        return {name: found and found.comparison(0, classes) for name, found in scores.items()}

    def _newest(self) -> Mask:
        """Return the latest arrivals that an outer test answers: about a tenth of the base."""
        arrived, design = self.validation.evidence.arrived, self.validation.design
        since = max(np.quantile(arrived, 1 - NEWEST_SHARE, method="higher"), arrived.min() + 1)
        tested = design.partitions[0] == 0 if design.is_holdout else True
        return np.asarray((arrived >= since) & tested)

    def _scores(
        self,
        tests: list[Test],
        masks: list[Mask],
        *,
        rescaled: bool = False,
        only: Mask | None = None,
    ) -> Scores:
        answers = [
            [self.validation.training_set(split).answers_of(kept, rescaled=rescaled)]
            for (split, _), kept in zip(tests, masks, strict=True)
        ]
        return self.validation.pool(tests, answers, only)[0]
