from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_bases import cases_of, mixed, on_a_line

from maintainer.cases import UNLABELLED
from maintainer.config import ScanSettings
from maintainer.errors import SettingsError
from maintainer.reasoning import Reasoner
from maintainer.rules import apply, edit_conclusion

NAN = np.nan
REASONERS = [
    {"k": 3},
    {"k": 3, "votes": "inverse-distance"},
    {"k": 3, "kind": "taxonomy"},
    {"k": 3, "kind": "rules"},
]


def solver_of(cases, **given):
    return Reasoner(ScanSettings(**given)).fit(cases)


def at(*positions):
    return np.array(positions, float)[:, None]


def dosed(positions, doses, acceptable=None):
    cases = on_a_line("a" * len(positions), positions)
    flags = None if acceptable is None else np.array(acceptable, bool)
    return replace(
        cases, solutions=np.array(doses, float).reshape(len(cases), -1), acceptable=flags
    )


def test_one_near_case_outweighs_two_far_ones_only_by_inverse_distance():
    cases = on_a_line("abb", [1, 4, 4])

    plain = solver_of(cases, reasoner={"k": 3}).solve(at(0))
    weighted = solver_of(cases, reasoner=REASONERS[1]).solve(at(0))

    assert (plain.labels[0], weighted.labels[0]) == (1, 0)
    assert plain.support[0] == pytest.approx([1 / 3, 2 / 3])
    assert weighted.support[0] == pytest.approx([2 / 3, 1 / 3])


def test_exact_matches_alone_vote_and_a_tie_goes_to_the_nearest():
    found = solver_of(on_a_line("baaa", [0, 0, 1, 1]), reasoner=REASONERS[1]).solve(at(0))

    assert found.support.tolist() == [[0.5, 0.5]]
    assert found.labels[0] == 0


@pytest.mark.parametrize("reasoner", REASONERS)
def test_a_base_with_nothing_to_go_by_proposes_nothing(reasoner):
    cases, nobody = mixed(60), np.zeros(60, bool)

    solver = solver_of(cases, reasoner=reasoner).trained_on(nobody)
    found = solver.solve(cases.values[:2], among=nobody)

    assert found.labels.tolist() == [UNLABELLED] * 2
    assert not found.support.any()
    assert (found.neighbours.rows == -1).all()


def test_an_unlabelled_case_never_answers():
    cases = replace(on_a_line("aab"), labels=np.array([UNLABELLED, 0, 1]))

    assert solver_of(cases).solve(at(0)).neighbours.rows.tolist() == [[1]]


@pytest.mark.parametrize("reasoner", REASONERS)
def test_a_partial_query_is_measured_on_what_it_gives(reasoner):
    cases, asked = mixed(60, messy=False), np.array([True, False, False])

    solver = solver_of(cases, reasoner=reasoner).for_queries(asked)
    found = solver.solve(np.array([[0.3, NAN, NAN]]), listed=4)

    assert found.shares(0).tolist() == [[1, 0, 0]] * 4


@pytest.mark.parametrize("reasoner", REASONERS)
@settings(derandomize=True, max_examples=5, deadline=None)
@given(seed=st.integers(0, 999), share=st.floats(0.05, 1))
def test_a_scan_gets_the_answers_that_single_queries_do(reasoner, seed, share):
    cases = mixed(90, seed, gap=1)
    cases = replace(cases, solutions=cases.values[:, :1] + 9, acceptable=cases.numbers % 3 > 0)
    stored, problems = cases.take(np.arange(80)), cases.take(np.arange(80, 90))
    kept = np.random.default_rng(seed).random(80) < share
    solver = solver_of(stored, reasoner=reasoner, solution={"columns": ["dose"], "tolerance": 1})

    examined, served = solver.pose(problems, depth=4).solve(kept), solver.trained_on(kept)

    for row, query in enumerate(problems.values):
        found = served.solve(query[None], among=kept)
        assert found.labels[0] == examined.labels[row]
        np.testing.assert_array_equal(found.neighbours.rows[0], examined.neighbours.rows[row])
        np.testing.assert_allclose(found.adapted.values[0], examined.adapted.values[row])


