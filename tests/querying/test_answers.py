import math
from dataclasses import replace

import numpy as np
import pytest
from clinic import edit_definition, patients, removals
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer import Workspace, formats
from maintainer.cases import Feature
from maintainer.config import Definition, Reading
from maintainer.errors import InputError
from maintainer.workflow.queries.parsing import QueryParser

TYPED = 'label = "dx"\nid = "id"\ncolumns = {age = "number", sex = "category", seen = "date"}\n'
LINE = 'label = "dx"\npolicy = "margin"\ncolumns = {x = "number", y = "number"}'
RULED = 'label = "dx"\ncolumns = {x = "number", y = "number"}\nreasoner = {kind = "rules"}\n'
FEW = [
    dict(zip(["id", "age", "sex", "seen", "dx"], row.split(","), strict=True))
    for row in (
        "a,20,F,2024-01-01,cold",
        "b,30,M,2024-01-11,flu",
        "c,60,M,2024-01-21,flu",
        "d,21,F,2024-01-01,",
    )
]


def ids(answer):
    return [one.id for one in answer.neighbours]


def test_an_answer_gives_each_features_share_and_no_unlabelled_case(base):
    answer = base(FEW, TYPED).query("b", {"age": 24, "sex": "F", "seen": "2024-01-05"})
    assert (answer.solution, answer.support, ids(answer)) == ("cold", {"cold": 1}, ["a", "b", "c"])
    assert answer.neighbours[0].distance == pytest.approx(math.hypot(4 / 40, 4 / 20))
    assert answer.neighbours[0].shares == {"seen": 0.8, "age": 0.2, "sex": 0}
    assert [one.counts for one in answer.neighbours] == [True, False, False]


def test_a_feature_left_out_adds_nothing_and_a_missing_one_adds_one(base):
    workspace = base(FEW, TYPED + 'missing.age = ["999"]')
    assert workspace.query("b", {"sex": "f"}).neighbours[0].distance == 0
    for mark in (None, "?", "n/a", 999):
        assert workspace.query("b", {"sex": "f", "age": mark}).neighbours[0].distance == 1


def test_values_are_read_as_files_are_and_faults_are_named(base, tmp_path):
    workspace = base(FEW, TYPED)
    plain = workspace.query("b", {"age": 29.5, "sex": "M", "seen": "2024-01-13"})
    (tmp_path / "q.csv").write_text("AGE;Sex;seen\n29,5; m ;13.01.2024\n")
    assert workspace.query_all("b", tmp_path / "q.csv")[0].neighbours == plain.neighbours
    typed = workspace.query("b", {"AGE": "29,5", "Sex": " m ", "seen": "13/01/2024"})
    assert typed.neighbours == plain.neighbours
    for case, words in (
        ({"agee": 3}, "Unknown feature 'agee'. Did you mean 'age'"),
        ({"age": "old"}, "'old' is not a number"),
        ({"age": math.inf}, "'inf' is not a number"),
        ({"seen": "01/02/2024"}, "ambiguous"),
        ({"age": None, "dx": "flu"}, "gives no value"),
    ):
        with pytest.raises(InputError, match=words):
            workspace.query("b", case)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.fixed_dictionaries(
        {
            "age": st.none() | st.integers() | st.floats() | st.text("0129.,- ", max_size=6),
            "sex": st.none() | st.integers(0, 1) | st.sampled_from(["F", " f", "?", "1.0", "NaN"]),
            "seen": st.dates().map(str) | st.sampled_from(["", "2024-02-30", "2024-02-29"]),
        }
    ),
    st.sampled_from([None, ".", ","]),
)
def test_the_quick_reading_of_one_query_is_that_of_a_file(case, decimal):
    columns = {"age": "number", "sex": "category", "seen": "date"}
    features = [Feature("age"), Feature("seen", is_date=True), Feature("sex", ("1", "f"))]
    parser = QueryParser(
        [*columns], Definition(label="dx", columns=columns, missing={"age": ("9",)}), features
    )
    reading = Reading(decimal=decimal)
    try:
        filed = parser.many(formats.read_records([case], reading=reading))
    except InputError:
        with pytest.raises(InputError):
            parser.one(case, reading)
    else:
        np.testing.assert_array_equal(parser.one(case, reading).values, filed.values)


def test_an_unseen_category_is_a_mismatch_with_a_note(base):
    answer = base(FEW, TYPED).query("b", {"age": 20, "sex": "X", "seen": "2024-01-01"})
    assert answer.neighbours[0].distance == 1
    assert "No case has sex 'X', so it is a mismatch." in answer.notes


