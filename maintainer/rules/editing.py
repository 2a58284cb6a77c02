"""Changes to a rule set, as values that can be shown, stored and then applied."""

import math
from collections.abc import Collection, Iterable

from maintainer.cases import Cases
from maintainer.config import Settings
from maintainer.errors import InputError, RefusedError
from maintainer.rules.answering import column_of, named
from maintainer.rules.values import OTHER, Edit, Fork, Question, RuleSet, Side

STALE = "The rules have changed since this was proposed: {}. Look at them and propose it again."


class Move(Settings):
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


class Conclude(Settings):
    """A change to a rule's conclusion."""

    rule: int
    before: str  # the whole rule, worded
    conclusion: str

    def __str__(self) -> str:
        return f"rule {self.rule} ({self.before}) concludes {self.conclusion}"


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
        wanted = {named(f"{before.column} category", name, names) for name in categories}
        placed = {name: side if name in wanted else OTHER[side] for name in names}
    missing = None if takes_missing is None else side if takes_missing else OTHER[side]
    edit = Edit(threshold=threshold, categories=tuple(placed.items()), missing=missing)
    return Move(fork=number, before=before, edit=edit)


def edit_conclusion(rules: RuleSet, cases: Cases, rule: int, conclusion: str) -> Conclude:
    """Have a rule conclude another of the classes in `cases`."""
    name = named("class", conclusion, cases.classes)
    return Conclude(rule=rule, before=rules.worded(rule), conclusion=name)


def apply(rules: RuleSet, changes: Iterable[Change]) -> RuleSet:
    """Return the changed rules. Each change must have been made for `rules` as they are."""
    forks, changed = list(rules.forks), list(rules.rules)
    for change in changes:
        if isinstance(change, Conclude):
            if not 1 <= change.rule <= len(changed) or rules.worded(change.rule) != change.before:
                raise RefusedError(STALE.format(change))
            update = {"conclusion": change.conclusion, "by_hand": True}
            changed[change.rule - 1] = changed[change.rule - 1].model_copy(update=update)
            continue
        place = change.fork - 1
        if not 0 <= place < len(forks) or rules.forks[place].question != change.before:
            raise RefusedError(STALE.format(change))
        edit = (forks[place].edit or Edit()).then(change.edit)
        forks[place] = Fork(learned=forks[place].learned, edit=edit)
    return RuleSet(forks=tuple(forks), rules=tuple(changed), axes=rules.axes)
