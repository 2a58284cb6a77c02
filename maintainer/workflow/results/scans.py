"""Scans of a workspace, of the examples and of one file."""

from dataclasses import dataclass, field
from pathlib import Path

from maintainer.workflow.results.exchange import Published, Synced
from maintainer.workflow.results.plans import PlanInfo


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
class Demo:
    """The examples' scans, and the plan that the demo committed."""

    scans: list[Scanned]
    committed: PlanInfo | None
    index: Path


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
class PolicyInfo:
    """A policy that a scan can run."""

    name: str
    description: str
    source: str
    steps: list[str]
