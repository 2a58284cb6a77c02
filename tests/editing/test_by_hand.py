import numpy as np
from small_bases import cases_of, hood_of, on_a_line, proposed

from maintainer import editing
from maintainer.editing.footprints import SHARED, SUBSUMED, UNIQUE, categorise
from maintainer.editing.symptom_inference import infer_symptoms

MARGIN = {"sharpness": 15, "balance": 0.5, "fidelity": 0.3}


def everyone(hood):
    return np.ones(len(hood), bool)


def test_a_case_surrounded_by_another_class_is_proposed_with_its_reason():
    hood = hood_of(on_a_line("aaabaaa"))

    removals = editing.enn(hood, everyone(hood), ~everyone(hood), k=3, repeat=False)

    assert removals.order.tolist() == [3]
    assert removals.worded(removals.order) == [
        "Outvoted: 3 of its 3 nearest cases have another label"
    ]


def test_a_case_solves_those_to_which_it_is_nearer_than_any_enemy():
    hood = hood_of(on_a_line("aaab", [0, 1, 3, 5.5]))

    reach = hood.competence(everyone(hood)).reach

    assert [set(s) for s in np.split(reach.members, reach.starts[1:-1])] == [
        {0, 1, 2},
        {0, 1, 2},
        {1, 2},
        {3},
    ]


def test_a_friend_no_nearer_than_an_enemy_does_not_solve():
    hood = hood_of(on_a_line("aab"))

    assert hood.competence(everyone(hood)).reach.sizes.tolist() == [2, 1, 1]


def test_footprint_categories_follow_coverage():
    hood = hood_of(on_a_line("aaab", [0, 1, 3, 5.5]))
    model = hood.competence(everyone(hood))

    assert categorise(*model.reach, *model.coverage).tolist() == [SUBSUMED, SHARED, SHARED, UNIQUE]


def test_two_twins_never_justify_each_others_removal():
    assert proposed(editing.footprint, on_a_line("aab", [0, 0, 9]), utility=False) == [0]


def test_footprint_utility_keeps_the_case_that_is_retrieved_most():
    cases = on_a_line("aaab", [0, 1, 2, 50])

    assert sorted(proposed(editing.footprint, cases, utility=False)) == [0, 1]
    assert sorted(proposed(editing.footprint, cases, utility=True)) == [0, 2]


def test_contradictory_twins_are_not_duplicates():
    assert proposed(editing.duplicates, on_a_line("aab", [38, 38, 38])) == [1]


def test_cases_with_no_known_feature_are_nobodys_twins():
    assert proposed(editing.duplicates, on_a_line("aaab", [np.nan, np.nan, 1, 2])) == []


def test_bbnr_removes_a_misleading_case_unless_another_needs_it():
    assert proposed(editing.bbnr, on_a_line("aabaa", [0, 1, 2.1, 3, 4.5]), k=1)[0] == 2
    assert proposed(editing.bbnr, on_a_line("aabb", [0, 2, 3, 4.5]), k=1) == []


def test_margin_removes_an_intruder_first_and_adds_it_last():
    cases = on_a_line("aaaabaaaabbbbbbbb", [*range(9), *range(20, 28)])

    for direction in ("remove", "add"):
        assert proposed(editing.margin, cases, direction=direction, **MARGIN)[0] == 4


def test_margin_keeps_one_case_of_each_island_to_the_last():
    hood = hood_of(on_a_line("aaaabbbbaaaa", [0, 1, 2, 3, 20, 21, 22, 23, 40, 41, 42, 43]))

    for direction in ("remove", "add"):
        order = editing.margin(
            hood, everyone(hood), ~everyone(hood), direction=direction, **MARGIN
        ).order
        assert sorted(order[-3:] // 4) == [0, 1, 2]


def test_master_symptom_deletes_only_outlying_strays_with_more_negatives():
    cases = on_a_line("aaaaabbbbbbbbb", [0, 1, 2, 3, 4, -2, 6, 2.1, 50, 51, 52, 53, 54, 55])
    signs = np.full((14, 3), -1)
    signs[6] = [1, -1, 0]  # a tie, for a missing value counts on neither side

    assert proposed(editing.master_symptom, hood_of(cases, signs), rounds=1) == [5]


def test_inferred_symptoms_mark_the_unusual_classes():
    level = np.r_[np.linspace(5, 10, 60), np.linspace(0, 3, 20), np.linspace(12, 15, 20)]
    rash = np.r_[np.zeros(60), np.ones(30), np.zeros(10)]
    noise = np.arange(100) % 2
    cases = cases_of(np.c_[level, rash, noise], "n" * 60 + "l" * 20 + "h" * 20, nominal=[1, 2])

    (by_level, by_rash), signs = infer_symptoms(cases)

    assert 3 < by_level.outside[0] < 5.5
    assert 9.5 < by_level.outside[1] < 12
    assert str(by_rash) == "f1 one of q"
    assert (signs[60:, 0] == 1).all()
