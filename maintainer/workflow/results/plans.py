"""Plans, their changes, and the life of one case."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from maintainer.plan.findings import Findings


@dataclass(frozen=True)
class Kept:
    """A vetoed case, by its id and by its number in reports."""

    id: str
    number: int


@dataclass(frozen=True)
class PlanInfo:
    """A plan and what has become of it."""

    plan: int
    base: str
    status: str  # pending, blocked, committed, rejected or superseded
    policy: str
    objective: str
    before: int
    after: int
    removals: int
    restorations: int
    vanished: int  # cases that it marks invalid; the active ones count as removals too
    scanned_revision: int
    amends: int | None
    at: datetime
    report: Path
    decided_by: str | None
    decided_at: datetime | None
    reason: str
    override: str
    revision: int | None  # the one that its commit made
    # These three tell of the call that returned this, and not of the plan.
    kept: list[Kept] = field(default_factory=list, kw_only=True, compare=False)
    kept_beside: int = field(default=0, kw_only=True, compare=False)  # more than were vetoed
    warnings: list[str] = field(default_factory=list, kw_only=True, compare=False)


@dataclass(frozen=True)
class CaseView:
    """A case with its cells as typed."""

    id: str
    number: int
    values: dict[str, str]
    artificial: bool = False


@dataclass(frozen=True)
class ChangeView:
    """One removal or restoration, with the kept cases that stand in for it."""

    id: str
    number: int
    action: str  # remove or restore
    label: str
    role: str
    reason: str
    doubt: float
    values: dict[str, str]
    stand_ins: list[CaseView]
    artificial: bool = False


@dataclass(frozen=True)
class PlanPage(PlanInfo):
    """A plan's figures and a page of its changes, as the cases stood at the scan."""

    findings: Findings
    loosened: list[str]  # the guards that were loosened before its scan
    stale: str | None  # why a waiting plan can no longer be approved
    matching: int
    offset: int
    changes: list[ChangeView]


@dataclass(frozen=True)
class CaseEvent:
    """One step in a case's life."""

    revision: int
    at: datetime
    actor: str
    action: str  # the revision's
    what: str
    reason: str
    plan: int | None
    change: ChangeView | None


@dataclass(frozen=True)
class Explanation:
    """Why a case is in its state, and what the waiting plan would do to it."""

    base: str
    id: str
    number: int
    state: str
    why: str
    protected_by: list[str]
    values: dict[str, str]
    history: list[CaseEvent]
    waiting_plan: int | None
    proposed: ChangeView | None
    artificial: bool = False
    simulated: bool = False
