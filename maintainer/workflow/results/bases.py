"""A base: its revisions, its status and the commands that change it."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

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
    def of(cls, base: str, revision: Revision) -> RevisionInfo:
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
class Erased(Changed):
    """An erasure, and where the erased values may live on. A dry run lists the ids instead."""

    unreached: list[str] = field(default_factory=list)
    would_erase: list[str] = field(default_factory=list)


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
