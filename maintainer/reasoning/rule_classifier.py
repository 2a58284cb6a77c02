"""Rules as a reasoner. It loads scikit-learn, so only a base that asks for rules imports it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, UNLABELLED, Cases
from maintainer.config import ScanSettings
from maintainer.rules import Learner, RuleSet, answer, covering
from maintainer.rules.answering import column_of
from maintainer.rules.values import parts


@dataclass(frozen=True, eq=False)
class RuleClassifier:
    """The rules that were given or, without those, the ones that the training cases yield."""

    cases: Cases
    learner: Learner
    training: Mask
    given: RuleSet | None = None

    @classmethod
    def fit(cls, cases: Cases, settings: ScanSettings) -> RuleClassifier:
        learner = Learner.prepare(cases, settings.rules, settings.seed, settings.clustering)
        return cls(cases, learner, cases.labels != UNLABELLED)

    def trained_on(self, among: Mask) -> RuleClassifier:
        return replace(self, training=among & (self.cases.labels != UNLABELLED))

    @cached_property
    def rules(self) -> RuleSet:
        return self.given or self.learner.learn(self.training)

    def conclude(self, queries: Floats) -> tuple[Ints, Ints]:
        """Return each query's class and the number of its rule, which is 0 without any rules."""
        if not (self.given or self.training.any()):
            return np.full(len(queries), UNLABELLED), np.zeros(len(queries), np.int64)
        unsolved = Cases(
            np.zeros(len(queries), np.int64),
            self.cases.features,
            queries,
            self.cases.classes,
            np.full(len(queries), UNLABELLED),
            np.full(len(queries), NO_SUBJECT),
        )
        return answer(self.rules, unsolved).clip(UNLABELLED), covering(self.rules, unsolved)

    def tested_by(self, number: int) -> list[int]:
        """Return the features that one rule tests, from its root down."""
        forks = (self.rules.forks[parts(name)[1] - 1] for name in self.rules.rule(number).sub_rules)
        tested = dict.fromkeys(
            column_of(self.cases, fork.question.column)[0].name for fork in forks
        )
        names = [feature.name for feature in self.cases.features]
        return [names.index(name) for name in tested]

    def support(self, numbers: Ints) -> Floats:
        """Return each class's share of the training cases that these rules cover."""
        return self._shares[numbers] if numbers.any() else np.zeros((len(numbers), self._classes))

    @property
    def _classes(self) -> int:
        return len(self.cases.classes)

    @cached_property
    def _shares(self) -> Floats:
        training = self.cases.take(self.training)
        counts = np.zeros((len(self.rules.rules) + 1, self._classes))
        np.add.at(counts, (covering(self.rules, training), training.labels), 1)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(1))
