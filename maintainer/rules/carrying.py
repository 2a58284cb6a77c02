"""Carrying an expert's changes over to newly learned rules.

Numbers and paths mean nothing in another tree. So a change follows the cases: it goes to the
fork or rule that is unchanged or treats much the same stored cases, and is reported as lost if
there is none.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Cases
from maintainer.rules.answering import Place, goes_left, places_of_forks, reached
from maintainer.rules.editing import Conclude, Move, apply
from maintainer.rules.values import OTHER, Edit, Fork, Question, RuleSet, parts

SAME_CASES = 0.75  # the least overlap: the cases in both, over those in either


@dataclass(frozen=True)
class Relearned:
    """New rules. Each change that an expert had made is worded in `carried` or in `lost`."""

    rules: RuleSet
    carried: list[str]  # as they stand in the new rules
    lost: list[str]  # as they stood in the old, each with the reason


def carry_over(old: RuleSet, new: RuleSet, cases: Cases) -> Relearned:
    """Put the changes in `old` into the newly learned `new`. Both must fit the `cases`."""
    rows, carried, lost = reached(old, cases), [], []
    for number, place in places_of_forks(old):
        if (fork := old.forks[number - 1]).edit is None:
            continue
        if move := _carried_edit(fork, _route(old, place), rows[place], new, cases):
            new = apply(new, [move])
            carried.append(str(move))
        else:
            was, column = (
                Move(fork=number, before=fork.learned, edit=fork.edit),
                fork.learned.column,
            )
            lost.append(f"{was} (no new fork divides much the same cases by {column})")
    for number, rule in enumerate(old.rules, 1):
        if not rule.by_hand:
            continue
        place = rule.cluster, rule.sub_rules
        if kept := _carried_conclusion(
            rule.conclusion, _route(old, place), rows[place], new, cases
        ):
            new = apply(new, [kept])
            carried.append(str(kept))
        else:
            lost.append(
                f"rule {number}: {old.worded(number)} (no new rule covers much the same cases)"
            )
    return Relearned(new, carried, lost)


def _route(rules: RuleSet, place: Place) -> object:
    """Describe a place without its numbers. Equal routes hold the same cases, even unseen ones."""
    cluster, path = place
    return rules.axes, cluster, [(s, rules.forks[n - 1].question) for s, n in map(parts, path)]


def _carried_edit(fork: Fork, route: object, here: Ints, new: RuleSet, cases: Cases) -> Move | None:
    edit, rows = fork.edit or Edit(), reached(new, cases)
    olds = [_sides(question, here, cases) for question in (fork.learned, fork.question)]
    best, found = 0.0, None
    for number, place in places_of_forks(new):
        other = new.forks[number - 1]
        if other.edit is not None or other.learned.column != fork.learned.column:
            continue
        if other.learned == fork.learned and _route(new, place) == route:
            return Move(fork=number, before=other.learned, edit=edit)
        sides = _sides(other.learned, rows[place], cases)
        ways = [(sides, edit)]
        if edit.threshold is None:  # a set may now be listed from its other side
            ways.append((sides[::-1], _mirrored(edit)))
        for news, carried in ways:
            overlap = max(min(map(_overlap, old, news, strict=True)) for old in olds)
            if overlap >= SAME_CASES and overlap > best:
                best, found = overlap, Move(fork=number, before=other.learned, edit=carried)
    return found


def _carried_conclusion(
    conclusion: str, route: object, here: Ints, new: RuleSet, cases: Cases
) -> Conclude | None:
    rows = reached(new, cases)
    for number, rule in enumerate(new.rules, 1):
        place = rule.cluster, rule.sub_rules
        if _route(new, place) == route or _overlap(here, rows[place]) >= SAME_CASES:
            return Conclude(rule=number, before=new.worded(number), conclusion=conclusion)
    return None


def _sides(question: Question, rows: Ints, cases: Cases) -> list[Ints]:
    left = goes_left(question, cases, rows)
    return [rows[left], rows[~left]]


def _mirrored(edit: Edit) -> Edit:
    categories = tuple((name, OTHER[side]) for name, side in edit.categories)
    return Edit(categories=categories, missing=edit.missing and OTHER[edit.missing])


def _overlap(first: Ints, second: Ints) -> float:
    both = len(np.intersect1d(first, second, assume_unique=True))
    return both / max(len(first) + len(second) - both, 1)