def test_only_a_query_far_from_every_case_is_warned_of(imported):
    assert not imported.query("clinic", {"temp": 37.2}).far
    assert not imported.query("clinic", {"temp": 37.2}, where="dx = flu").far
    for temperature in (38.7, 98.6, 1e300):
        answer = imported.query("clinic", {"temp": temperature})
        assert answer.far
        assert "far from every stored case" in answer.notes[0]


def test_listing_more_cases_changes_no_vote(base):
    workspace = base(FEW, TYPED)
    assert workspace.query("b", {"age": 20}, k=3).solution == "cold"
    edit_definition(workspace, "b", reasoner={"k": 3})
    answer = workspace.query("b", {"age": 20}, k=1)
    assert (answer.solution, ids(answer)) == ("flu", ["a"])
    assert answer.support == pytest.approx({"flu": 2 / 3, "cold": 1 / 3}, abs=1e-6)


def test_a_filter_chooses_who_answers(base):
    workspace = base(FEW, TYPED)
    assert ids(workspace.query("b", {"age": 20}, where=["sex = m", "age above 40"])) == ["c"]
    nobody = workspace.query("b", {"age": 20}, where="age above 90")
    assert (nobody.solution, nobody.notes) == (None, ["No labelled case is left to search."])


@pytest.mark.parametrize("measure", ["heom", "hvdm"])
def test_a_pruned_base_answers_by_the_measure_of_all_its_evidence(imported, measure):
    edit_definition(imported, similarity={"measure": measure})
    before = {n.id: n.distance for n in imported.query("clinic", {"temp": 37}, k=60).neighbours}
    imported.approve(imported.scan()[0].plan)
    gone = set(removals(imported))
    after = imported.query("clinic", {"temp": 37}, k=60).neighbours
    assert {n.id: n.distance for n in after} == {i: d for i, d in before.items() if i not in gone}
    everyone = imported.query("clinic", {"temp": 37}, k=60, retired=True).neighbours
    assert {one.id for one in everyone if one.retired} == gone != set()


def test_a_case_past_the_range_leaves_a_committed_scaling_alone(scanned):
    scanned.approve(1)
    before = scanned.query("clinic", {"temp": 38}).neighbours
    scanned.retain("clinic", [patients(1, 99)[0] | {"temp": 400}])
    assert Workspace(scanned.folder).query("clinic", {"temp": 38}).neighbours == before


def test_retired_cases_answer_while_the_active_ones_were_chosen_under_another_reasoner(scanned):
    scanned.approve(1)
    measured = scanned.query("clinic", {"temp": 37})
    edit_definition(scanned, reasoner={"k": 3})

    unmeasured = scanned.query("clinic", {"temp": 37})

    assert measured.notes == []
    assert not any(one.retired for one in measured.neighbours)
    assert "chosen under other settings" in unmeasured.notes[0]
    assert ids(unmeasured) == ids(scanned.query("clinic", {"temp": 37}, retired=True))
    assert any(one.retired for one in unmeasured.neighbours)


def test_a_scan_that_finds_nothing_to_change_ends_the_answers_from_retired_cases(scanned):
    scanned.approve(1)
    edit_definition(scanned, missing={"temp": ["999"]})
    assert "chosen under other settings" in scanned.query("clinic", {"temp": 37}).notes[0]

    assert scanned.scan()[0].status == "unchanged"

    answer = scanned.query("clinic", {"temp": 37})
    assert (answer.notes, any(one.retired for one in answer.neighbours)) == ([], False)


def test_a_revert_serves_the_cases_as_measured_by_the_commit_that_chose_them(scanned):
    first = scanned.approve(1).revision
    edit_definition(scanned, reasoner={"k": 3})
    scanned.approve(scanned.scan(policy="enn")[0].plan, override="To have a second choice.")
    assert scanned.query("clinic", {"temp": 37}).notes == []

    scanned.revert("clinic", first)

    assert "chosen under other settings" in scanned.query("clinic", {"temp": 37}).notes[0]


@pytest.mark.parametrize(
    ("case", "where"), [({"x": 12}, ()), ({"x": 12, "y": 0}, ["x above 10", "x below 15"])]
)
def test_retired_cases_answer_the_partial_and_filtered_queries_that_no_plan_was_measured_on(
    base, case, where
):
    workspace = base([{"x": n, "y": n % 3, "dx": "ab"[n >= 30]} for n in range(60)], LINE)
    workspace.approve(workspace.scan()[0].plan)

    whole, narrowed = (
        workspace.query("b", {"x": 12, "y": 0}),
        workspace.query("b", case, where=where),
    )

    assert not any(one.retired for one in whole.neighbours)
    assert (narrowed.neighbours[0].distance, narrowed.neighbours[0].retired) == (0, True)
    assert "retired cases answer too" in narrowed.notes[-1]


