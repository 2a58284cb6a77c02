"""Which cases are held out together, and when."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases
from maintainer.config import ScanSettings
from maintainer.evaluation.recurrence import Recurrence

HOLDOUT_ABOVE = 50_000  # a larger base needs only one holdout...
LEAST_HOLDOUT_GROUPS = 10_000  # ...unless it is nearly all twins
REPEATS_UNTIL = 2_000  # a small base repeats its folds until about this many answers are given
MOST_REPEATS = 4
TOGETHER = "A subject's cases, and cases with identical features, are held out together."


class Split(NamedTuple):
    """A training set: all but some folds of one partition."""

    repeat: int
    without: tuple[int, ...]


Test = tuple[Split, int]  # a training set, and the fold that it answers


@dataclass(frozen=True, eq=False)
class Design:
    """Nested folds. Inner tests choose a candidate; outer tests measure that choosing.

    The training set without folds i and j serves as an inner one for both, and the outer sets
    serve as the inner ones of the final choice, so five folds cost 15 runs and not 30.
    """

    groups: Ints
    partitions: Ints  # repeats by cases: each case's fold
    folds: int
    is_holdout: bool
    measurable: Mask  # by class
    recurrence: Recurrence | None

    @classmethod
    def draw(cls, cases: Cases, settings: ScanSettings) -> Design:
        groups, folds = cases.groups, settings.evaluation.folds
        count = int(groups.max(initial=-1)) + 1
        is_holdout = len(cases) > HOLDOUT_ABOVE and count >= LEAST_HOLDOUT_GROUPS
        usual = int(np.clip(round(REPEATS_UNTIL / max(count, 1)), 1, MOST_REPEATS))
        repeats = 1 if is_holdout else settings.evaluation.repeats or usual
        generator, strata = np.random.default_rng(settings.seed), _strata(cases, groups, count)
        partitions = np.array([_deal(strata, folds, generator)[groups] for _ in range(repeats)])
        tested = [partitions[0] == fold for fold in (0, 1)] if is_holdout else [groups >= 0]
        sizes = np.min([_groups_per_class(cases, groups, rows) for rows in tested], axis=0)
        measurable = (sizes >= settings.guards.measurable_size) & (count >= 2 * folds)
        recurrence = Recurrence.of(cases, settings.seed)
        return cls(groups, partitions, folds, is_holdout, measurable, recurrence)

    def outer_tests(self) -> list[Test]:
        folds = range(1 if self.is_holdout else self.folds)
        return [(Split(r, (fold,)), fold) for r in range(len(self.partitions)) for fold in folds]

    def inner_tests(self, outer: Split | None) -> list[Test]:
        """Return the tests that choose for an outer training set or, given None, for all cases."""
        if self.is_holdout:
            return [(Split(0, (0, 1)), 1)]
        if outer is None:
            return self.outer_tests()
        [aside] = outer.without
        pairs = (pair for pair in combinations(range(self.folds), 2) if aside in pair)
        return [(Split(outer.repeat, pair), sum(pair) - aside) for pair in pairs]

    def held_out(self, split: Split) -> Mask:
        """Return the cases that a training set lacks: its folds, and some that recur."""
        return np.isin(self.partitions[split.repeat], split.without) | self.asked(split)

    def asked(self, split: Split) -> Mask:
        """Return the cases that a training set's tests ask. A holdout's inner set serves one."""
        tests = [(split, fold) for fold in split.without[-1 if self.is_holdout else 0 :]]
        return np.asarray(np.any([self.new(t) | self.recurring(t) for t in tests], axis=0))

    def new(self, test: Test) -> Mask:
        """Return the fold that a test asks: problems that its training set has never met."""
        return np.asarray(self.partitions[test[0].repeat] == test[1])

    def recurring(self, test: Test) -> Mask:
        """Return the recurring cases that a test asks: those of its training set's next fold."""
        (repeat, without), fold = test
        if self.recurrence is None:
            return np.zeros(len(self.groups), bool)
        later = np.roll(np.arange(self.folds), -fold).tolist()
        next_fold = next(other for other in later if other not in without)
        return np.asarray(self.recurrence.recurs & (self.partitions[repeat] == next_fold))

    def describe(self) -> str:
        if self.is_holdout:
            return (
                f"One case in {self.folds} was set aside untouched and gives the headline. As many"
                f" again chose the policy and the size. {TOGETHER}"
            )
        repeats = len(self.partitions)
        again = f", with {repeats} different splits" if repeats > 1 else ""
        return (
            f"The cases were split into {self.folds} parts, and each part was answered by a base"
            f" that was chosen and reduced without seeing it{again}. {TOGETHER}"
        )


def _groups_per_class(cases: Cases, groups: Ints, rows: Mask) -> Ints:
    classes = len(cases.classes)
    return np.bincount(np.unique((groups * classes + cases.labels)[rows]) % classes, None, classes)


def _strata(cases: Cases, groups: Ints, count: int) -> Ints:
    """Give each group its rarest class, so that rare classes are spread over all folds."""
    rarity = np.argsort(np.argsort(cases.class_sizes(cases.distinct), kind="stable"))
    strata = np.full(count, len(rarity))
    np.minimum.at(strata, groups, rarity[cases.labels])
    return strata


def _deal(strata: Ints, folds: int, generator: np.random.Generator) -> Ints:
    dealt = np.empty(len(strata), np.int8)
    dealt[np.lexsort((generator.random(len(strata)), strata))] = np.arange(len(strata)) % folds
    return dealt
