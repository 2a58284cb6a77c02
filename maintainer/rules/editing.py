"""Changes to a rule set, as values that can be shown and then applied."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from maintainer.cases import Cases
from maintainer.errors import InputError, RefusedError
from maintainer.rules.answering import column_of, known_category
from maintainer.rules.values import OTHER, Edit, Fork, Question, RuleSet, Side


@dataclass(frozen=True)
class Move:
    """A change to a fork, and so to both its sub-rules."""

    fork: int
    before: Question
    edit: Edit

    def __str__(self) -> str:
        after = self.before.edited(self.edit)
        return "; ".join(
            f"{side}{self.fork} stays {old}, now by choice"
            if (old := self.before.worded(side)) == after.worded(side)
            else f"{side}{self.fork} from {old} to {after.worded(side)}"
            for side in OTHER
        )

    def worded(self, side: Side) -> str:
        """Word briefly what becomes of one sub-rule."""
        new = self.before.edited(self.edit).worded(side)
        if new == self.before.worded(side):
            return f"{side}{self.fork} stays {new}, now by choice"
        return f"{side}{self.fork} becomes {new}"

    def was_made_for(self, rules: RuleSet) -> bool:
        is_there = 1 <= self.fork <= len(rules.forks)
        return is_there and rules.forks[self.fork - 1].question == self.before


@dataclass(frozen=True)
class Conclude:
    """A change to a rule's conclusion."""

    rule: int
    before: str  # the whole rule, worded
    conclusion: str

    def __str__(self) -> str:
        return f"rule {self.rule} ({self.before}) concludes {self.conclusion}"

    def was_made_for(self, rules: RuleSet) -> bool:
        return 1 <= self.rule <= len(rules.rules) and rules.worded(self.rule) == self.before


Change = Move | Conclude


def edit_sub_rule(
    rules: RuleSet,
    cases: Cases,
    sub_rule: str,
    *,
    threshold: float | None = None,
    categories: Collection[str] | None = None,
    takes_missing: bool | None = None,
) -> Move:
    """Give a sub-rule a threshold, or its whole set, or say if it takes missing values.

    Its sibling gets the rest of the categories in `cases`; unseen ones stay on the right.
    """
    side, number = rules.locate(sub_rule)
    before = rules.forks[number - 1].question
    known = column_of(cases, before.column)[0].categories
    if threshold is None and categories is None and takes_missing is None:
        raise InputError(f"Say what to change in {sub_rule}: its threshold, set or missing values.")
    if threshold is not None and known is not None:
        raise InputError(f"{before.column!r} holds categories: give a set, not a threshold.")
    if categories is not None and known is None:
        raise InputError(f"{before.column!r} holds numbers: give a threshold, not a set.")
    if threshold is not None and not math.isfinite(threshold):
        raise InputError(f"A threshold must be a finite number, not {threshold}.")
    placed = {}
    if categories is not None:
        names = sorted({*(known or ()), *before.categories})
        wanted = {known_category(f"{before.column} category", name, names) for name in categories}
        placed = {name: side if name in wanted else OTHER[side] for name in names}
    missing = None if takes_missing is None else side if takes_missing else OTHER[side]
    edit = Edit(threshold=threshold, categories=tuple(placed.items()), missing=missing)
    return Move(fork=number, before=before, edit=edit)


def edit_conclusion(rules: RuleSet, cases: Cases, rule: int, conclusion: str) -> Conclude:
    """Have a rule conclude another of the classes in `cases`."""
    name = known_category("class", conclusion, cases.classes)
    return Conclude(rule=rule, before=rules.worded(rule), conclusion=name)


def apply(rules: RuleSet, changes: Iterable[Change]) -> RuleSet:
    """Return the changed rules. Each change must have been made for `rules` as they are."""
    forks, concluded = list(rules.forks), list(rules.rules)
    for change in changes:
        if not change.was_made_for(rules):
            raise RefusedError(
                f"The rules have changed since this was proposed: {change}. "
                "Look at them and propose it again."
            )
        if isinstance(change, Conclude):
            update = {"conclusion": change.conclusion, "by_hand": True}
            concluded[change.rule - 1] = concluded[change.rule - 1].model_copy(update=update)
        else:
            fork = forks[change.fork - 1]
            edit = (fork.edit or Edit()).then(change.edit)
            forks[change.fork - 1] = Fork(learned=fork.learned, edit=edit)
    return RuleSet(forks=tuple(forks), rules=tuple(concluded), axes=rules.axes)
