import numpy as np
import pytest

from maintainer.errors import InputError

DOSED = """
label = "dx"
solution = {columns = ["new"], current = ["dose"], tolerance = 1}
outcome = {columns = ["after"], acceptable = [{column = "after", below = 8}]}
columns.sugar = "number"
columns.dose = "number"
columns.age = "number"
columns.sex = "category"
columns.new = "number"
columns.after = "number"
"""
SIGNED = 'label = "dx"\ncolumns = {rash = "category", itch = "category", cough = "category"}\n'
USUAL = {"sugar": 110, "dose": 12, "age": 11, "sex": "f"}


def visits(change):
    """Made-up visits. Only those with sugar below 200 turned out well."""
    return [
        {"sugar": 100 + 5 * n, "dose": 10 + n % 4, "age": 10 + n // 4, "sex": "f", "dx": "a"}
        | {"new": 10 + n % 4 + change(n), "after": 7 if n < 20 else 12}
        for n in range(60)
    ]


def test_amounts_are_withheld_wherever_the_stored_cases_cannot_support_them(base):
    workspace = base(visits(lambda _: 4), DOSED)
    sound = workspace.query("b", USUAL)
    assert (sound.amounts, sound.notes) == ({"new": 16}, [])
    for case, words in (
        (USUAL | {"sugar": 390, "age": 24}, "turned out well"),
        (USUAL | {"sugar": 390}, "far from every stored case"),
        (USUAL | {"sugar": 60}, "sugar is 60, but the stored cases have 100 to 395"),
        (USUAL | {"dose": 14.5}, "new would be outside the range"),
        (USUAL | {"sex": "femal"}, "No case has sex"),
        ({"dose": 12}, "under half of the features"),
    ):
        answer = workspace.query("b", case)
        assert (answer.solution, answer.amounts, answer.changes) == ("a", *[{"new": None}] * 2)
        assert words in " ".join(answer.notes)
        assert "No amounts are proposed" in " ".join(answer.notes)


def test_no_amounts_are_proposed_where_changing_nothing_does_better(base):
    workspace = base(visits(lambda n: (3, -3, 0)[n % 3]), DOSED)
    answer = workspace.query("b", USUAL)
    assert answer.amounts == {"new": None}
    assert "further off than changing nothing" in answer.notes[0]
    assert workspace.confirm("b", answer.ticket, values={"new": 12}).verdict == "accepted"


@pytest.mark.parametrize("temperature", [98.6, 3.72])
def test_a_value_in_another_unit_gets_no_solution_and_is_not_retained_unasked(
    imported, temperature
):
    answer = imported.query("clinic", {"temp": temperature})
    assert (answer.solution, answer.support, len(answer.neighbours)) == (None, {}, 5)
    assert "Check its unit. No solution is proposed." in " ".join(answer.notes)
    with pytest.raises(InputError, match="no solution to confirm"):
        imported.confirm("clinic", answer.ticket, values={"id": "new"})


def test_a_small_value_is_told_from_its_ratio_though_the_query_is_not_far(base):
    ages = np.random.default_rng(0).integers(60, size=40).tolist()
    workspace = base(
        [{"sugar": 60 + 8 * n, "age": age, "dx": "ab"[n > 20]} for n, age in enumerate(ages)]
    )
    slip = workspace.query("b", {"sugar": 7.2, "age": 30})
    assert (slip.far, slip.solution) == (False, None)
    assert workspace.query("b", {"sugar": 50, "age": 30}).solution == "a"


def test_a_very_sick_patient_gets_a_class_and_a_warning(base):
    cases = [
        {"tsh": 0.5 + n * 0.4, "ph": 7.3 + n / 200, "hb": 9 + n / 5, "dx": "ab"[n >= 30]}
        for n in range(40)
    ]
    workspace = base(cases)
    for case, solution in (({"tsh": 150}, "b"), ({"ph": 6.8}, "a"), ({"hb": 4}, "a")):
        answer = workspace.query("b", case)
        assert (answer.solution, answer.far) == (solution, True)
        assert "Check its unit." in answer.notes[1]
    assert workspace.query("b", {"tsh": 4000}).solution is None


def test_a_new_category_that_is_no_misspelling_costs_no_amounts(base):
    cases = [case | {"mix": "20/80", "sport": "medium-occasional"} for case in visits(lambda _: 4)]
    cases[0] |= {"mix": "none", "sport": "none"}
    workspace = base(cases, DOSED + 'columns.mix = "category"\ncolumns.sport = "category"')
    for new in ({"mix": "30/80"}, {"sport": "medium-continuous"}):
        answer = workspace.query("b", USUAL | new)
        assert "so it is a mismatch" in " ".join(answer.notes)
        assert not any("mismatch. No amounts" in note for note in answer.notes)


def signs(*rows):
    return [dict(zip(["rash", "itch", "cough", "dx"], row, strict=True)) for row in rows]


def test_all_the_cases_that_are_equally_near_to_a_partial_query_vote(base):
    workspace = base(signs(*["yyyb"] * 10, *["ynya"] * 30, "nnnb"), SIGNED)
    answer = workspace.query("b", {"rash": "y"})
    assert (answer.solution, answer.support) == ("a", {"a": 0.75, "b": 0.25})
    assert "40 voted" in answer.notes[0]
    assert all(one.counts for one in answer.neighbours)
    assert workspace.query("b", {"rash": "y"}, where="itch equals y").support == {"b": 1}


@pytest.mark.parametrize(("votes", "share"), [("plain", 5 / 9), ("inverse-distance", 13 / 21)])
def test_tied_cases_share_only_the_places_that_nearer_ones_leave(base, votes, share):
    rows = [(1, "a"), (1.5, "b"), (1.5, "b"), (1.5, "a"), (9, "b")]
    reasoner = f'reasoner = {{k = 3, votes = "{votes}"}}'
    workspace = base(
        [{"x": x, "y": n, "dx": dx} for n, (x, dx) in enumerate(rows)],
        f'label = "dx"\ncolumns = {{x = "number", y = "number"}}\n{reasoner}',
    )
    answer = workspace.query("b", {"x": 0})
    assert (answer.solution, answer.support["a"]) == ("a", pytest.approx(share, abs=1e-6))


def test_a_tie_between_classes_is_named_and_decides_no_mostly_missing_query(base):
    workspace = base(signs("yyya", "yyyb", "nnnb", "nynb"), SIGNED)
    whole = workspace.query("b", {"rash": "y", "itch": "y", "cough": "y"})
    assert whole.solution == whole.neighbours[0].solution
    assert "are tied" in whole.notes[0]
    assert workspace.query("b", {"rash": "y"}).solution is None
    assert workspace.query("b", {"rash": "unheard of"}).solution is None
    assert workspace.query("b", {"rash": "n"}).solution == "b"


def test_a_taxonomy_proposes_nothing_from_the_sizes_of_its_classes_alone(base):
    cases = [
        {"rash": "yn"[n < 5], "itch": "yn"[n % 2], "cough": f"c{n % 3}", "dx": "ab"[n < 5]}
        for n in range(20)
    ]
    guided = 'reasoner = {kind = "taxonomy", taxonomy = {features = ["rash"]}}'
    workspace = base(cases, SIGNED + guided)
    assert workspace.query("b", {"rash": "n"}).solution == "b"
    assert workspace.query("b", {"itch": "n"}).solution is None


def test_a_rule_proposes_nothing_from_values_that_are_left_out_or_unknown(base):
    cases = [
        {"rash": "yn"[n % 2], "itch": "yn"[n % 3 > 0], "cough": f"c{n % 5}", "dx": "ab"[n % 2]}
        for n in range(60)
    ]
    workspace, rest = base(cases, SIGNED + 'reasoner = {kind = "rules"}'), {"itch": "y"}
    assert workspace.query("b", rest | {"rash": "y"}).solution == "a"
    assert workspace.query("b", rest | {"rash": None}).solution is not None
    assert workspace.query("b", rest | {"rash": "yess"}).solution is None
    assert workspace.query("b", rest).solution is None
