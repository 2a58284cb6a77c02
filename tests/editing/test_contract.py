"""What every shipped policy must do, on mixed and incomplete data and for any k."""

import numpy as np
import pytest
from small_bases import hood_of, mixed, on_a_line

from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.policy.catalogue import load_catalogue
from maintainer.policy.floors import Floors
from maintainer.policy.ordering import RemovalOrder
from maintainer.policy.training_set import Candidate, TrainingSet

POLICIES = [
    policy.model_copy(update={"steps": recipe})
    for policy in load_catalogue().values()
    for recipe in policy.recipes()
    if recipe
]
pytestmark = pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: policy.name)


def run(policy, cases, must_keep=None, floor=0, **settings):
    negative = np.full((len(cases), 1), -1)
    hood, order = hood_of(cases, negative, **settings), RemovalOrder.start(len(cases))
    must_keep = np.zeros(len(cases), bool) if must_keep is None else must_keep
    for step in policy.steps:
        order = order.then(step, hood, must_keep, np.full(len(cases.classes), floor))
    return order


@pytest.mark.parametrize("k", [1, 4])
def test_it_removes_each_case_once_with_a_reason_and_spares_what_must_stay(policy, k):
    cases, must_keep = mixed(200, gap=1), np.arange(200) % 7 == 0

    order = run(policy, cases, must_keep, reasoner={"k": k})

    removed = order.removed(len(order.rows))
    assert len(set(removed.tolist())) == len(removed) > 0
    assert not must_keep[removed].any()
    assert all(reason and "{" not in reason for reason in order.reasons(removed))


def test_no_cut_takes_a_class_below_its_floor(policy):
    cases = mixed(120, gap=0.3)

    order = run(policy, cases, floor=25)

    assert cases.class_sizes(order.kept(len(order.rows))).min() >= 25


def test_it_repeats_itself(policy):
    first, second = (run(policy, mixed(150, seed=3)) for _ in range(2))

    assert first.rows.tolist() == second.rows.tolist()


@pytest.mark.parametrize(
    "cases",
    [on_a_line("a"), on_a_line("ab"), on_a_line("aaaaab", [37] * 6), on_a_line("ab", [np.nan] * 2)],
    ids=["one case", "two cases", "one value", "no value"],
)
def test_it_runs_on_a_degenerate_base(policy, cases):
    order = run(policy, cases, floor=1)

    assert cases.class_sizes(order.kept(len(order.rows))).all()


def test_every_diagnosis_survives(policy):
    cases = on_a_line("f" * 16 + "mmr", [*np.arange(16) / 2 + 0.1, 2.5, 5.5, 50])
    evidence, settings = Evidence.fresh(cases), ScanSettings()
    floors = Floors.of(evidence, settings.guards, np.array([True, False, False]))
    training = TrainingSet(evidence, np.zeros(19, bool), settings, floors, keeps_pivots=False)

    kept = training.kept(Candidate(policy.name, policy.steps, share=0.01))

    assert kept[16:].all()
    assert kept[:16].sum() >= 3
