"""Sending cases down a rule set, a whole column at a time."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases, Feature
from maintainer.errors import InputError, unknown
from maintainer.formats.cells.columns import find_column, keys_of
from maintainer.rules.values import Axis, Question, RuleSet, parts

OTHER_CLASS = -2  # a conclusion that is none of the cases' classes, and never equals a label
DIGITS = 9  # distances and costs are rounded, so that equal ones tie and the first wins

Place = tuple[int, tuple[str, ...]]  # a cluster, and sub-rules from its root


def column_of(cases: Cases, name: str) -> tuple[Feature, Floats]:
    """Return the feature that a name means, and its values."""
    names = [feature.name for feature in cases.features]
    if (found := find_column(name, names)) is None:
        raise InputError(unknown("column", name, names))
    place = names.index(found)
    return cases.features[place], cases.values[:, place]


def find_category(name: str, known: Collection[str]) -> str | None:
    """Return the one class or category that a base would take `name` for, if there is one."""
    if name in known:
        return name
    wanted, *keys = keys_of([name, *known])
    alike = [other for other, key in zip(known, keys, strict=True) if key == wanted]
    return alike[0] if len(alike) == 1 else None


def known_category(kind: str, name: str, known: Collection[str]) -> str:
    """Do as `find_category`, but raise InputError with the nearest right name."""
    if (found := find_category(name, known)) is None:
        raise InputError(unknown(kind, name, known))
    return found


def widened(cases: Cases, categories: Mapping[str, Collection[str]]) -> Cases:
    """Give codes to more categories, by column, so that a set can hold one that no case has."""
    features = list(cases.features)
    for column, names in categories.items():
        feature = column_of(cases, column)[0]
        if (known := feature.categories) is not None:
            wider = (*known, *sorted({*names} - {*known}))
            features[cases.features.index(feature)] = replace(feature, categories=wider)
    return replace(cases, features=tuple(features))


def goes_left(question: Question, cases: Cases, rows: Ints) -> Mask:
    """Tell which of the rows meet a question's left side."""
    feature, column = column_of(cases, question.column)
    values = column[rows]
    if question.threshold is None:
        left = _holds(feature, values, question.categories)
    else:
        left = _numbers(feature, values) < question.threshold
    return np.asarray(left | np.isnan(values)) if question.missing == "L" else left


def _numbers(feature: Feature, values: Floats) -> Floats:
    if feature.categories is not None:
        raise InputError(f"The rules read {feature.name!r} as a number. Learn them again.")
    return values


def _holds(feature: Feature, values: Floats, names: tuple[str, ...]) -> Mask:
    if names and feature.categories is None:
        raise InputError(f"The rules read {feature.name!r} as a category. Learn them again.")
    wanted = set(names)
    return np.isin(values, [i for i, name in enumerate(feature.categories or ()) if name in wanted])


def clusters_of(axes: tuple[Axis, ...], cases: Cases) -> Ints:
    """Return each case's nearest centre, judged by the values that it has."""
    if not axes:
        return np.zeros(len(cases), np.int64)
    squares = np.zeros((len(cases), len(axes[0].centres)))
    for axis in axes:
        feature, values = column_of(cases, axis.column)
        if axis.category is None:
            places = _numbers(feature, values)
        else:
            places = np.where(np.isnan(values), np.nan, _holds(feature, values, (axis.category,)))
        squares += np.nan_to_num(((places[:, None] - axis.centres) * axis.weight) ** 2)
    return np.asarray(squares.round(DIGITS).argmin(axis=1))


def reached(rules: RuleSet, cases: Cases) -> dict[Place, Ints]:
    """Return the rows that reach each root, fork and rule."""
    members = clusters_of(rules.axes, cases)
    rows: dict[Place, Ints] = {(c, ()): np.flatnonzero(members == c) for c in range(rules.clusters)}
    for number, (cluster, above) in places_of_forks(rules):
        here = rows[cluster, above]
        left = goes_left(rules.forks[number - 1].question, cases, here)
        rows[cluster, (*above, f"L{number}")] = here[left]
        rows[cluster, (*above, f"R{number}")] = here[~left]
    return rows


def places_of_forks(rules: RuleSet) -> list[tuple[int, Place]]:
    """Return each fork's number and the path to it, parents first."""
    places = {
        parts(name)[1]: (rule.cluster, rule.sub_rules[:depth])
        for rule in rules.rules
        for depth, name in enumerate(rule.sub_rules)
    }
    return sorted(places.items())


def covering(rules: RuleSet, cases: Cases) -> Ints:
    """Return the number of the one rule that covers each case."""
    rows, numbers = reached(rules, cases), np.zeros(len(cases), np.int64)
    for number, rule in enumerate(rules.rules, 1):
        numbers[rows[rule.cluster, rule.sub_rules]] = number
    return numbers


def conclusions(rules: RuleSet, cases: Cases) -> list[str]:
    """Spell each rule's class as `cases` do, for new cases can change the commonest spelling."""
    names = [rule.conclusion for rule in rules.rules]
    spelled = {name: find_category(name, cases.classes) or name for name in set(names)}
    return [spelled[name] for name in names]


def answer(rules: RuleSet, cases: Cases) -> Ints:
    """Return each case's conclusion as a code into `cases.classes`, or OTHER_CLASS."""
    codes = {name: code for code, name in enumerate(cases.classes)}
    by_rule = np.array([codes.get(name, OTHER_CLASS) for name in conclusions(rules, cases)])
    return np.asarray(by_rule[covering(rules, cases) - 1])


def coverage(rules: RuleSet, cases: Cases) -> dict[str | int, Ints]:
    """Return the rows under each sub-rule (by name, within its branch) and rule (by number)."""
    rows = reached(rules, cases)
    covered: dict[str | int, Ints] = {path[-1]: held for (_, path), held in rows.items() if path}
    return covered | {n: rows[r.cluster, r.sub_rules] for n, r in enumerate(rules.rules, 1)}
