"""A discrete Bayesian network, and learning one from cases."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases
from maintainer.compiled import kernel
from maintainer.errors import LimitError
from maintainer.similarity.terms import levels_of

MOST_STATES = 100  # a feature with more is left out, and compared by equality
MOST_STATES_IN_ALL = 3000
ROOT = -1


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    states: tuple[str, ...]
    parents: tuple[int, ...]  # places among the network's nodes
    table: Floats  # an axis for each parent, then one for the node's own states
    is_hidden: bool = False  # no feature: a query never gives its value


@dataclass(frozen=True, eq=False)
class Network:
    nodes: tuple[Node, ...]


def learn(cases: Cases) -> Network:
    """Learn the forest over the categories that has the best BIC (after Chow and Liu, 1968).

    A pair of features is counted wherever both are known, and each count starts at 1.
    """
    found = list(_variables(cases))
    if not found:
        return Network(())
    names, states, levels = zip(*found, strict=True)
    sizes = np.array([len(own) for own in states])
    if sizes.sum() > MOST_STATES_IN_ALL:
        raise LimitError(
            f"A network is learned on at most {MOST_STATES_IN_ALL:,} categories in all,"
            f" not {sizes.sum():,}. Ignore some columns, or choose another measure."
        )
    starts = np.cumsum(sizes) - sizes
    counts = _pair_counts(np.array(levels), starts, sizes.sum())
    spans = list(map(slice, starts, starts + sizes, strict=True))
    nodes = []
    for i, parent in enumerate(_forest(_gains(counts, starts, sizes)).tolist()):
        seen = counts.diagonal()[spans[i]] if parent == ROOT else counts[spans[parent], spans[i]]
        table = (seen + 1) / (seen + 1).sum(axis=-1, keepdims=True)
        nodes.append(Node(names[i], states[i], () if parent == ROOT else (parent,), table))
    return Network(tuple(nodes))


def _variables(cases: Cases) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
    """Yield each usable feature's name, the categories that it holds, and each case's, or -1."""
    for feature, cells in zip(cases.features, cases.values.T, strict=True):
        if feature.categories and not feature.is_text:
            count = len(feature.categories)
            codes = levels_of(cells, count)
            seen = np.flatnonzero(np.bincount(codes, minlength=count)[:count])
            if 2 <= len(seen) <= MOST_STATES:
                places = np.full(count + 1, -1, np.int8)
                places[seen] = np.arange(len(seen))
                yield feature.name, tuple(feature.categories[c] for c in seen), places[codes]


@kernel
def _pair_counts(levels: Ints, starts: Ints, total: int) -> Floats:
    """Count the cases that hold each two states. `levels` is features by cases."""
    counts = np.zeros((total, total))
    for i in range(len(levels)):
        for j in range(i + 1):
            for case in range(levels.shape[1]):
                if levels[i, case] >= 0 and levels[j, case] >= 0:
                    counts[starts[i] + levels[i, case], starts[j] + levels[j, case]] += 1
    return np.maximum(counts, counts.T)


def _gains(counts: Floats, starts: Ints, sizes: Ints) -> Floats:
    """Return what a link between each two features adds to the BIC."""

    def by_feature(table: Floats) -> Floats:
        return np.add.reduceat(table, starts, axis=0)

    def n_log_n(table: Floats) -> Floats:
        return table * np.log(np.maximum(table, 1))

    margins = by_feature(counts).T  # states by the features that are known with them
    both, alone = by_feature(margins), by_feature(n_log_n(margins))
    fit = by_feature(by_feature(n_log_n(counts)).T) - alone - alone.T + n_log_n(both)
    cost = np.outer(sizes - 1, sizes - 1) * np.log(np.maximum(both, 1)) / 2
    return np.asarray((fit - cost).round(6))  # so that equal gains tie, and go by name


def _forest(gains: Floats) -> Ints:
    """Return each feature's parent, by Prim's algorithm. Only a gain above 0 makes a link."""
    parents, best = np.full(len(gains), ROOT), np.zeros(len(gains))
    waiting = np.ones(len(gains), bool)
    for _ in range(len(gains)):
        joined = np.where(waiting, best, -1).argmax()
        waiting[joined] = False
        better = waiting & (gains[joined] > best)
        parents[better], best[better] = joined, gains[joined, better]
    return parents
