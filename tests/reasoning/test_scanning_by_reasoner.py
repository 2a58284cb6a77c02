from dataclasses import replace

import numpy as np
import pytest
from small_bases import cases_of, committed, kept_by, mixed, propose, settings_of

from maintainer import scan
from maintainer.cases import Evidence
from maintainer.policy.catalogue import load_catalogue
from maintainer.policy.floors import Floors
from maintainer.policy.training_set import Candidate, TrainingSet

DOSE = {"columns": ["dose"], "tolerance": 1}
REASONERS = {
    "plain": {"reasoner": {"k": 3}},
    "weighted": {"reasoner": {"k": 3, "votes": "inverse-distance"}},
    "taxonomy": {"reasoner": {"kind": "taxonomy"}, "solution": DOSE},
    "rules": {"reasoner": {"kind": "rules"}},
    "numbers": {"reasoner": {"k": 2}, "solution": DOSE},
}


def sloped(size=300):
    """Simulated cases of one class, whose dose rises along a line."""
    positions = np.random.default_rng(0).random(size)
    return replace(cases_of(positions, "a" * size), solutions=20 * positions[:, None])


@pytest.mark.parametrize("reasoner", REASONERS)
@pytest.mark.parametrize("measure", scan.MEASURES)
def test_every_policy_runs_under_every_measure_and_reasoner(measure, reasoner):
    cases, held_out = mixed(90), np.arange(90) % 3 == 0
    labels = (cases.labels + (np.arange(90) % 9 == 1)) % 3  # noise, for the steps that seek it
    cases = replace(cases, labels=labels, solutions=labels[:, None] * 5.0)
    settings = settings_of(similarity={"measure": measure}, **REASONERS[reasoner])
    floors = Floors.of(Evidence.fresh(cases), settings.guards, np.ones(3, bool))
    training = TrainingSet(Evidence.fresh(cases), held_out, settings, floors, keeps_pivots=False)

    for policy in load_catalogue().values():
        if policy.steps:
            candidate = Candidate(policy.name, policy.recipes()[0], share=0.7)
            answers = training.answers(candidate)
            assert answers.kept_share < 1 or policy.name == "master-symptom", policy.name
            assert answers.solved.mean() > 1 / 3, f"{policy.name} does no better than chance"


def test_a_scan_measures_by_rules_learned_from_the_kept_cases_and_says_so():
    lots = np.random.default_rng(0)
    values = lots.random((150, 12))
    cases = cases_of(values, np.where(values[:, 0] < 0.5, "a", "b"))  # 11 features are noise

    by_rules = propose(cases, policy="enn", reasoner={"kind": "rules"}).findings
    by_nearest = propose(cases, policy="enn").findings

    assert by_rules.headline.accuracy.before > 95 > 85 > by_nearest.headline.accuracy.before
    assert any(len({p.accuracy for p in rival.curve}) > 1 for rival in by_rules.competitors)
    assert any("only 4 sizes" in note for note in by_rules.notes)


def test_a_plan_that_only_makes_the_numbers_worse_is_blocked():
    given = {"policy": "random", "objective": "budget:15%", "solution": DOSE | {"tolerance": 2}}

    strict = propose(sloped(), **given).findings
    lenient = propose(sloped(), guards={"error_loss": 50}, **given).findings

    assert strict.headline.accuracy.after > 99
    assert {guard.guard for guard in strict.guards if not guard.passed} <= {"error", "headline"}
    assert (strict.blocked, lenient.blocked) == (True, False)
    assert strict.headline.mean_errors["dose"].gain > 0.1


def test_a_standing_base_fails_where_its_numbers_are_off_for_newer_cases():
    cases, settings = sloped(), settings_of(solution=DOSE | {"tolerance": 20})
    newer = cases.numbers > 200

    found = scan.score_standing(
        Evidence.fresh(cases), settings, newer | (cases.values[:, 0] < 0.3), newer
    )

    assert [guard.guard for guard in found.guards if not guard.passed] == ["error"]


def test_a_base_with_too_few_good_outcomes_to_measure_stays_whole():
    cases = replace(sloped(), acceptable=np.arange(300) < 9)

    proposal = propose(cases, solution=DOSE)

    assert len(proposal.changes) == 0
    assert "turned out well" in proposal.findings.notes[0]


def test_twins_that_differ_only_in_their_solution_are_neither_copies_nor_contradictions():
    cases = replace(cases_of([1, 1, 2, 2], "aaab"), solutions=np.c_[[1.0, 2, 3, 3]])

    counts = scan.survey(Evidence.fresh(cases), settings_of(solution=DOSE)).health.counts

    assert (counts.duplicates, counts.contradictory) == (0, 2)


def test_a_veto_measures_the_numbers_again():
    evidence = Evidence.fresh(sloped())
    given = {"policy": "random", "solution": DOSE}
    proposal = propose(evidence, **given)

    amended = scan.amend(evidence, settings_of(**given), proposal, proposal.changes.cases[:100])

    errors = [own.findings.headline.mean_errors["dose"] for own in (amended, proposal)]
    assert errors[0].after < errors[1].after
    assert committed(amended, evidence).active.sum() >= kept_by(proposal, evidence).sum() + 100


def test_a_base_of_artificial_cases_alone_stays_as_it_is_with_a_note():
    fresh = Evidence.fresh(mixed(60))
    evidence = replace(fresh, artificial=np.ones(60, bool), active=fresh.cases.numbers > 5)

    proposal = propose(evidence)

    assert len(proposal.changes) == 0
    assert (proposal.findings.after, proposal.findings.headline) == (55, None)
    assert "artificial" in proposal.findings.notes[0]
    assert scan.survey(evidence, settings_of()).health.counts.active == 55
