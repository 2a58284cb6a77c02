"""Labelling cases by fuzzy rules, to start a small base with artificial cases.

After Ahmed, Begum and Funk, "A Hybrid Case-Based System in Clinical Diagnosis and Treatment",
which gives neither rules nor inference. Here a rule is as strong as its weakest test, and the
strongest rule gives the label. A case gets none if a rule for another label is as strong, or
could be if a missing value were known.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.config.fuzzy import FuzzyInput, FuzzyRules, FuzzySet
from maintainer.errors import SettingsError, unknown
from maintainer.formats import find_column

_DIGITS = 9  # strengths that differ only by rounding error tie


@dataclass(frozen=True, eq=False)
class Labelling:
    """What the rules make of each case. Store what they label as artificial."""

    rules: FuzzyRules
    rule: Ints  # the strongest, from 0
    strength: Floats
    tied: Mask  # a rule for another label is as strong
    uncertain: Mask  # such a rule could be as strong, given the missing values

    @property
    def labelled(self) -> Mask:
        """Which cases the rules settle."""
        return np.asarray((self.strength > self.rules.threshold) & ~self.uncertain)

    @property
    def labels(self) -> list[str]:
        """The labels of those cases, as the rules spell them."""
        return [self.rules.rules[rule].then for rule in self.rule[self.labelled]]

    def why_unlabelled(self, row: int) -> str:
        if self.strength[row] <= self.rules.threshold:
            return "no rule fires"
        if self.tied[row]:
            return f"rules for different labels tie at {self.strength[row]:.2f}"
        return "a missing value could change the label"


def label_by_rules(cases: Cases, rules: FuzzyRules) -> Labelling:
    """Apply the rules to every case. Raise SettingsError if a rule's column is unfit."""
    strengths = rule_strengths(cases, rules)
    best, strength = strengths.argmax(axis=0), strengths.max(axis=0)
    concluded = np.unique([rule.then for rule in rules.rules], return_inverse=True)[1]
    is_rival = concluded[:, None] != concluded[best]
    tied = (is_rival & (strengths == strength)).any(axis=0)
    uncertain = (is_rival & (rule_strengths(cases, rules, missing=1) >= strength)).any(axis=0)
    return Labelling(rules, best, strength, tied, uncertain)


def rule_strengths(cases: Cases, rules: FuzzyRules, missing: float = 0) -> Floats:
    """Return how far each rule holds, from 0 to 1, with a row a rule and a column a case.

    `missing` is how far a test of a missing value holds.
    """
    values = {name: _input_values(cases, given) for name, given in rules.inputs.items()}
    strengths = np.ones((len(rules.rules), len(cases)))
    for strength, rule in zip(strengths, rules.rules, strict=True):
        for name, term in rule.when.items():
            held = membership(values[name], rules.inputs[name].sets[term])
            np.minimum(strength, np.where(np.isnan(values[name]), missing, held), out=strength)
    return strengths.round(_DIGITS)


def membership(values: Floats, shape: FuzzySet) -> Floats:
    """Return how far each known value belongs to a set."""
    held: Floats = np.ones(len(values))
    if shape.rises:
        held = _ramp(values, *shape.rises)
    if shape.falls:
        held = np.minimum(held, _ramp(-values, -shape.falls[1], -shape.falls[0]))
    return held


def _ramp(values: Floats, foot: float, top: float) -> Floats:
    if foot == top:
        return (values >= top).astype(float)
    return np.clip((values - foot) / (top - foot), 0, 1)


def _input_values(cases: Cases, given: FuzzyInput) -> Floats:
    if given.column is not None:
        return _column(cases, given.column)
    columns = np.array([_column(cases, name) for name in given.share_of])
    share = np.less(columns, given.below or 0.0).mean(axis=0)
    return np.where(np.isnan(columns).any(axis=0), np.nan, share)


def _column(cases: Cases, name: str) -> Floats:
    numeric = {f.name: at for at, f in enumerate(cases.features) if f.categories is None}
    if (found := find_column(name, numeric)) is None:
        raise SettingsError(f"Fix the fuzzy rules: {unknown('numeric column', name, numeric)}")
    return cases.values[:, numeric[found]]
