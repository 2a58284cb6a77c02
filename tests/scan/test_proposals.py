from dataclasses import replace

import numpy as np
import pytest
from small_bases import cases_of, committed, kept_by, mixed, on_a_line, propose, settings_of

from maintainer import scan
from maintainer.cases import UNLABELLED, Evidence, Uses
from maintainer.errors import RefusedError, SettingsError
from maintainer.policy.catalogue import load_catalogue
from maintainer.reasoning import Reasoner


@pytest.fixture(scope="module")
def evidence():
    return Evidence.fresh(mixed(450, seed=1))


@pytest.fixture(scope="module")
def proposal(evidence):
    return propose(evidence)


def test_auto_proposes_a_small_base_that_passes_and_keeps_its_pivots(evidence, proposal):
    findings = proposal.findings

    assert not findings.blocked
    assert all(guard.passed for guard in findings.guards)
    assert findings.after == kept_by(proposal, evidence).sum() < 200
    assert "pivot" not in proposal.changes.roles
    assert findings.policy != "random"
    assert {c.policy for c in findings.competitors} == set(load_catalogue()) - {"auto"}


def test_removals_come_most_doubtful_first_with_kept_stand_ins(evidence, proposal):
    changes, kept = proposal.changes, evidence.cases.numbers[kept_by(proposal, evidence)]

    assert (np.diff(changes.doubt) <= 0).all()
    assert np.isin(changes.stand_ins, kept).all()


