"""Labelling unlabelled cases by fuzzy rules, to start a small base with artificial cases.

After Ahmed, Begum and Funk, "A Hybrid Case-Based System in Clinical Diagnosis and Treatment",
which gives neither rules nor inference. Here a rule is as strong as its weakest test, and the
strongest rule gives the label. A test of a missing value fails.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.config.fuzzy import FuzzyInput, FuzzyRules, FuzzySet
from maintainer.errors import SettingsError, unknown

_DIGITS = 9  # strengths that differ only by rounding error tie


@dataclass(frozen=True, eq=False)
class Labelling:
    """What the rules make of each unlabelled case. Store what they label as artificial."""

    rules: FuzzyRules
    rows: Ints  # the unlabelled cases
    classes: tuple[str, ...]  # the base's, and then any that only the rules name
    labels: Ints  # codes into `classes`; UNLABELLED where no rule fires or labels tie
    rule: Ints  # the strongest rule, from 0; -1 where none fires
    strength: Floats

    @property
    def labelled(self) -> Mask:
        """Which of `rows` were given a label."""
        return np.asarray(self.labels != UNLABELLED)

    def reason(self, place: int) -> str:
        """Say why the case at `rows[place]` has its label, or none."""
        rule, strength = self.rule[place], self.strength[place]
        if rule < 0:
            return "no rule fires"
        if self.labels[place] == UNLABELLED:
            return f"rules for different labels tie at {strength:.2f}"
        return f"rule {rule + 1} fires at {strength:.2f}: {self.rules.rules[rule]}"


def label_by_rules(cases: Cases, rules: FuzzyRules) -> Labelling:
    """Label the cases that have no label. Raise SettingsError if a rule's column is unfit."""
    rows = np.flatnonzero(cases.labels == UNLABELLED)
    classes, concluded = _conclusions(cases.classes, rules)
    strengths = rule_strengths(cases.take(rows), rules)
    best, strength = strengths.argmax(axis=0), strengths.max(axis=0)
    fires = strength > rules.threshold
    tied = ((strengths == strength) & (concluded[:, None] != concluded[best])).any(axis=0)
    labels = np.where(fires & ~tied, concluded[best], UNLABELLED)
    return Labelling(rules, rows, classes, labels, np.where(fires, best, -1), strength)


def rule_strengths(cases: Cases, rules: FuzzyRules) -> Floats:
    """Return how far each rule holds for each case, from 0 to 1: rules by cases."""
    values = {name: _input_values(cases, given) for name, given in rules.inputs.items()}
    strengths = np.ones((len(rules.rules), len(cases)))
    for strength, rule in zip(strengths, rules.rules, strict=True):
        for name, term in rule.when.items():
            held = membership(values[name], rules.inputs[name].sets[term])
            np.minimum(strength, held, out=strength)
    return strengths.round(_DIGITS)


def membership(values: Floats, shape: FuzzySet) -> Floats:
    """Return how far each value belongs to a set. A missing one does not."""
    held: Floats = np.ones(len(values))
    if shape.rises:
        held = _ramp(values, *shape.rises)
    if shape.falls:
        held = np.minimum(held, _ramp(-values, -shape.falls[1], -shape.falls[0]))
    return np.where(np.isnan(values), 0.0, held)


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
    for known, place in numeric.items():
        if _key(known) == _key(name):
            return cases.values[:, place]
    raise SettingsError(f"Fix the fuzzy rules: {unknown('numeric column', name, numeric)}")


def _conclusions(known: tuple[str, ...], rules: FuzzyRules) -> tuple[tuple[str, ...], Ints]:
    """Return all the classes and each rule's, in the base's own spelling where it has one."""
    classes = list(known)
    for rule in rules.rules:
        if _key(rule.then) not in map(_key, classes):
            classes.append(rule.then)
    codes = {_key(name): code for code, name in enumerate(classes)}
    codes |= {name: code for code, name in enumerate(known)}
    return tuple(classes), np.array([codes.get(r.then, codes[_key(r.then)]) for r in rules.rules])


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
