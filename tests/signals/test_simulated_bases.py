"""The shipped stress bases, and the simulator that makes them."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from maintainer.config import Definition, checked, parse_toml
from maintainer.formats import admit, check_definition, read_file, to_cases
from maintainer.fuzzy import label_by_rules
from maintainer.signals import load_protocol, measure, read_recording
from maintainer.signals.simulation import LEVELS

ROOT = Path(__file__).parents[2]
DATA = ROOT / "data"


def declared(model, name):
    return checked(model, parse_toml((DATA / name).read_text("utf-8"), name), name)


def shipped(name):
    definition = declared(Definition, f"{name}.toml")
    table = admit(read_file(DATA / f"{name}.arff"), definition)
    check_definition(definition, table)
    return to_cases(table, definition)[0]


def ranks(classes, labels):
    return np.array([LEVELS.index(name) for name in classes])[labels]


def test_the_shipped_files_are_what_the_simulator_makes():
    made = runpy.run_path(str(ROOT / "tools/simulate_stress.py"))["simulated_files"]()

    assert len(made) == 3
    assert [name for name, text in made.items() if (DATA / name).read_text("utf-8") != text] == []


@pytest.mark.parametrize("name", ["stress", "stress-training"])
def test_a_simulated_base_says_so(name):
    text = (DATA / f"{name}.arff").read_text("utf-8")

    assert text.startswith("% SIMULATED")
    assert f"@RELATION {name}-simulated\n" in text
    assert declared(Definition, f"{name}.toml").description.startswith("Simulated")


@pytest.mark.parametrize("name", ["stress", "stress-training"])
def test_a_simulated_base_can_be_learnt_but_its_classes_overlap(name):
    cases = shipped(name)
    values = cases.values[:, ~cases.nominal]
    scaled = values / np.ptp(values, axis=0)
    distances = np.linalg.norm(scaled[:, None] - scaled, axis=2) + np.diag([np.inf] * len(cases))

    assert 0.55 < np.mean(cases.labels[distances.argmin(axis=1)] == cases.labels) < 0.9


def test_the_shipped_rules_are_seldom_more_than_a_level_out():
    cases = shipped("stress")

    found = label_by_rules(cases, declared(Definition, "stress.toml").fuzzy)

    errors = np.abs(
        np.array([LEVELS.index(one) for one in found.labels]) - ranks(cases.classes, cases.labels)
    )
    assert found.labelled.all()
    assert np.mean(errors <= 1) > 0.9


def test_the_sample_recording_gives_columns_of_the_stress_base():
    protocol = load_protocol()

    profile = measure(read_recording(DATA / "stress-simulated-recording.csv", protocol), protocol)

    assert set(profile.features) < set(declared(Definition, "stress.toml").columns)
    assert len(profile.gaps) == 1


def test_the_stress_base_orders_its_levels_as_the_simulator_does():
    assert declared(Definition, "stress.toml").evaluation.class_order == LEVELS
