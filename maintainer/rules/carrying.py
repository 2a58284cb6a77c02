"""Carrying an expert's changes over to newly learned rules.

Numbers and paths mean nothing in another tree. So a change follows the cases: it goes to the
fork or rule that is unchanged or treats much the same stored cases, and is reported as lost if
there is none.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Cases
from maintainer.errors import InputError
from maintainer.rules.answering import Path, goes_left, places_of_forks, reached
from maintainer.rules.editing import Conclude, Move, apply
from maintainer.rules.values import OTHER, Edit, Fork, Question, RuleSet, parts

SAME_CASES = 0.75  # the least overlap: the cases in both, over those in either


@dataclass(frozen=True)
class Fate:
    """What became of one accepted change."""

    change: str
    carried: bool
    note: str  # where it went, or why it could not


@dataclass(frozen=True)
class Relearned:
    """New rules, with one fate for every fork and conclusion that an expert had changed."""

    rules: RuleSet
    fates: tuple[Fate, ...]

    @property
    def lost(self) -> tuple[Fate, ...]:
        return tuple(fate for fate in self.fates if not fate.carried)


def carry_over(old: RuleSet, new: RuleSet, cases: Cases) -> Relearned:
    """Put the changes in `old` into the newly learned `new`, judging likeness on `cases`."""
    moves = {
        number: Move(fork=number, before=fork.learned, edit=fork.edit)
        for number, fork in enumerate(old.forks, 1)
        if fork.edit is not None
    }
    settled = {
        number: f"rule {number}: {old.worded(number)}"
        for number, rule in enumerate(old.rules, 1)
        if rule.by_hand
    }
    try:
        rows = reached(old, cases)
    except InputError:
        note = "the old rules use a column that is gone or has changed its type"
        changes = [*moves.values(), *settled.values()]
        return Relearned(new, tuple(Fate(str(change), False, note) for change in changes))
    fates, places = [], dict(places_of_forks(old))
    for number, move in moves.items():
        fork, place = old.forks[number - 1], places[number]
        heir = _heir_of_fork(fork, _route(old, place), rows[place], new, cases)
        if heir:
            new = apply(new, [heir])
        lack = f"no new fork divides much the same cases by {move.before.column}"
        fates.append(Fate(str(move), heir is not None, str(heir or lack)))
    for number, text in settled.items():
        rule = old.rule(number)
        place = rule.cluster, rule.sub_rules
        kept = _heir_of_rule(rule.conclusion, _route(old, place), rows[place], new, cases)
        if kept:
            new = apply(new, [kept])
        lack = "no new rule covers much the same cases"
        fates.append(Fate(text, kept is not None, str(kept or lack)))
    return Relearned(new, tuple(fates))


def _route(rules: RuleSet, place: Path) -> object:
    """Describe a place without its numbers. Equal routes hold the same cases, even unseen ones."""
    cluster, path = place
    return rules.axes, cluster, [(s, rules.forks[n - 1].question) for s, n in map(parts, path)]


def _heir_of_fork(fork: Fork, route: object, here: Ints, new: RuleSet, cases: Cases) -> Move | None:
    edit, rows = fork.edit or Edit(), reached(new, cases)
    olds = [_sides(question, here, cases) for question in (fork.learned, fork.question)]
    best, heir = 0.0, None
    for number, place in places_of_forks(new):
        rival = new.forks[number - 1]
        if rival.edit is not None or rival.learned.column != fork.learned.column:
            continue
        if rival.learned == fork.learned and _route(new, place) == route:
            return Move(fork=number, before=rival.learned, edit=edit)
        sides = _sides(rival.learned, rows[place], cases)
        ways = [(sides, edit)]
        if edit.threshold is None:  # a set may now be listed from its other side
            ways.append((sides[::-1], _mirrored(edit)))
        for news, carried in ways:
            overlap = max(min(map(_overlap, old, news)) for old in olds)
            if overlap >= SAME_CASES and overlap > best:
                best, heir = overlap, Move(fork=number, before=rival.learned, edit=carried)
    return heir


def _heir_of_rule(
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