def test_stored_rules_answer_with_their_hand_edits():
    cases = on_a_line("a" * 20 + "b" * 20)
    solver = solver_of(cases, reasoner={"kind": "rules"})
    learned, rules = solver.solve(at(0)), solver.by_rules.rules

    edited = apply(rules, [edit_conclusion(rules, cases, int(learned.rules[0]), "b")])
    found = solver.with_rules(edited).solve(at(0))

    assert (learned.labels[0], found.labels[0]) == (0, 1)
    assert found.support.tolist() == [[1, 0]]


def test_numbers_are_a_weighted_vote_of_the_nearest_cases_that_turned_out_well():
    cases = dosed([1, 0.5, 3, 9], [[10, 1], [99, 9], [20, 5], [50, 0]], [1, 0, 1, 1])
    solution = {"columns": ["day", "night"], "tolerance": 1}

    found = solver_of(cases, reasoner={"k": 2}, solution=solution).solve(at(0))

    assert found.neighbours.rows.tolist() == [[1, 0]]
    assert found.adapted.donors.rows.tolist() == [[0, 2]]
    assert found.adapted.values[0] == pytest.approx([12.5, 2])


def test_the_change_is_carried_over_but_never_makes_a_dose_negative():
    solution = {"columns": ["new"], "current": ["f0"], "tolerance": 1}

    found = solver_of(dosed([10, 30], [6, 32]), solution=solution).solve(at(12, 40, 3, NAN))

    np.testing.assert_array_equal(found.adapted.values[:, 0], [8, 42, 0, NAN])
    np.testing.assert_array_equal(found.adapted.changes[:, 0], [-4, 2, -3, NAN])


def test_a_problem_is_solved_within_the_tolerance_and_a_bad_outcome_is_no_target():
    solver = solver_of(dosed([0], [0.1]), solution={"columns": ["dose"], "tolerance": 0.3})

    marks = solver.pose(dosed([1, 2, 3], [0.4, 0.5, 9], [1, 1, 0])).marks(np.ones(1, bool))

    assert marks.solved.tolist() == [True, False, True]
    np.testing.assert_allclose(marks.errors[:, 0], [0.3, 0.4, NAN])


def test_a_current_column_must_be_a_numeric_feature():
    cases = replace(cases_of([[0, 1]], "a", nominal=[1]), solutions=np.ones((1, 1)))

    with pytest.raises(SettingsError, match=r"solution\.current.*'f1'"):
        solver_of(cases, solution={"columns": ["new"], "current": ["f1"], "tolerance": 1})


def test_cases_with_another_solution_or_outcome_are_no_duplicates():
    cases = dosed([0] * 5, [1, 1, 2, 1, NAN])
    cases = replace(cases, outcomes=at(7, 7, 7, 8, 7))

    assert cases.originals.tolist() == [0, 0, 2, 3, 4]
    assert cases.take(np.array([3, 1, 0])).originals.tolist() == [0, 1, 1]


def test_a_history_is_a_subjects_cases_in_order_of_visit():
    cases = cases_of(range(5), "aaaaa", subjects=np.array([0, 1, 0, 0, -1]))
    cases = replace(cases, visits=np.array([NAN, 1, 9, 2, 3]))

    assert cases.history(2).tolist() == [3, 2, 0]
    assert cases.history(4).tolist() == [4]


@pytest.mark.parametrize(
    ("labels", "positions", "k", "rival"),
    [
        ("aaab", [1, 1, 1, 1], 1, 1),
        ("aaab", [1, 1, 1, 2], 1, UNLABELLED),
        ("aaab", [1, 1, 2, 2], 3, UNLABELLED),  # one more vote for b changes nothing
        ("abab", [1, 1.5, 2, 2], 3, 1),
    ],
)
def test_a_rival_is_a_class_that_another_order_of_tied_cases_gives(labels, positions, k, rival):
    solver = solver_of(on_a_line(labels, positions), reasoner={"k": k})

    found = solver.solve(at(0), listed=k + 1)

    assert (found.labels[0], solver.tied_rivals(found)[0]) == (0, rival)
