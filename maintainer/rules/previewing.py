"""What a change of rules would do to the stored cases."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.rules.answering import answer, conclusions, covering
from maintainer.rules.values import RuleSet


@dataclass(frozen=True)
class Tally:
    """How many labelled cases there are, and how many the rules get right."""

    cases: int
    before: int
    after: int


@dataclass(frozen=True, eq=False)
class Preview:
    """Two rule sets on the same cases. These are not held out: the rules may have seen them."""

    rows: Ints  # the cases whose conclusion changes, unlabelled ones too
    was: tuple[str, ...]  # their conclusions before
    becomes: tuple[str, ...]  # and after
    overall: Tally
    classes: dict[str, Tally]
    idle: tuple[int, ...]  # the rules that cover no case afterwards


def preview(before: RuleSet, after: RuleSet, cases: Cases) -> Preview:
    """Compare rules with their changed or relearned successors."""
    numbers = covering(after, cases)
    old = np.array(conclusions(before, cases), object)[covering(before, cases) - 1]
    new = np.array(conclusions(after, cases), object)[numbers - 1]
    rows = np.flatnonzero(old != new)
    right: list[Mask] = [answer(rules, cases) == cases.labels for rules in (before, after)]
    counts = np.array([cases.class_sizes(among) for among in (cases.labels != UNLABELLED, *right)])
    return Preview(
        rows=rows,
        was=tuple(old[rows]),
        becomes=tuple(new[rows]),
        overall=Tally(*counts.sum(axis=1).tolist()),
        classes={name: Tally(*counts[:, code].tolist()) for code, name in enumerate(cases.classes)},
        idle=tuple(np.setdiff1d(np.arange(1, len(after.rules) + 1), numbers).tolist()),
    )
