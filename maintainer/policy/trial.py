"""Nested evaluation: every training set's attempt, and the tests that pool them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.cases import Evidence
from maintainer.clustering import one_thread
from maintainer.config import ScanSettings
from maintainer.evaluation import Design, Scores, Split
from maintainer.evaluation.folds import Test
from maintainer.policy.attempt import Answers, Attempt, Candidate, Results
from maintainer.policy.field import WHOLE
from maintainer.policy.floors import Floors
from maintainer.policy.guards import Judge
from maintainer.policy.tally import Paper, tally
from maintainer.reasoning.adapting import Adapter
from maintainer.workers import spread

Progress = Callable[[int, int], None]


class Trial:
    """Labelled evidence and its folds. The split None stands for all the cases."""

    def __init__(self, evidence: Evidence, settings: ScanSettings, *, keeps_pivots: bool) -> None:
        cases = evidence.cases
        self.evidence, self.settings, self.keeps_pivots = evidence, settings, keeps_pivots
        self.design = Design.draw(cases, settings)
        self.floors = Floors.of(evidence, settings.guards, self.design.measurable)
        self.judge = Judge.of(settings.guards, cases.classes, settings.solution)
        self._attempts: dict[Split | None, Attempt] = {}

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

    def attempt(self, split: Split | None) -> Attempt:
        if split not in self._attempts:
            size = len(self.evidence.cases)
            held_out = self.design.held_out(split) if split else np.zeros(size, bool)
            self._attempts[split] = Attempt(
                self.evidence,
                held_out,
                self.settings,
                self.floors,
                keeps_pivots=self.keeps_pivots,
                tested=self.design.tested(split) if split else None,
            )
        return self._attempts[split]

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
            results = spread(_rehearse, self, ordered, done)
        for (split, _), result in zip(ordered, results, strict=True):
            self.attempt(split).adopt(result)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_attempts": {}}  # a worker makes its own

    def compare(
        self, tests: Sequence[Test], candidates: Sequence[Candidate], *, rescaled: bool = False
    ) -> tuple[Scores, Floats]:
        """Score the same candidates on every test, and return their shares kept."""
        answers = [
            [self.attempt(split).answers(candidate, rescaled=rescaled) for candidate in candidates]
            for split, _ in tests
        ]
        return self.pool(tests, answers)

    def pool(
        self, tests: Sequence[Test], answers: Sequence[Sequence[Answers]], only: Mask | None = None
    ) -> tuple[Scores, Floats]:
        papers = [self._paper(*test) for test in tests]
        labels, solution = self.evidence.cases.labels, self.settings.solution
        return tally(papers, answers, labels, self.design, only, solution)

    def _paper(self, split: Split, fold: int) -> Paper:
        attempt = self.attempt(split)
        counted = self.design.partitions[split.repeat, attempt.held_rows] == fold
        return Paper(attempt.held_rows[counted], counted, attempt.answers(WHOLE))


def _rehearse(trial: Trial, job: tuple[Split, list[Candidate]]) -> Results:
    return trial.attempt(job[0]).rehearse(job[1])
