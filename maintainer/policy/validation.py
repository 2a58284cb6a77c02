"""Nested evaluation: the training sets, and the tests that pool their answers."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import count
from typing import Any, Self

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.cases import Evidence
from maintainer.clustering import one_thread
from maintainer.config import ScanSettings
from maintainer.evaluation import Design, Scores, Split
from maintainer.evaluation.folds import Test
from maintainer.policy.artificial import StayingArtificial
from maintainer.policy.floors import Floors
from maintainer.policy.guards import Judge
from maintainer.policy.lineup import WHOLE
from maintainer.policy.pooling import Answered, Pool
from maintainer.policy.training_set import Answers, Candidate, Results, TrainingSet
from maintainer.reasoning.adapting import Adapter
from maintainer.workers import spread

Progress = Callable[[int, int], None]


class Validation:
    """Labelled evidence and its folds. The split None stands for all the cases."""

    def __init__(self, evidence: Evidence, settings: ScanSettings, *, keeps_pivots: bool) -> None:
        cases = evidence.cases
        self.evidence, self.settings, self.keeps_pivots = evidence, settings, keeps_pivots
        self.design = Design.draw(cases, settings)
        self.floors = Floors.of(evidence, settings.guards, self.design.measurable)
        self.judge = Judge.of(settings.guards, cases.classes, settings.solution)
        self.artificial: StayingArtificial | None = None
        self._training_sets: dict[Split | None, TrainingSet] = {}

    def beside(self, artificial: StayingArtificial | None) -> Self:
        """Return the same folds, in whose every test these artificial cases answer too."""
        widened = copy(self)
        widened.artificial = artificial
        return widened

    @property
    def is_measurable(self) -> bool:
        """With one answer every base is right, and with no class measurable none is known to be."""
        has_choice = len(self.evidence.cases.classes) > 1 or self.settings.solution is not None
        has_cases = self.design.measurable.any() and self.evidence.counted.any()
        return bool(has_choice and has_cases and not self.lacks_targets)

    @property
    def lacks_targets(self) -> bool:
        """Tell whether too few numeric solutions turned out well for a loss among them to show."""
        if not self.settings.solution:
            return False
        is_target = Adapter.fit(self.evidence.cases, self.settings.solution).is_donor
        return len(np.unique(self.design.groups[is_target])) < self.settings.guards.measurable_size

    def training_set(self, split: Split | None) -> TrainingSet:
        if split not in self._training_sets:
            size = len(self.evidence.cases)
            held_out = self.design.held_out(split) if split else np.zeros(size, bool)
            self._training_sets[split] = TrainingSet(
                self.evidence,
                held_out,
                self.settings,
                self.floors,
                keeps_pivots=self.keeps_pivots,
                asked=self.design.asked(split) if split else None,
                artificial=self.artificial,
            )
        return self._training_sets[split]

    def run(
        self, work: Iterable[tuple[Split, Sequence[Candidate]]], progress: Progress | None = None
    ) -> None:
        """Fit and test candidates ahead of their use, a split to a thread or a worker."""
        jobs: dict[Split, dict[Candidate, None]] = {}
        for split, candidates in work:
            jobs.setdefault(split, {WHOLE: None}).update(dict.fromkeys(candidates))
        ordered = [
            (split, list(jobs[split])) for split in sorted(jobs, key=lambda s: len(s.without))
        ]
        finished = count(1)

        def done() -> None:
            if progress:
                progress(next(finished), len(jobs))

        with one_thread():
            results = spread(_run, self, ordered, done)
        for (split, _), result in zip(ordered, results, strict=True):
            self.training_set(split).adopt(result)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_training_sets": {}}  # a copy or a worker makes its own

    def compare(
        self, tests: Sequence[Test], candidates: Sequence[Candidate], *, rescaled: bool = False
    ) -> tuple[Scores, Floats]:
        """Score the same candidates on every test, and return their shares kept."""
        answers = [
            [
                self.training_set(split).answers(candidate, rescaled=rescaled)
                for candidate in candidates
            ]
            for split, _ in tests
        ]
        return self.pool(tests, answers)

    def pool(
        self, tests: Sequence[Test], answers: Sequence[Sequence[Answers]], only: Mask | None = None
    ) -> tuple[Scores, Floats]:
        """Score each test's answers, and return the candidates' shares kept."""
        answered = []
        for test, own in zip(tests, answers, strict=True):
            training = self.training_set(test[0])
            answered.append(Answered(test, training.asked, [training.answers(WHOLE), *own]))
        pool = Pool(answered, self.evidence.cases.labels, self.design, self.settings.solution)
        return pool.scores(only), pool.shares()


def _run(validation: Validation, job: tuple[Split, list[Candidate]]) -> Results:
    return validation.training_set(job[0]).run(job[1])
