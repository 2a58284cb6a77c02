"""A rule set as a frozen value. It holds names and no codes, so it outlives new cases."""

from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from maintainer.config import Settings
from maintainer.errors import NotFoundError, unknown

Side = Literal["L", "R"]
OTHER: dict[Side, Side] = {"L": "R", "R": "L"}
SECONDS_A_DAY = 86_400


class Edit(Settings):
    """What an expert has said of one fork. What is left out stays as learned."""

    threshold: float | None = None
    categories: tuple[tuple[str, Side], ...] = ()
    missing: Side | None = None

    def then(self, later: Edit) -> Edit:
        """Return both edits as one. Where they differ, the later holds."""
        return Edit(
            threshold=self.threshold if later.threshold is None else later.threshold,
            categories=tuple(sorted(dict(self.categories + later.categories).items())),
            missing=later.missing or self.missing,
        )


class Question(Settings):
    """Sends every value one way: left if below `threshold` or in `categories`, else right.

    With neither, it asks only whether the value is missing.
    """

    column: str
    threshold: float | None = None
    categories: tuple[str, ...] = ()
    missing: Side
    missing_meets: bool = False  # whether a missing value meets its side or is only sent there
    is_date: bool = False  # whether the threshold counts days since 1970

    def edited(self, edit: Edit) -> Question:
        sides = dict.fromkeys(self.categories, "L") | dict(edit.categories)
        return Question(
            column=self.column,
            threshold=self.threshold if edit.threshold is None else edit.threshold,
            categories=tuple(sorted(name for name, side in sides.items() if side == "L")),
            missing=edit.missing or self.missing,
            missing_meets=self.missing_meets or edit.missing is not None,
            is_date=self.is_date,
        )

    @property
    def spelled_threshold(self) -> str:
        """The threshold as a person types it, or "" if there is none."""
        if self.threshold is None:
            return ""
        if not self.is_date:
            return str(self.threshold).removesuffix(".0")
        moment = np.datetime64(round(self.threshold * SECONDS_A_DAY), "s")
        return str(moment).removesuffix("T00:00:00")

    def worded(self, side: Side) -> str:
        """Word one side, such as "age < 55.5 or missing"."""
        left, takes_missing = side == "L", side == self.missing
        if self.threshold is not None:
            known = f"{'<' if left else '>='} {self.spelled_threshold}"
        elif self.categories:
            known = f"{'in' if left else 'not in'} {{{', '.join(self.categories)}}}"
        elif left:
            return f"{self.column} {'is missing' if takes_missing else 'in {}'}"
        else:
            known = "is known"
        return f"{self.column} {known}{' or missing' if takes_missing else ''}"


class Fork(Settings):
    """Two sibling sub-rules. They share one question, so neither can move without the other."""

    learned: Question
    edit: Edit | None = None

    @property
    def question(self) -> Question:
        """The question in force."""
        return self.learned if self.edit is None else self.learned.edited(self.edit)


class Rule(Settings):
    """A path from a tree's root, such as ("L1", "R2"), and the class that it concludes."""

    sub_rules: tuple[str, ...]
    conclusion: str
    cluster: int = 0  # an index into the centres
    by_hand: bool = False  # whether an expert set the conclusion


class Axis(Settings):
    """A number, or whether a column holds `category`, with each cluster's centre on it."""

    column: str
    category: str | None = None
    weight: float
    centres: tuple[float, ...]


class RuleSet(Settings):
    """One tree, or one for each cluster. Every possible case reaches exactly one rule.

    Forks and rules are numbered from 1, parents first: fork 2 has the sub-rules L2 and R2.
    """

    forks: tuple[Fork, ...]
    rules: tuple[Rule, ...]
    axes: tuple[Axis, ...] = ()  # none unless there is a tree for each cluster

    @property
    def clusters(self) -> int:
        return len(self.axes[0].centres) if self.axes else 1

    @property
    def by_hand(self) -> list[str]:
        """Each fork and rule that an expert has changed, worded as it now stands."""
        forks = [f"L{n}: {f.question.worded('L')}" for n, f in enumerate(self.forks, 1) if f.edit]
        settled = [number for number, rule in enumerate(self.rules, 1) if rule.by_hand]
        return forks + [f"rule {number}: {self.worded(number)}" for number in settled]

    @property
    def sub_rules(self) -> dict[str, str]:
        """Each sub-rule's wording, by name: L1, R1, L2 and so on."""
        return {
            f"{side}{number}": fork.question.worded(side)
            for number, fork in enumerate(self.forks, 1)
            for side in OTHER
        }

    @property
    def categories(self) -> dict[str, set[str]]:
        """Every column that the rules ask about, with the categories that they name in it."""
        named: dict[str, set[str]] = {}
        for axis in self.axes:
            named.setdefault(axis.column, set()).update(filter(None, [axis.category]))
        for fork in self.forks:
            placed = dict(fork.edit.categories) if fork.edit else {}
            named.setdefault(fork.learned.column, set()).update(fork.learned.categories, placed)
        return named

    def locate(self, sub_rule: str) -> tuple[Side, int]:
        """Return the side and fork of a sub-rule as a user typed it."""
        if (name := sub_rule.strip().upper()) not in self.sub_rules:
            raise NotFoundError(unknown("sub-rule", sub_rule, self.sub_rules))
        return parts(name)

    def rule(self, number: int) -> Rule:
        if not 1 <= number <= len(self.rules):
            raise NotFoundError(f"There is no rule {number}: the last is {len(self.rules)}.")
        return self.rules[number - 1]

    def worded(self, number: int) -> str:
        """Word a rule, such as "if (age < 55.5) and (sex in {male}) then disease"."""
        rule = self.rule(number)
        steps = [f"({self.forks[n - 1].question.worded(s)})" for s, n in map(parts, rule.sub_rules)]
        text = f"if {' and '.join(steps)} then" if steps else "always"
        return f"{f'in cluster {rule.cluster + 1}, ' if self.axes else ''}{text} {rule.conclusion}"

    @model_validator(mode="after")
    def _is_whole_trees(self) -> Self:
        trees: dict[int, list[tuple[str, ...]]] = {}
        for rule in self.rules:
            trees.setdefault(rule.cluster, []).append(rule.sub_rules)
        forks = [number for paths in trees.values() for number in _forks_of(paths)]
        if forks != list(range(1, len(self.forks) + 1)):
            raise ValueError("the rules must use each fork once, parents first")
        sizes = {len(axis.centres) for axis in self.axes} or {1}
        if not trees or sizes != {len(trees)} or list(trees) != list(range(len(trees))):
            raise ValueError("each cluster needs one tree and one centre")
        return self


def parts(sub_rule: str) -> tuple[Side, int]:
    """Take "R2" apart into its side and its fork's number."""
    return "L" if sub_rule[0] == "L" else "R", int(sub_rule[1:])


def _forks_of(paths: list[tuple[str, ...]]) -> list[int]:
    if paths == [()]:
        return []
    heads = sorted({path[0] if path else "" for path in paths})
    if len(heads) != 2 or heads != [side + heads[0][1:] for side in OTHER]:
        raise ValueError("the rules overlap or leave a gap")
    below = [_forks_of([path[1:] for path in paths if path[0] == head]) for head in heads]
    return [int(heads[0][1:]), *below[0], *below[1]]
