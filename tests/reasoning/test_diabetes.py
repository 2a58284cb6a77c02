import runpy
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from small_bases import example

from maintainer import formats, scan
from maintainer.config import Definition, checked, parse_toml
from maintainer.errors import InputError, SettingsError
from maintainer.formats.definition_checks import check_definition
from maintainer.formats.guessing.template import definition_toml
from maintainer.workflow.bases.settings import loosened
from maintainer.workflow.cases.intake import Intake

VISITS = """id,patient,day,dose,New Dose,after,dx
1,p,2024-03-01,10,12,good,a
2,p,2024-01-01,8,10,poor,b
3,q,2024-02-01,10,,,a
"""
DEFINITION = """
label = "dx"
id = "id"
subject = "patient"
visit = "day"
solution = { columns = ["new_dose"], current = ["dose"], tolerance = 1 }
outcome = { columns = ["after"], acceptable = [{ column = "after", equals = "good" }] }
"""


@pytest.fixture(scope="module")
def diabetes():
    return example("diabetes")


def read(folder, cases=VISITS, definition=DEFINITION):
    (folder / "visits.csv").write_text(cases)
    (folder / "visits.toml").write_text(definition)
    guess, table = Intake(folder / "visits.csv", definition=folder / "visits.toml").read()
    check_definition(guess.definition, table)
    return formats.to_cases(table, guess.definition)[0]


def test_solutions_outcomes_and_visits_are_read_but_are_no_features(tmp_path):
    cases = read(tmp_path)

    assert [feature.name for feature in cases.features] == ["dose"]
    np.testing.assert_array_equal(cases.solutions[:, 0], [12, 10, np.nan])
    assert cases.acceptable.tolist() == [True, False, False]
    assert cases.history(0).tolist() == [1, 0]


def test_a_mistyped_dose_is_refused_by_its_line(tmp_path):
    typed = DEFINITION + 'columns = { new_dose = "number" }'

    with pytest.raises(InputError, match=r"(?is)line 3.*1O"):
        read(tmp_path, VISITS.replace("8,10", "8,1O"), typed)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["new_dose"]', '["new_dosis"]', "New Dose"),
        ('["new_dose"]', '["dx"]', "cannot also be"),
        ('["dose"]', '["after"]', r"solution\.current"),
        ('"good"', '"god"', "good"),
        ('visit = "day"', 'visit = "after"', "number"),
        ("tolerance = 1", "tolerance = [1, 2]", "one entry for each"),
    ],
)
def test_a_solution_that_does_not_fit_the_columns_is_refused(tmp_path, old, new, message):
    with pytest.raises(SettingsError, match=message):
        read(tmp_path, definition=DEFINITION.replace(old, new))


def test_a_wider_tolerance_counts_as_a_loosened_guard():
    strict, wide = (
        Definition(label="dx", solution={"columns": ["dose"], "tolerance": t}) for t in (1, 2)
    )

    assert loosened(strict, wide) == ["the tolerance of dose was raised or dropped"]
    assert loosened(wide, strict) == []


def test_the_shipped_base_is_what_the_simulator_writes():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "simulate_diabetes.py"))

    shipped = (files("maintainer.data") / "diabetes.arff").read_text("utf-8")

    assert shipped.startswith("% SIMULATED")
    assert shipped.splitlines() == tool["simulated_text"]().splitlines()


def test_its_definition_survives_being_written_out(diabetes):
    _, definition = diabetes

    written = parse_toml(definition_toml(definition), "it")

    assert checked(Definition, written, "it") == definition
    assert definition.simulated


def test_its_reasoner_finds_the_simulated_states_and_dose_changes(diabetes):
    [found] = scan.evaluate(*diabetes).measures

    assert len(found.confusion.labels) == 12
    assert found.confusion.accuracy > 90
    assert all(dose.mean_error < dose.baseline_error / 2 for dose in found.solutions)
