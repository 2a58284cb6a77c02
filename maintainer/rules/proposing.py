"""The least changes that make a rule cover a case."""

import math
from decimal import Decimal

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import Cases
from maintainer.config import Settings
from maintainer.config.rules import RuleSettings
from maintainer.errors import InputError, SettingsError, unknown
from maintainer.rules.answering import column_of, respelled
from maintainer.rules.editing import Move
from maintainer.rules.matching import match
from maintainer.rules.values import SECONDS_A_DAY, Edit, Question, RuleSet, Side, parts


class Adaptation(Settings):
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
    columns = [feature.name for feature in stored.features]
    severities = {respelled(name, columns): s for name, s in settings.severities.items()}
    if strangers := [name for name in severities if name not in columns]:
        raise SettingsError(f"severities: {unknown('column', strangers[0], columns)}")
    adaptations = []
    for near in match(rules, case, settings).rules:
        cost, moves = 0.0, []
        for side, number in map(parts, near.unmet):
            question = rules.forks[number - 1].question
            edit, size = _least_edit(question, side, case, stored)
            cost += size * severities.get(respelled(question.column, columns), 1)
            moves.append(Move(fork=number, before=question, edit=edit))
        adaptations.append(
            Adaptation(rule=near.rule, conclusion=near.conclusion, cost=cost, changes=tuple(moves))
        )
    return sorted(adaptations, key=lambda each: (round(each.cost, 9), len(each.changes)))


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