def test_the_plan_ignores_the_labels_names_and_the_thread_count(evidence, proposal, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    renamed = replace(evidence.cases, classes=("z", "y", "x"))

    assert propose(renamed).changes.cases.tolist() == proposal.changes.cases.tolist()


def test_a_rescan_after_the_commit_changes_nothing(evidence, proposal):
    again = propose(committed(proposal, evidence))

    assert len(again.changes) == 0
    assert again.findings.headline == proposal.findings.headline


def test_the_never_pruned_base_is_restored_if_nothing_smaller_passes(evidence, proposal):
    strict = propose(committed(proposal, evidence), guards={"min_neighbours_kept": 1})

    assert strict.findings.policy == "never-pruned"
    assert strict.changes.restores.all()
    assert strict.findings.after == len(evidence.cases)


@pytest.mark.parametrize(("policy", "seed"), [("auto", 0), ("auto", 1), ("enn", 2), ("cnn", 3)])
def test_repeated_rows_hide_no_loss(policy, seed):
    once = mixed(150, seed, gap=1.5, messy=False)
    twice = replace(once.take(np.repeat(np.arange(150), 2)), numbers=np.arange(1, 301))

    single, double = (propose(cases, policy=policy).findings for cases in (once, twice))

    assert double.after == single.after < 150
    for figure in ("before", "after", "standard_error"):
        figures = [getattr(findings.headline.accuracy, figure) for findings in (single, double)]
        assert figures[0] == pytest.approx(figures[1])


def test_objectives_trade_size_for_accuracy(evidence, proposal):
    accurate = propose(evidence, objective="most-accurate").findings
    [foretold] = [a for a in proposal.findings.alternatives if a.objective == "most-accurate"]

    assert accurate.selection.accuracy.after >= proposal.findings.selection.accuracy.after
    assert (foretold.policy, foretold.comparison) == (accurate.policy, accurate.selection)


def test_a_budget_is_met_or_the_plan_is_blocked(evidence):
    met = propose(evidence, policy="margin", objective="budget:200").findings
    missed = propose(evidence, policy="margin", objective="budget:5").findings

    assert met.after <= 200
    assert not met.blocked
    assert missed.blocked


def test_protected_and_unlabelled_cases_stay(evidence):
    rows = np.arange(len(evidence.cases))
    labels = np.where(rows % 10 == 1, UNLABELLED, evidence.cases.labels)
    marked = replace(
        evidence, protected=rows % 10 == 0, cases=replace(evidence.cases, labels=labels)
    )

    proposal = propose(marked, policy="cnn")

    kept = kept_by(proposal, marked)
    assert kept[rows % 10 < 2].all()
    assert proposal.findings.after == kept.sum() < len(rows)


def test_a_cap_limits_every_plan_and_not_only_the_first(evidence):
    for _ in range(2):
        proposal = propose(evidence, policy="margin", guards={"max_removed_share": 0.2})

        assert 0 < proposal.findings.removals <= 0.2 * proposal.findings.before
        evidence = committed(proposal, evidence)


def test_the_floor_is_credited_with_the_rare_cases_that_it_saves():
    cases = on_a_line("f" * 40 + "mmr", [*np.arange(40) / 5, 2.5, 5.5, 50])

    findings = propose(cases, policy="enn").findings

    assert [(c.after, c.saved_by_floor, c.measurable) for c in findings.classes] == [
        (40, 0, True),
        (2, 2, False),
        (1, 1, False),
    ]
    assert list(findings.headline.recalls) == ["f"]


@pytest.mark.parametrize(
    "cases",
    [on_a_line("ffffffffmmr"), on_a_line("a" * 50), on_a_line("a" * 20 + "b" * 20, [1, 2] * 20)],
    ids=["small classes", "one class", "two values"],
)
def test_a_base_that_cannot_be_measured_stays_whole_and_says_why(cases):
    proposal = propose(cases, policy="random")

    assert len(proposal.changes) == 0
    assert proposal.findings.headline is None
    assert "stays whole" in proposal.findings.notes[0]


def test_range_holders_stay_where_a_tool_that_rescales_would_fail():
    rng = np.random.default_rng(0)
    values = np.c_[rng.random(400), rng.random(400) / 100]
    values[:10, 1] = 1  # only these make the second feature, which is noise, count for little
    labels = np.where(np.sin(40 * values[:, 0]) > 0, "a", "b")
    values[:10, 0], labels[:10] = 0.5 + np.arange(10) / 1000, ["a", "b"] * 5
    evidence = Evidence.fresh(cases_of(values, labels))

    proposal = propose(
        evidence,
        policy="renn",
        guards={
            "accuracy_loss": 5,
            "recall_loss": 9,
            "balanced_accuracy_loss": 5,
            "significant_recall_loss": 9,
        },
    )

    assert proposal.findings.range_holders > 0
    assert kept_by(proposal, evidence)[:10].any()
    assert proposal.findings.rescaled == proposal.findings.selection


def test_a_veto_keeps_the_case_measures_again_and_adds_no_removal(evidence, proposal):
    vetoed = proposal.changes.cases[:3]

    amended = scan.amend(evidence, settings_of(), proposal, vetoed)

    assert set(amended.changes.cases) <= set(proposal.changes.cases) - set(vetoed)
    assert (amended.findings.vetoed, amended.findings.blocked) == (3, False)
    assert amended.findings.headline != proposal.findings.headline


def test_a_veto_refuses_a_plan_that_was_measured_on_other_folds(evidence, proposal):
    settings = settings_of(evaluation={"folds": 4})

    with pytest.raises(RefusedError, match="Scan again"):
        scan.amend(evidence, settings, proposal, proposal.changes.cases[:1])


def test_a_veto_never_unblocks_a_plan(evidence):
    losses = ("accuracy", "balanced_accuracy", "significant_recall")
    guards = {"min_neighbours_kept": 0.6} | {f"{name}_loss": 5 for name in losses}
    blocked = propose(evidence, policy="random", guards=guards)
    settings = settings_of(guards=guards)

    amended = scan.amend(evidence, settings, blocked, blocked.changes.cases[1:]).findings

    assert all(guard.passed for guard in amended.guards)
    assert amended.blocked


def test_the_newest_cases_get_figures_of_their_own(evidence, proposal):
    arrived = np.where(np.arange(450) < 390, 1, 4)

    assert proposal.findings.newest is None
    assert propose(replace(evidence, arrived=arrived), policy="enn").findings.newest.cases == 60


def test_a_kept_set_fails_on_newer_cases_from_a_region_that_it_gave_up():
    older = [*range(20), *range(30, 50), *range(60, 80)]
    cases = on_a_line("a" * 20 + "b" * 20 + "a" * 32, older + [70.5 + i / 9 for i in range(12)])
    evidence, rows = Evidence.fresh(cases), np.arange(72)

    def passes(kept):
        return scan.score_standing(evidence, settings_of(), kept | (rows >= 60), rows >= 60).passed

    assert passes(rows % 5 == 0)
    assert not passes(rows < 40)


def test_a_small_base_fails_as_served_once_a_one_sided_batch_swamps_it():
    cases = mixed(600, classes=2, gap=1.2, messy=False)
    rows = np.arange(600)
    newer = (rows >= 450) & (cases.labels == 0)
    evidence = Evidence.fresh(cases).take((rows < 450) | newer)
    older = evidence.take(np.arange(450))
    kept = np.append(kept_by(propose(older), older), np.ones(newer.sum(), bool))

    standing = scan.score_standing(evidence, settings_of(), kept, np.arange(len(kept)) >= 450)

    assert standing.passed_on_newer
    assert not standing.passed


def test_a_base_fails_as_served_where_a_struck_case_has_left_a_hole():
    cases = on_a_line("a" * 20 + "b" * 20 + "a" * 20, [*range(20), *range(30, 50), *range(60, 80)])
    evidence, rows = Evidence.fresh(cases), np.arange(60)

    def passes(kept):
        return scan.score_standing(evidence, settings_of(), np.isin(rows, kept), rows < 0).passed

    assert passes([10, 30, 50])
    assert not passes([10, 30])


def test_a_follow_up_visit_is_not_answered_from_the_same_patient():
    positions, labels = [*range(40), *np.arange(40) + 0.1], "ab" * 40
    evidence = Evidence.fresh(cases_of(positions, labels, subjects=np.arange(80) % 40))
    newer = np.arange(80) >= 40

    standing = scan.score_standing(evidence, settings_of(), newer | (np.arange(80) < 6), newer)

    assert standing.comparison.accuracy.before == 0


def test_an_overridden_base_that_still_fails_is_offered_back_whole(evidence):
    given = {"policy": "random", "guards": {"min_neighbours_kept": 0.9}}

    again = propose(committed(propose(evidence, **given), evidence), **given).findings

    assert (again.policy, again.after, again.blocked) == ("never-pruned", 450, False)


def test_a_standing_base_that_is_chosen_again_but_fails_as_served_is_offered_back_whole():
    evidence = Evidence.fresh(mixed(120, seed=105, gap=2.5, messy=False))
    given = {"policy": "margin", "headroom": 0}
    overridden = propose(evidence, **given)

    again = propose(committed(overridden, evidence), **given).findings

    assert {g.guard for g in overridden.findings.guards if not g.passed} == {"served"}
    assert not scan.decide(evidence, settings_of(**given), load_catalogue()).passes
    assert (again.policy, again.after, again.blocked) == ("never-pruned", 120, False)


def test_artificial_cases_are_no_evidence_and_go_once_their_class_has_enough_real_ones():
    cases = on_a_line(
        "a" * 30 + "b" * 30 + "r" + "aabr", [*range(30), *range(40, 70), 90, 5, 50, 55, 91]
    )
    evidence = replace(Evidence.fresh(cases), artificial=np.arange(65) > 60)

    proposal = propose(evidence, policy="enn")
    amended = scan.amend(evidence, settings_of(), proposal, np.array([62]))

    assert proposal.findings.headline.cases == 61
    assert sorted(proposal.changes.cases) == [62, 63, 64]
    assert (proposal.findings.after, amended.findings.after) == (62, 63)


def recurring_problems(copies=1):
    """Simulated: a line of two classes, and exceptions amid them that each come three times."""
    places = [*range(200), *np.repeat(np.arange(5, 200, 10) + 0.5, 3)]
    labels = ["ab"[int(place >= 100) ^ int(place % 1 > 0)] for place in places]
    return on_a_line(labels * copies, places * copies)


def test_exceptions_that_recur_stay_though_no_held_out_case_needs_them():
    evidence = Evidence.fresh(recurring_problems())

    proposal = propose(evidence)

    kept = kept_by(proposal, evidence)
    assert not proposal.findings.blocked
    assert kept.sum() < 200
    assert kept[200:].reshape(20, 3).any(axis=1).mean() >= 0.95


def test_a_policy_that_forgets_recurring_problems_is_blocked_by_them_alone():
    once, twice = (propose(recurring_problems(n), policy="enn").findings for n in (1, 2))

    failed = [[g.detail for g in one.guards if not g.passed] for one in (once, twice)]
    assert once.blocked
    assert once.selection.accuracy.gain > 0
    assert all("recurring problems" in detail for detail in failed[0])
    assert failed[0][0] == failed[1][0]


def test_a_plan_that_suits_the_old_cases_and_fails_the_newest_is_blocked():
    """Simulated: old labels are noisy around one border; new cases fill scattered pockets."""
    rng = np.random.default_rng(0)
    old = rng.random(900) * 100
    new = np.repeat(np.arange(105, 205, 2), 2) + np.tile([0, 0.1], 50)
    labels = np.r_[(old > 50) ^ (rng.random(900) < 0.25), np.arange(100) // 2 % 2]
    cases = on_a_line(labels.astype(str), np.r_[old, new])
    drifted = replace(Evidence.fresh(cases), arrived=1 + (np.arange(1000) >= 900))

    at_once, in_turn = (propose(one, policy="enn").findings for one in (cases, drifted))

    assert not at_once.blocked
    assert in_turn.blocked
    assert all(g.detail.startswith("Newest cases") for g in in_turn.guards if not g.passed)


def answered(cases, kept, queries):
    return Reasoner(settings_of()).fit(cases).solve(queries, among=kept).labels


def test_a_problem_that_was_met_only_once_is_still_answered_when_it_comes_again():
    rng = np.random.default_rng(0)
    grades = rng.integers(4, size=(1600, 8))
    labels = (grades[:, :3].sum(axis=1) > 4) ^ (rng.random(1600) < 0.15)
    stored = rng.integers(1600, size=800)
    cases = cases_of(grades[stored], labels[stored].astype(str))

    kept = kept_by(propose(cases, policy="margin"), Evidence.fresh(cases))

    assert not kept.all()
    assert (answered(cases, kept, cases.values) == cases.labels).mean() > 0.97


def test_a_patient_who_comes_back_is_still_answered():
    rng = np.random.default_rng(0)
    patients, subjects = rng.normal(size=(150, 5)), np.arange(600) % 150
    labels = (patients[:, 0] > 0) ^ (rng.random(150) < 0.15)
    visits, next_visits = patients[subjects] + 0.08 * rng.normal(size=(2, 600, 5))
    cases = cases_of(visits, labels[subjects].astype(str), subjects=subjects)

    kept = kept_by(propose(cases, policy="margin"), Evidence.fresh(cases))

    assert (answered(cases, kept, next_visits) == cases.labels).mean() > 0.98


def test_a_kept_set_fails_on_newer_cases_that_repeat_those_it_gave_up():
    cases = recurring_problems()
    rows = np.arange(len(cases))
    newer = (rows >= 200) & (rows % 3 != 2)

    standing = scan.score_standing(
        Evidence.fresh(cases), settings_of(), newer | (rows < 200), newer
    )

    assert standing.comparison.accuracy.gain == 0
    assert not standing.passed_on_newer


def beside_artificial_cases():
    """Simulated: two classes far apart, and artificial cases of a third along their edge."""
    rng = np.random.default_rng(0)
    sides = rng.integers(2, size=800)
    real = rng.normal(size=(800, 2)) + np.outer(sides, [5, 0])
    made = rng.normal(size=(40, 2)) * [2, 0.5] + [2.5, 3.2]
    cases = cases_of(np.r_[real, made], [*np.array(["a", "b"])[sides], *"r" * 40])
    return replace(Evidence.fresh(cases), artificial=np.arange(840) >= 800)


def test_artificial_cases_that_stay_answer_in_every_test_so_that_they_swamp_no_plan():
    evidence = beside_artificial_cases()

    proposal = propose(evidence, policy="margin")

    kept, values = kept_by(proposal, evidence), evidence.cases.values
    removed = np.flatnonzero(~kept)
    scaled = values / np.ptp(values, axis=0)
    nearest = np.linalg.norm(scaled[removed, None] - scaled[kept], axis=2).argmin(axis=1)
    assert not proposal.findings.blocked
    assert kept[800:].all()
    assert len(removed) > 400
    assert evidence.artificial[kept][nearest].mean() < 0.01


def test_a_standing_base_that_artificial_cases_swamp_fails_as_served():
    evidence = beside_artificial_cases()
    real = evidence.take(evidence.counted)
    kept = np.append(kept_by(propose(real, policy="margin"), real), np.zeros(40, bool))

    def passes(served):
        return scan.score_standing(evidence, settings_of(), served, evidence.artificial).passed

    assert passes(kept)
    assert not passes(kept | evidence.artificial)


def test_recorded_use_decides_what_footprint_utility_keeps_but_never_leaks_into_a_fold():
    cases = on_a_line("a" * 12 + "b" * 12, [*range(12), *range(100, 112)])
    uses = Uses(
        cases=np.array([1, 2, 3, 7]), origins=np.array([0, 0, 0, 9]), counts=np.arange(1, 5)
    )
    evidence = replace(Evidence.fresh(cases), uses=uses)

    kept = kept_by(propose(evidence, policy="footprint-utility"), evidence)

    assert cases.numbers[:12][kept[:12]].tolist() == [2, 3, 7]
    assert evidence.take(cases.numbers != 9).uses.cases.tolist() == [1, 2, 3]


def test_a_guard_for_a_class_that_does_not_exist_is_an_error(evidence):
    with pytest.raises(SettingsError, match=r"guards\.classes: Unknown class 'c11'"):
        propose(evidence, guards={"classes": {"c11": {"recall_loss": 1}}})
