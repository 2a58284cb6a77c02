"""Learning a rule set: a tree for each holdout from 60/40 to 90/10, and the best one kept."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import config_context

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.clustering import cluster
from maintainer.clustering.space import HALF_A_MISMATCH
from maintainer.config import Clustering
from maintainer.config.rules import RuleSettings
from maintainer.errors import InputError
from maintainer.rules.answering import clusters_of
from maintainer.rules.encoding import TreeInput
from maintainer.rules.growing import DecisionTree
from maintainer.rules.values import Axis, Fork, Rule, RuleSet

TRAINING_SHARES = (0.9, 0.8, 0.7, 0.6)  # a tie goes to the tree that saw the most cases
_NO_LABELS = "Rules need at least one labelled case to learn from."


@dataclass(frozen=True, eq=False)
class Learner:
    """Prepared once for some cases, it learns from any subset of them. It can be pickled.

    The clusters and the shuffle come from all its cases; the trees from the subset alone.
    """

    columns: TreeInput
    settings: RuleSettings
    seed: int
    groups: Ints
    strata: Ints  # for each case, the class of its group's first case
    order: Ints  # the labelled rows by stratum, with each group together and the groups shuffled
    axes: tuple[Axis, ...]
    members: Ints

    @classmethod
    def prepare(
        cls,
        cases: Cases,
        settings: RuleSettings,
        seed: int = 0,
        clustering: Clustering | None = None,
    ) -> Learner:
        labelled = np.flatnonzero(cases.labels != UNLABELLED)
        if not len(labelled):
            raise InputError(_NO_LABELS)
        groups = cases.groups
        strata = cases.labels[np.unique(groups, return_index=True)[1]][groups]
        shuffled = np.random.default_rng(seed).random(len(cases))[groups]
        order = labelled[np.lexsort((shuffled[labelled], strata[labelled]))]
        axes: tuple[Axis, ...] = ()
        if settings.per_cluster:
            axes = _axes(cases.take(labelled), clustering or Clustering(), seed)
        members = clusters_of(axes, cases)
        return cls(TreeInput.of(cases), settings, seed, groups, strata, order, axes, members)

    def learn(self, among: Mask | None = None) -> RuleSet:
        """Learn from the labelled cases in a mask. A cluster with none of them is left out."""
        rows = self.order if among is None else self.order[among[self.order]]
        if not len(rows):
            raise InputError(_NO_LABELS)
        forks: list[Fork] = []
        rules: list[Rule] = []
        clusters = np.flatnonzero(np.bincount(self.members[rows]))
        for place, member in enumerate(clusters):
            tree = self._best_tree(rows[self.members[rows] == member])
            more_forks, more_rules = tree.read(self.columns, place, len(forks) + 1)
            forks += more_forks
            rules += more_rules
        axes = tuple(
            axis.model_copy(update={"centres": tuple(axis.centres[c] for c in clusters)})
            for axis in self.axes
        )
        return RuleSet(forks=tuple(forks), rules=tuple(rules), axes=axes)

    def holdouts(self, rows: Ints) -> list[Mask]:
        """Mark the training side of each holdout, for rows that stand as in `order`."""
        strata, groups = self.strata[rows], self.groups[rows]
        start, end = np.searchsorted(strata, strata), np.searchsorted(strata, strata, "right")
        leaders = np.maximum.accumulate(np.arange(len(rows)) * (np.diff(groups, prepend=-1) != 0))
        progress: Floats = (leaders - start) / (end - start)
        return [progress < share for share in TRAINING_SHARES]

    def _best_tree(self, rows: Ints) -> DecisionTree:
        # It breaks ties between columns. RandomState(seed) takes as long to seed as a tree to grow.
        generator = np.random.RandomState(np.random.PCG64(self.seed))
        grow = partial(
            DecisionTree.grow, self.columns, rows, settings=self.settings, generator=generator
        )
        with config_context(skip_parameter_validation=True, assume_finite=True):
            return max(map(grow, self.holdouts(rows)), key=lambda tree: tree.accuracy)


def learn(
    cases: Cases, settings: RuleSettings, seed: int = 0, clustering: Clustering | None = None
) -> RuleSet:
    """Learn rules from the labelled cases. `clustering` matters only with `per_cluster`."""
    return Learner.prepare(cases, settings, seed, clustering).learn()


def _axes(cases: Cases, settings: Clustering, seed: int) -> tuple[Axis, ...]:
    """Cluster the cases, and give the centres in the columns' own units."""
    found = cluster(cases, settings, seed)
    space, members = found.space, found.members
    groups = (cases.values[members == member] for member in range(members.max() + 1))
    centres = np.array([space.points(values).mean(axis=0) for values in groups]).T
    axes = [
        Axis(column=cases.features[place].name, weight=1 / span, centres=tuple(at * span + low))
        for place, low, span, at in zip(space.numeric, space.low, space.span, centres, strict=False)
    ]
    one_hot = centres[len(axes) :] / HALF_A_MISMATCH
    for place, code, at in zip(space.nominal, space.codes, one_hot, strict=False):
        column, names = cases.features[place].name, cases.features[place].categories or ()
        axes.append(
            Axis(column=column, category=names[code], weight=HALF_A_MISMATCH, centres=tuple(at))
        )
    return tuple(axes)
