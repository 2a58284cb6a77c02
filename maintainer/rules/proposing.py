"""The least changes that make a rule cover a case."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import Cases
from maintainer.config.rules import RuleSettings
from maintainer.errors import InputError, SettingsError, unknown
from maintainer.formats.cells.columns import find_column
from maintainer.rules.answering import DIGITS, column_of
from maintainer.rules.editing import Move
from maintainer.rules.matching import match
from maintainer.rules.values import SECONDS_A_DAY, Edit, Question, RuleSet, Side, parts


@dataclass(frozen=True)
class Adaptation:
    """The changes after which one rule covers a case and matches it in full."""

    rule: int
    conclusion: str
    cost: float
    changes: tuple[Move, ...]


def propose(rules: RuleSet, case: Cases, stored: Cases, settings: RuleSettings) -> list[Adaptation]:
    """Return an adaptation for each rule of the case's cluster, the cheapest first.

    A threshold costs the share of the stored range that it moves, a category or the missing
    values cost 1 to move, and each cost is multiplied by its column's severity. Confirming the
    way that a missing value already goes is free; a full match needs no changes.
    """
    severities, adaptations = _severities(settings, stored), []
    for near in match(rules, case, settings).rules:
        cost, moves = 0.0, []
        for side, number in map(parts, near.unmet):
            question = rules.forks[number - 1].question
            edit, size = _least_edit(question, side, case, stored)
            cost += size * severities[column_of(stored, question.column)[0].name]
            moves.append(Move(fork=number, before=question, edit=edit))
        conclusion = rules.rule(near.rule).conclusion
        adaptations.append(Adaptation(near.rule, conclusion, cost, tuple(moves)))
    return sorted(adaptations, key=lambda each: (round(each.cost, DIGITS), len(each.changes)))


def _severities(settings: RuleSettings, stored: Cases) -> dict[str, float]:
    severities = {feature.name: 1.0 for feature in stored.features}
    for name, severity in settings.severities.items():
        if (column := find_column(name, severities)) is None:
            raise SettingsError(f"rules.severities: {unknown('column', name, severities)}")
        severities[column] = severity
    return severities


def _least_edit(question: Question, side: Side, case: Cases, stored: Cases) -> tuple[Edit, float]:
    feature, [value] = column_of(case, question.column)
    if np.isnan(value):
        return Edit(missing=side), float(side != question.missing)
    if feature.categories is not None:
        if not 0 <= value < len(feature.categories):
            raise InputError(f"The case's {feature.name!r} has no name, so no set can hold it.")
        return Edit(categories=((feature.categories[int(value)], side),)), 1.0
    values = column_of(stored, question.column)[1]
    threshold = _just_above(float(value), values, feature.is_date) if side == "L" else float(value)
    known = values[~np.isnan(values)]
    span = float(np.ptp(known)) if len(known) else 0.0
    if question.threshold is None or not span:
        return Edit(threshold=threshold), 1.0
    return Edit(threshold=threshold), abs(threshold - question.threshold) / span


def _just_above(value: float, stored: Floats, is_date: bool) -> float:
    """Step up by one in the last digit, 56 to 57 or 1.75 to 1.76, but past no stored value."""
    written = Decimal(repr(value).removesuffix(".0"))
    stepped = float(written + Decimal(1).scaleb(min(int(written.as_tuple().exponent), 0)))
    if is_date and value % 1:
        stepped = value + 1 / SECONDS_A_DAY
    stepped = max(stepped, math.nextafter(value, math.inf))
    return float(stored[stored > value].min(initial=stepped))
