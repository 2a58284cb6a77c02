"""Each step against a plain reading of its definition, on a full distance matrix."""

from collections import Counter

import numpy as np
import pytest
from small_bases import hood_of, mixed, proposed

from maintainer import editing
from maintainer.competence import REACH_BOUND


class Naive:
    def __init__(self, cases):
        self.hood, self.labels, self.all = hood_of(cases), cases.labels, set(range(len(cases)))
        rows, distances = self.hood.solver.index.nearest(cases.values, len(cases))
        self.distance = np.take_along_axis(distances, np.argsort(rows), axis=1)

    def near(self, case, kept):
        return sorted(kept - {case}, key=lambda other: (self.distance[case, other], other))

    def right(self, case, kept, k):
        votes = Counter(self.labels[self.near(case, kept)[:k]].tolist()).most_common(1)
        return bool(votes) and votes[0][0] == self.labels[case]

    def enemy(self, case, kept):
        rivals = (c for c in self.near(case, kept) if self.labels[c] != self.labels[case])
        return next(rivals, None)

    def to_enemy(self, case, kept):
        enemy = self.enemy(case, kept)
        return np.inf if enemy is None else self.distance[case, enemy]

    def reach(self, case, kept):
        radius = self.to_enemy(case, kept)
        return {case} | {c for c in kept if self.distance[case, c] < radius}

    def model(self, kept):
        reach = {q: self.reach(q, kept) for q in kept}
        return reach, {c: {q for q in kept if c in reach[q]} for c in kept}

    def condense(self, turns, k):
        store = set({self.labels[case]: case for case in reversed(turns)}.values())
        size = 0
        while size < (size := len(store)):
            for case in turns:
                if case not in store and not self.right(case, store, k):
                    store.add(case)
        return store

    def kept_by(self, step, **parameters):
        return self.all - set(proposed(step, self.hood, **parameters))


@pytest.fixture(params=range(8), scope="module")
def naive(request):
    return Naive(mixed(REACH_BOUND, seed=request.param, gap=1.2, messy=request.param % 2))


@pytest.mark.parametrize("k", [1, 2, 3])
def test_enn(naive, k):
    expected = {case for case in naive.all if naive.right(case, naive.all, k)}

    assert naive.kept_by(editing.enn, k=k, repeat=False) == expected


@pytest.mark.parametrize("k", [1, 3])
def test_cnn(naive, k):
    turns = naive.hood.shuffled(np.ones(len(naive.all), bool)).tolist()

    assert naive.kept_by(editing.cnn, k=k) == naive.condense(turns, k)


def test_rc_cnn(naive):
    reach, coverage = naive.model(naive.all)
    credit = {c: round(sum(1 / len(reach[q]) for q in coverage[c]), 9) for c in naive.all}
    turns = sorted(naive.all, key=lambda case: (-credit[case], case))

    assert naive.kept_by(editing.rc_cnn, k=1) == naive.condense(turns, 1)


def test_greedy_coverage(naive):
    (_, coverage), store, left = naive.model(naive.all), set(), set(naive.all)
    while left:
        best = min(naive.all, key=lambda case: (-len(coverage[case] & left), case))
        store.add(best)
        left -= coverage[best]

    assert naive.kept_by(editing.greedy_coverage) == store


def test_icf(naive):
    kept, size = set(naive.all), 0
    while size != (size := len(kept)):
        reach, coverage = naive.model(kept)
        kept = {case for case in kept if len(reach[case]) <= len(coverage[case])}

    assert naive.kept_by(editing.icf) == kept


def test_lssm(naive):
    _, coverage = naive.model(naive.all)
    harms = Counter(naive.enemy(case, naive.all) for case in naive.all)

    assert naive.kept_by(editing.lssm) == {c for c in naive.all if len(coverage[c]) >= harms[c]}


@pytest.mark.parametrize(("step", "by"), [(editing.lsbo, 0), (editing.crr, 1)])
def test_lsbo_and_crr(naive, step, by):
    model, store = naive.model(naive.all), set()
    for case in sorted(naive.all, key=lambda case: (len(model[by][case]), case)):
        if not model[0][case] & store:
            store.add(case)

    assert naive.kept_by(step) == store


def test_footprint(naive):
    (reach, coverage), kept = naive.model(naive.all), set(naive.all)

    def category(case):
        others = reach[case] - {case}
        tests = [
            any(coverage[other] > coverage[case] for other in others),
            any(coverage[other] == coverage[case] for other in others),
            bool(others),
            True,
        ]
        return tests.index(True)

    for case in sorted(naive.all, key=lambda case: (category(case), len(coverage[case]), case)):
        if all(reach[solved] & (kept - {case}) for solved in coverage[case]):
            kept.remove(case)

    assert naive.kept_by(editing.footprint, utility=False) == kept


@pytest.mark.parametrize("k", [1, 3])
def test_bbnr(naive, k):
    kept = set(naive.all)
    blame = Counter(
        other
        for case in kept
        if not naive.right(case, kept, k)
        for other in naive.near(case, kept)[:k]
        if naive.labels[other] != naive.labels[case]
    )
    for case in sorted(blame, key=lambda case: (-blame[case], case)):
        if all(naive.right(q, kept - {case}, k) for q in naive.all if naive.right(q, kept, k)):
            kept.remove(case)

    assert naive.kept_by(editing.bbnr, k=k) == kept


@pytest.mark.parametrize("k", [1, 3])
def test_drop3(naive, k):
    kept = set(naive.all)
    for case in sorted(naive.all, key=lambda case: (-naive.to_enemy(case, naive.all), case)):
        solved = [sum(naive.right(q, s, k) for q in naive.all) for s in (kept, kept - {case})]
        if solved[1] >= solved[0]:
            kept.remove(case)

    assert naive.kept_by(editing.drop3, k=k) == kept


def test_cnn_stays_consistent_where_neighbour_lists_run_out():
    cases = mixed(3_000, gap=3, messy=False)
    hood, kept = hood_of(cases), np.ones(3_000, bool)

    kept[proposed(editing.cnn, hood, k=1)] = False

    assert kept.sum() < 150
    assert hood.solver.pose(cases).solved(kept).all()
