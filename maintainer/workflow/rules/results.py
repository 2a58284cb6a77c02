"""What the rule commands return. These hold thresholds and ids, so no report or event gets one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

NOT_HELD_OUT = (
    "These figures are not held out: the rules were learned from, and changed in view of, "
    "the very cases that score them. Expect less on new cases."
)


@dataclass(frozen=True)
class SubRuleInfo:
    """One side of a fork. `cases` counts those that reach it."""

    name: str
    text: str
    column: str
    kind: Literal["number", "date", "category"]
    threshold: str  # as typed, or ""
    categories: list[str]  # the column's known ones that meet it
    takes_missing: bool
    by_hand: bool
    cases: int


@dataclass(frozen=True)
class RuleInfo:
    """A rule, with the cases that it covers and how many of the labelled ones it gets right."""

    rule: int
    text: str
    sub_rules: list[str]
    conclusion: str
    cluster: int | None  # from 1, where there is a tree for each
    by_hand: bool
    cases: int
    labelled: int
    right: int


@dataclass(frozen=True)
class Score:
    """Labelled cases, and how many of them the rules get right."""

    cases: int
    right: int


@dataclass(frozen=True)
class Rules:
    """One version of a base's rules, set against its active and retired cases."""

    base: str
    version: int
    latest: int
    learned_at: int  # a revision
    revision: int
    is_reasoner: bool
    out_of_date: bool  # the cases or the settings have changed since the trees were learned
    stored: Score  # not held out
    since: Score  # on the cases retained after `learned_at`
    sub_rules: list[SubRuleInfo]
    rules: list[RuleInfo]
    classes: list[str]
    features: dict[str, list[str] | None]  # those that the rules ask about, with any categories
    covered: list[str] | None  # the ids under the rule or sub-rule that was asked for
    notes: list[str]


@dataclass(frozen=True)
class NearRule:
    """How near a case is to one rule, and the least changes that make the rule cover it."""

    rule: int
    conclusion: str
    sub_rules: list[str]
    similarity: float  # from 0 to 1
    score: int
    inserts: int
    deletes: int
    substitutions: int
    cost: float
    changes: list[str]


@dataclass(frozen=True)
class Matched:
    """A case against the rules in force. The most similar of the `nearest` comes first."""

    base: str
    version: int
    outcome: Literal["full", "partial", "none"]
    sub_rules: list[str]  # all that the case meets
    rule: int  # the one that answers it
    text: str
    solution: str
    nearest: list[NearRule]
    notes: list[str]


@dataclass(frozen=True)
class Reclassified:
    """A stored case whose conclusion changes. `label` is None if it has none."""

    id: str
    label: str | None
    was: str
    becomes: str


@dataclass(frozen=True)
class Shift:
    """Labelled cases, and how many are right before and after a change."""

    cases: int
    before: int
    after: int


@dataclass(frozen=True)
class Effect:
    """What a change does to the active and retired cases."""

    reclassified: list[Reclassified]
    overall: Shift
    classes: dict[str, Shift]
    idle: list[int]  # the rules that then cover no case
    caveat: str = NOT_HELD_OUT


@dataclass(frozen=True)
class RuleChange:
    """A change to the rules. A preview is stored by asking again with its `token` as `accept`."""

    base: str
    status: Literal["preview", "accepted", "unchanged"]
    version: int  # now in force
    token: str | None
    changes: list[str]
    lost: list[str]  # an expert's changes that this one gives up
    effect: Effect | None  # None if no earlier rules can answer the cases


@dataclass(frozen=True)
class RuleVersionInfo:
    """One version of a base's rules, and how it differs from the one before."""

    version: int
    action: str
    at: datetime
    actor: str
    channel: str
    reason: str
    learned_at: int
    changes: list[str]
