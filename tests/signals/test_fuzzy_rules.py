"""Fuzzy rules that label artificial cases."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skfuzzy import trapmf

from maintainer.cases import UNLABELLED, Cases, Feature
from maintainer.config import checked, parse_toml
from maintainer.config.fuzzy import FuzzyRules, FuzzySet
from maintainer.errors import SettingsError
from maintainer.fuzzy import label_by_rules, membership, rule_strengths

FEVER = """
rules = [
    { when = { heat = "low" }, then = "Well" },
    { when = { heat = "high", pulse = "fast" }, then = "ill" },
]
inputs.heat = { column = "Heat", sets = { low.falls = [37, 39], high.rises = [37, 39] } }
inputs.pulse = { column = "pulse", sets.fast.rises = [80, 100] }
"""


def rules(text=FEVER):
    return checked(FuzzyRules, parse_toml(text, "rules"), "rules")


def cases(*values):
    features, labels = [Feature("heat"), Feature("pulse")], np.full(len(values), UNLABELLED)
    return Cases.build(features, np.array(values, float), [], labels)


def test_the_strongest_rule_gives_the_label_and_is_as_strong_as_its_weakest_test():
    found = label_by_rules(cases((36, 60), (38.5, 92), (36, np.nan)), rules())

    assert found.labels == ["Well", "ill", "Well"]
    assert found.strength.tolist() == [1, 0.6, 1]


def test_labels_that_differ_only_in_capitals_stay_apart():
    alleles = rules(FEVER.replace("Well", "AA").replace("ill", "Aa"))

    assert label_by_rules(cases((36, 60), (40, 120)), alleles).labels == ["AA", "Aa"]


@pytest.mark.parametrize(
    ("case", "setting", "reason"),
    [
        ((40, 60), "", "no rule fires"),
        ((40, np.nan), "", "no rule fires"),
        ((40, 84), "threshold = 0.2", "no rule fires"),
        ((38.9, np.nan), "", "a missing value could change the label"),
        ((38, 120), "", "rules for different labels tie at 0.50"),
    ],
)
def test_a_case_that_the_rules_leave_open_stays_unlabelled(case, setting, reason):
    found = label_by_rules(cases(case), rules(setting + FEVER))

    assert (found.labelled.tolist(), found.why_unlabelled(0)) == ([False], reason)


def test_a_generalised_feature_is_the_share_of_columns_below_a_bound():
    share = rules("""
        inputs.down = { share_of = ["heat", "pulse"], below = 0, sets.all.rises = [0, 1] }
        rules = [{ when.down = "all", then = "ill" }]
    """)

    strengths = rule_strengths(cases((-1, -2), (-1, 0), (1, 2), (-1, np.nan)), share)

    assert strengths.tolist() == [[1, 0.5, 0, 0]]


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ('"Heat"', '"heet"', "numeric column 'heet'. Did you mean 'heat'"),
        ('heat = "low"', 'heat = "lo"', "rule 1: Unknown set 'lo'"),
        ('pulse = "fast"', 'puls = "fast"', "rule 2: Unknown input 'puls'"),
        ("[80, 100]", "[100, 80]", "from low to high"),
        ('column = "pulse"', 'share_of = ["pulse"]', "share_of and below go together"),
    ],
)
def test_faulty_rules_are_refused_with_the_reason(right, wrong, reason):
    with pytest.raises(SettingsError, match=reason):
        label_by_rules(cases((36, 60)), rules(FEVER.replace(right, wrong)))


@settings(derandomize=True, max_examples=40, database=None, deadline=None)
@given(st.lists(st.integers(-5, 5), min_size=4, max_size=4).map(sorted))
def test_membership_agrees_with_scikit_fuzzy(corners):
    values = np.arange(-6, 6, 0.25)

    held = membership(values, FuzzySet(rises=corners[:2], falls=corners[2:]))

    assert held == pytest.approx(trapmf(values, corners))
