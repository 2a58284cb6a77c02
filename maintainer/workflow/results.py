"""What the use cases return. `--json` prints these, field for field."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from maintainer.plan.findings import Findings
from maintainer.plan.survey import HealthCounts
from maintainer.store.tables import Revision


@dataclass(frozen=True)
class RevisionInfo:
    """One change to a base. The last three count cases after it."""

    base: str
    revision: int
    action: str
    at: datetime
    actor: str
    channel: str
    reason: str
    plan: int | None
    changed: int
    active: int
    retired: int
    invalid: int

    @classmethod
    def of(cls, base: str, revision: Revision) -> "RevisionInfo":
        """Describe a stored revision."""
        shared = revision.model_dump(include=set(cls.__dataclass_fields__))
        return cls(base=base, revision=revision.number, plan=revision.plan_id, **shared)


@dataclass(frozen=True)
class Changed:
    """What a command did to a base. With no case changed, it made no new revision."""

    base: str
    revision: int
    changed: int
    active: int
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Imported:
    """A new base and how its file was read. A dry run has no revision and no definition file."""

    base: str
    revision: int | None
    cases: int
    label: str
    id: str | None
    subject: str | None
    columns: dict[str, str]
    guesses: list[str]
    warnings: list[str]
    definition: Path | None


@dataclass(frozen=True)
class Synced:
    """What a source's rows did to a base, counted in cases."""

    added: int = 0
    revised: int = 0
    returned: int = 0  # had left as vanished, and are back
    vanished: int = 0  # still in the base, until a plan takes them out
    erased: int = 0  # left out, for they were erased here


@dataclass(frozen=True)
class Published:
    """Where a base's target stands."""

    base: str
    status: str  # published, current or failed
    revision: int | None  # the one that the target holds
    error: str | None = None  # free of values and secrets
    message: str | None = None  # the whole error, which may quote a cell: not for logs


@dataclass(frozen=True)
class Scanned:
    """One base's scan. `before` and `after` count active cases."""

    base: str
    status: str  # pending, blocked, committed, unchanged or failed
    plan: int | None
    policy: str | None
    before: int
    after: int
    report: Path | None  # this scan's
    plan_report: Path | None = None  # an earlier one, where the scan kept a waiting plan
    planned: bool = False
    note: str = ""  # why it planned, did not, or failed; a failure's may quote a cell
    failures: list[str] = field(default_factory=list)  # the guards that block a new plan
    synced: Synced | None = None
    published: Published | None = None
    warnings: list[str] = field(default_factory=list)  # they may quote a cell: not for logs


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


@dataclass(frozen=True)
class Difference:
    """The ids of the cases that differ from one revision to another."""

    base: str
    first: int
    second: int
    added: list[str]
    absent: list[str]  # not yet there, where the second revision is the earlier
    retired: list[str]
    restored: list[str]
    invalidated: list[str]
    corrected: list[str]
    protected: list[str]
    unprotected: list[str]


@dataclass(frozen=True)
class HealthAt:
    """A base's health at one scan."""

    at: datetime
    counts: HealthCounts


@dataclass(frozen=True)
class BaseStatus:
    """Where a base stands."""

    base: str
    revision: int
    active: int
    retired: int
    invalid: int
    plan: int | None  # the one that waits
    plan_status: str | None
    stale: str | None
    last_scan: datetime | None
    failure: str | None  # where the last scan failed
    health: HealthCounts | None
    trend: list[HealthAt]  # oldest first, ending in `health`
    has_target: bool = False
    published_revision: int | None = None
    published_at: datetime | None = None
    publish_error: str | None = None  # free of values and secrets
    source_read_at: datetime | None = None
    source_changed_at: datetime | None = None
    source_quiet: bool = False  # unchanged for longer than its `quiet_days`
    vanished: int = 0
    artificial: int = 0  # of the active cases
    simulated: bool = False


@dataclass(frozen=True)
class PolicyInfo:
    """A policy that a scan can run."""

    name: str
    description: str
    source: str
    steps: list[str]


@dataclass(frozen=True)
class Exported:
    """A revision's cases, written to a file."""

    base: str
    revision: int
    cases: int
    file: Path
    scaling: Path


@dataclass(frozen=True)
class Reduced:
    """A file's scan. A blocked plan has no `output`."""

    status: str  # reduced, unchanged or blocked
    policy: str
    before: int
    after: int
    output: Path | None
    report: Path
    guesses: list[str]
    warnings: list[str]
    failures: list[str]


@dataclass(frozen=True)
class Demo:
    """The examples' scans, and the plan that the demo committed."""

    scans: list[Scanned]
    committed: PlanInfo | None
    index: Path


@dataclass(frozen=True)
class Backup:
    """A copy that verifies, with the length and head of its trail."""

    folder: Path
    events: int
    head: str


@dataclass(frozen=True)
class AuditExported:
    """The trail in a file. Keep `head` elsewhere, to check the trail against later."""

    file: Path
    events: int
    head: str


@dataclass(frozen=True)
class Erased(Changed):
    """An erasure, and where the erased values may live on. A dry run lists the ids instead."""

    unreached: list[str] = field(default_factory=list)
    would_erase: list[str] = field(default_factory=list)
