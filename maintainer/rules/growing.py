"""One decision tree: grown by scikit-learn, pruned by its errors, and read out as rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from maintainer.arrays import Floats, Ints, Mask
from maintainer.config.rules import RuleSettings
from maintainer.rules.encoding import TreeInput
from maintainer.rules.values import OTHER, Fork, Rule

NO_CHILD = -1


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """A pruned tree with the cases that grew it."""

    nodes: Any  # scikit-learn's arrays
    splits: list[bool]  # which nodes still split after pruning
    conclusions: Ints  # each node's class; below a pruned node, that node's
    rows: Ints
    table: Floats
    accuracy: float  # on the cases set aside. It picks a tree, so it flatters the one picked

    @classmethod
    def grow(
        cls,
        columns: TreeInput,
        rows: Ints,
        training: Mask,
        settings: RuleSettings,
        generator: np.random.RandomState,
    ) -> DecisionTree:
        """Grow a tree on the `training` ones of `rows`, and score it on the rest."""
        table, labels = columns.table(rows, training), columns.cases.labels[rows]
        model = DecisionTreeClassifier(
            max_depth=settings.depth, min_samples_leaf=settings.min_cases, random_state=generator
        )
        taught = table[training]
        nodes = model.fit(taught, labels[training], check_input=False).tree_
        splits, winners = _pruned(nodes, settings.min_gain)
        conclusions = model.classes_[winners]
        right = conclusions[nodes.apply(table[~training])] == labels[~training]
        accuracy = np.count_nonzero(right) / max(len(right), 1)
        return cls(nodes, splits, conclusions, rows[training], taught, accuracy)

    def read(self, columns: TreeInput, cluster: int, first: int) -> tuple[list[Fork], list[Rule]]:
        """Return the forks, numbered from `first`, and the rules."""
        forks: list[Fork] = []
        rules: list[Rule] = []

        def visit(node: int, path: tuple[str, ...], here: Mask) -> None:
            if not self.splits[node]:
                conclusion = columns.cases.classes[self.conclusions[node]]
                rules.append(Rule(sub_rules=path, conclusion=conclusion, cluster=cluster))
                return
            column, number = self.nodes.feature[node], first + len(forks)
            low = self.table[:, column] <= self.nodes.threshold[node]
            question, low_side = columns.question(column, self.rows, low, here)
            forks.append(Fork(learned=question))
            for side in OTHER:
                is_low = side == low_side
                child = (self.nodes.children_left if is_low else self.nodes.children_right)[node]
                visit(child, (*path, f"{side}{number}"), here & (low == is_low))

        visit(0, (), np.ones(len(self.rows), bool))
        return forks, rules


def _pruned(nodes: Any, min_gain: float) -> tuple[list[bool], list[int]]:
    """Keep the splits that mend more errors than they cost. A child follows its parent."""
    counts = np.rint(nodes.value[:, 0] * nodes.n_node_samples[:, None])
    costs, winners = (counts.sum(axis=1) - counts.max(axis=1)).tolist(), counts.argmax(1).tolist()
    children = zip(nodes.children_left.tolist(), nodes.children_right.tolist(), strict=True)
    parents = [(node, *pair) for node, pair in enumerate(children) if pair[0] != NO_CHILD]
    price, splits = min_gain * costs[0], [False] * len(costs)
    for node, low, high in reversed(parents):
        if (cost := costs[low] + costs[high] + price) < costs[node]:
            splits[node], costs[node] = True, cost
    for node, low, high in parents:
        if not splits[node]:
            splits[low] = splits[high] = False
            winners[low] = winners[high] = winners[node]
    return splits, winners