def test_doses_come_from_the_changes_that_turned_out_well(diary):
    answer = diary.query("b", {"sugar": 9.5, "dose": 11})
    assert (ids(answer)[0], [one.id for one in answer.donors]) == ("a3", ["a1"])
    assert (answer.amounts, answer.changes) == ({"new_dose": 15}, {"new_dose": 4})
    assert diary.query("b", {"sugar": 9.5}).amounts == {"new_dose": None}


def test_a_search_stays_within_or_outside_a_patient_and_shows_their_visits(diary):
    case = {"patient": "ANN", "sugar": 12, "dose": 10}
    assert ids(diary.query("b", case, subjects="others")) == ["b1", "b2"]
    own = diary.query("b", case, subjects="same")
    assert ids(own) == ["a1", "a3", "a2"]
    first = own.neighbours[0]
    assert [[one.id for one in side] for side in (first.before, first.after)] == [
        ["a2", "a3"],
        ["a4"],
    ]
    assert ids(diary.query("b", case | {"patient": "Cy"}, subjects="same")) == []
    with pytest.raises(InputError, match="give the query's patient"):
        diary.query("b", {"sugar": 12}, subjects="same")


def test_retired_visits_stay_in_a_history(base):
    cases = [case | {"who": f"p{row // 4}"} for row, case in enumerate(patients(60))]
    workspace = base(cases, 'label = "dx"\nid = "id"\nsubject = "who"\npolicy = "cnn"')
    workspace.approve(workspace.scan()[0].plan)
    near = workspace.query("b", {"temp": 37}, visits=9).neighbours[0]
    assert len(near.before + near.after) == 3
    assert any(one.retired for one in near.before + near.after)


def test_a_text_finds_related_histories_and_counts_only_when_weighted(diary):
    alone = diary.query("b", {"notes": "Thirsty, often"})
    assert (alone.solution, [one.id for one in alone.related["notes"]]) == (None, ["b1", "a3"])
    case = {"sugar": 12, "notes": "no complaints"}
    assert ids(diary.query("b", case))[0] == "a1"
    edit_definition(diary, "b", similarity={"weights": {"notes": 9}})
    assert ids(diary.query("b", case))[0] == "b2"


def test_a_taxonomy_names_the_classes_that_it_searched(imported):
    edit_definition(imported, reasoner={"kind": "taxonomy"})
    answer = imported.query("clinic", {"temp": 40.4}, k=60)
    assert (answer.solution, answer.searched, len(answer.neighbours)) == ("flu", ["flu"], 30)


def test_rules_answer_with_their_latest_hand_edit(imported):
    edit_definition(imported, reasoner={"kind": "rules"})
    imported.learn_rules("clinic")
    assert imported.query("clinic", {"temp": 39.9}).solution == "flu"
    edit = {"sub_rule": "L1", "threshold": 39.95}
    imported.adapt_rules("clinic", **edit, accept=imported.adapt_rules("clinic", **edit).token)
    answer = imported.query("clinic", {"temp": 39.9})
    assert (answer.solution, "39.95" in answer.rule, answer.rules_version) == ("cold", True, 2)


def test_an_answer_by_rules_says_what_the_rule_lacked_or_ignored(base):
    cases = [{"x": n, "y": n % 7, "dx": "ab"[n >= 20]} for n in range(40)]
    workspace = base(cases, RULED)
    whole = workspace.query("b", {"x": 30, "y": 2})
    assert (whole.solution, whole.rules_version, whole.notes) == ("b", None, [])
    assert "The rule tests x, for which" in workspace.query("b", {"y": 2}).notes[0]
    assert "no effect on the rule" in workspace.query("b", {"x": 30}, where="x below 5").notes[0]


@pytest.mark.parametrize("kind", ["taxonomy", "rules"])
def test_no_neighbour_counts_unless_neighbours_vote(imported, kind):
    edit_definition(imported, reasoner={"kind": kind})
    answer = imported.query("clinic", {"temp": 40.4})
    assert (answer.solution, {one.counts for one in answer.neighbours}) == ("flu", {False})


def test_no_plan_changes_the_class_or_the_support_that_stored_rules_give(base):
    cases = [{"x": n, "y": 0, "dx": "ab"[n >= 30 and n % 7 > 0]} for n in range(60)]
    workspace = base(cases, RULED + 'policy = "enn"\nrules = {depth = 1}')
    workspace.learn_rules("b")
    before = workspace.query("b", {"x": 50, "y": 0})
    workspace.approve(workspace.scan()[0].plan, override="To see what it changes.")
    after = workspace.query("b", {"x": 50, "y": 0})
    assert after.revision > before.revision
    assert (after.solution, after.support) == (before.solution, before.support)
    edit_definition(workspace, "b", rules={"depth": 2})
    assert "chosen under other settings" in workspace.query("b", {"x": 50, "y": 0}).notes[0]


