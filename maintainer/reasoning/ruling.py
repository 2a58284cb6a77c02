"""Rules as a reasoner. It loads scikit-learn, so only a base that asks for rules imports it."""

from dataclasses import dataclass, replace

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, UNLABELLED, Cases
from maintainer.config import ScanSettings
from maintainer.lazy import lazy
from maintainer.rules import Learner, RuleSet, answer, covering


@dataclass(frozen=True, eq=False)
class Ruler:
    """The rules that were given or, without those, the ones that the teaching cases yield."""

    cases: Cases
    learner: Learner
    teachers: Mask
    given: RuleSet | None = None

    @classmethod
    def fit(cls, cases: Cases, settings: ScanSettings) -> "Ruler":
        learner = Learner.prepare(cases, settings.rules, settings.seed, settings.clustering)
        return cls(cases, learner, cases.labels != UNLABELLED)

    def taught_by(self, among: Mask) -> "Ruler":
        return replace(self, teachers=among & (self.cases.labels != UNLABELLED))

    @lazy
    def rules(self) -> RuleSet:
        return self.given or self.learner.learn(self.teachers)

    def conclude(self, queries: Floats) -> tuple[Ints, Ints]:
        """Return each query's class and the number of its rule, which is 0 without any rules."""
        if not (self.given or self.teachers.any()):
            return np.full(len(queries), UNLABELLED), np.zeros(len(queries), np.int64)
        posed = Cases(
            np.zeros(len(queries), np.int64),
            self.cases.features,
            queries,
            self.cases.classes,
            np.full(len(queries), UNLABELLED),
            np.full(len(queries), NO_SUBJECT),
        )
        return answer(self.rules, posed).clip(UNLABELLED), covering(self.rules, posed)

    def support(self, numbers: Ints) -> Floats:
        """Return each class's share of the teaching cases that these rules cover."""
        return self._shares[numbers] if numbers.any() else np.zeros((len(numbers), self._classes))

    @property
    def _classes(self) -> int:
        return len(self.cases.classes)

    @lazy
    def _shares(self) -> Floats:
        teachers = self.cases.take(self.teachers)
        counts = np.zeros((len(self.rules.rules) + 1, self._classes))
        np.add.at(counts, (covering(self.rules, teachers), teachers.labels), 1)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(1))
