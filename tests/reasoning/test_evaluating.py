from dataclasses import replace

import numpy as np
import pytest
from small_bases import cases_of, mixed, on_a_line, settings_of

from maintainer import scan
from maintainer.cases import Evidence
from maintainer.errors import InputError, SettingsError
from maintainer.evaluation.confusion import confusion_of, step_errors
from maintainer.scan.groupings import grouped

LEVELS = ["very stressed", "stressed", "normal", "relaxed", "very relaxed"]
# Table II of the paper on the hybrid stress system: proposed levels by true ones.
TABLE_II = np.array(
    [[12, 1, 2, 0, 0], [1, 10, 2, 2, 0], [0, 1, 13, 4, 0], [0, 1, 4, 10, 2], [0, 0, 0, 2, 1]]
)
ANSWERS, TRUTHS = np.divmod(np.repeat(np.arange(25), TABLE_II.ravel()), 5)


def evaluated(cases, settings=None, **options):
    return scan.evaluate(Evidence.fresh(cases), settings_of(**settings or {}), **options)


def test_the_papers_table_grouped_gives_the_papers_rates():
    places, names = grouped(LEVELS, {"ill": LEVELS[:2], "healthy": LEVELS[2:]}, None)

    found = confusion_of(places[TRUTHS], places[ANSWERS], names)

    ill = found.classes[0]
    assert (ill.true_positives, ill.false_positives) == (24, 6)
    assert (ill.true_negatives, ill.false_negatives) == (36, 2)
    assert [round(r) for r in (ill.sensitivity, ill.specificity, found.accuracy)] == [92, 86, 88]


def test_errors_between_ordered_classes_are_counted_in_steps():
    counts = {own.steps: own.cases for own in step_errors(TRUTHS, ANSWERS)}

    assert counts == {-2: 4, -1: 9, 0: 46, 1: 8, 2: 1}


def test_each_case_is_answered_once_and_never_by_its_own_subject():
    labels = np.arange(60).astype(str).repeat(2)  # only a subject's other case has its class
    cases = cases_of(np.arange(60).repeat(2) + np.tile([0, 0.01], 60), labels)

    leaky = evaluated(cases).measures[0]
    fair = evaluated(replace(cases, subjects=np.arange(60).repeat(2))).measures[0]

    assert np.sum(fair.confusion.matrix, axis=1).tolist() == cases.class_sizes().tolist()
    assert fair.solved == 0 < leaky.solved


def test_measures_stand_side_by_side_as_each_would_alone():
    cases = mixed(150, gap=1)

    both = evaluated(cases, measures=["HVDM", "heom"]).measures
    [alone] = evaluated(cases, {"similarity": {"measure": "hvdm"}}).measures

    assert [(own.measure, own.is_own) for own in both] == [("heom", True), ("hvdm", False)]
    assert both[1].confusion == alone.confusion != both[0].confusion
    assert both[1].gain == pytest.approx(both[1].solved - both[0].solved)


def test_an_order_sorts_the_matrix_and_a_family_can_be_a_group():
    tree = {"ill": ["c1", "c2"], "all": ["ill", "c0"]}
    settings = {"reasoner": {"kind": "taxonomy", "taxonomy": {"tree": tree}}}

    [found] = evaluated(
        mixed(90), settings, order=["c2", "c1", "c0"], groups={"x": ["ill"]}
    ).measures

    assert found.confusion.labels == ["c2", "c1", "c0"]
    assert found.grouped.labels == ["x", "c0"]
    assert found.grouped.matrix[0][0] == np.sum(np.array(found.confusion.matrix)[:2, :2])
    assert sum(own.cases for own in found.steps) == 90


def test_numeric_errors_stand_beside_those_of_changing_nothing():
    cases = on_a_line("a" * 30)
    cases = replace(cases, solutions=cases.values + 3, acceptable=cases.numbers > 5)
    solution = {"columns": ["dose"], "current": ["f0"], "tolerance": 1}

    [dose] = evaluated(cases, {"solution": solution}).measures[0].solutions

    assert (dose.cases, dose.mean_error, dose.baseline_error) == (25, 0, 3)
    assert dose.within_tolerance == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["hvmd"]}, "hvdm"),
        ({"groups": {"x": ["c9"]}}, "c9"),
        ({"groups": {"x": ["c0"], "y": ["C0"]}}, "two groups"),
        ({"groups": {"c1": ["c0"]}}, "named like a class"),
        ({"order": ["c0", "c1"]}, "leaves out 'c2'"),
    ],
)
def test_a_request_that_does_not_fit_is_refused(options, message):
    with pytest.raises(SettingsError, match=message):
        evaluated(mixed(30), **options)


def test_a_base_of_twins_cannot_be_evaluated():
    with pytest.raises(InputError, match="held out"):
        evaluated(on_a_line("ab", [1, 1]))