@pytest.mark.parametrize(
    ("settings", "subjects"),
    [
        ({"reasoner": {"k": 2}, "similarity": {"weights": {"notes": 2}}}, "others"),
        ({"reasoner": {"kind": "taxonomy"}}, "same"),
        ({"reasoner": {"kind": "rules"}}, "all"),
    ],
)
def test_a_list_of_queries_gets_the_answers_that_each_does_alone(diary, settings, subjects):
    edit_definition(diary, "b", **settings)
    cases = [
        {"patient": patient, "sugar": sugar, "dose": dose, "notes": notes}
        for sugar, dose, notes in (
            (9, 10, None),
            (None, None, "thirsty"),
            (90, 20, "no complaints"),
            (None, 10, "feels well"),
        )
        for patient in ("Ann", "Bob", "Cy")
    ]
    together = diary.query_all("b", cases, subjects=subjects)
    alone = [diary.query("b", case, subjects=subjects) for case in cases]
    assert [replace(one, ticket="") for one in together] == [
        replace(one, ticket="") for one in alone
    ]


def test_a_query_that_cannot_be_answered_is_named_by_its_place(imported):
    with pytest.raises(InputError, match="case 2: The query gives no value"):
        imported.query_all("clinic", [{"temp": 37}, {"temp": None}])


def test_retired_artificial_cases_leave_the_measure_as_the_scan_had_it(imported):
    edit_definition(imported, similarity={"measure": "hvdm"})

    def distances():
        found = imported.query("clinic", {"temp": 38}, k=99, retired=True).neighbours
        return {one.id: one.distance for one in found}

    real = distances()
    made_up = {"temp": 90, "maintainer_origin": "artificial"}
    imported.retain("clinic", [case | made_up for case in patients(4, 100)])
    imported.approve(imported.scan()[0].plan)
    assert distances() == real


@pytest.mark.parametrize("kind", ["taxonomy", "rules"])
def test_a_correction_that_does_not_sway_the_reasoner_is_named(imported, kind):
    edit_definition(imported, reasoner={"kind": kind})
    first = imported.query("clinic", {"temp": 40.4321})
    imported.confirm("clinic", first.ticket, solution="cold", values={"id": "odd"})
    again = imported.query("clinic", {"temp": 40.4321})
    assert (first.notes, again.solution) == ([], "flu")
    assert again.notes == ["Case odd has the very values of the query, and the solution cold."]


def test_rules_of_a_simulated_base_say_so(imported):
    edit_definition(imported, simulated=True)
    imported.learn_rules("clinic")
    for found in (imported.rules("clinic"), imported.match_rules("clinic", {"temp": 37})):
        assert "simulated" in found.notes[0]


def test_a_count_of_cases_must_be_whole(imported):
    with pytest.raises(InputError, match="whole numbers"):
        imported.query("clinic", {"temp": 38}, k=2.5)


def test_an_artificial_case_votes_and_is_marked(base):
    workspace = base(FEW, TYPED)
    workspace.retain("b", [FEW[0] | {"id": "e", "age": 50, "maintainer_origin": "artificial"}])
    answer = workspace.query("b", {"age": 50})
    assert (answer.solution, answer.neighbours[0].artificial) == ("cold", True)
    assert "Artificial cases" in answer.notes[-1]


@pytest.mark.parametrize("measure", ["heom", "local", "hvdm"])
def test_a_base_that_grew_in_memory_answers_as_one_loaded_afresh(diary, measure):
    edit_definition(diary, "b", similarity={"measure": measure}, reasoner={"k": 2})
    twin = {"patient": "Cy", "week": 1, "sugar": 11, "dose": 20, "new_dose": 25, "after": 6}
    asked = [
        ({"sugar": 11, "dose": 20, "notes": "thirsty"}, {}),
        ({"sugar": 8}, {"where": "dose > 10"}),
    ]
    asked += [({"sugar": 8, "patient": "cy"}, {"subjects": "same"})]
    for new in (
        {"id": "a0"},
        {"id": "z", "trend": None},
        {"id": "c99", "patient": "Bob"},
        {"id": "n", "trend": "low"},
    ):
        diary.query("b", {"sugar": 5})
        diary.retain("b", [twin | {"trend": "fine", "notes": "thirsty"} | new])
        fresh = Workspace(diary.folder)
        for case, options in asked:
            kept, loaded = (one.query("b", case, **options) for one in (diary, fresh))
            assert replace(kept, ticket="") == replace(loaded, ticket="")
