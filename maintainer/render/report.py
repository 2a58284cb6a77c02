"""All that one report says, as a value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from maintainer.config import ScanSettings
from maintainer.config.links import VANISHED
from maintainer.plan.figures import Standing
from maintainer.plan.findings import Findings
from maintainer.plan.proposal import Changes
from maintainer.plan.survey import HealthCounts, Survey


@dataclass(frozen=True)
class Planned:
    """The outcome of a scan that planned, or of a veto."""

    findings: Findings
    changes: Changes


@dataclass(frozen=True)
class NotDue:
    """The outcome of a scheduled scan that only clustered and checked health."""

    survey: Survey
    why: str  # a whole sentence
    pending_plan: int | None = None


@dataclass(frozen=True)
class HealthPoint:
    """A base's health at one scan."""

    time: datetime
    counts: HealthCounts


@dataclass(frozen=True, kw_only=True)
class Usage:
    """Recorded use, summed up."""

    answers: int
    accepted: int
    corrected: int
    retrieved: int  # cases that some answer rested on
    removed: int | None  # those of them that the plan removes
    most_retrieved: Sequence[tuple[int, int]]  # a case's number, and how often
    most_corrected: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Provenance:
    """What it takes to repeat a scan. The seed is among the settings."""

    data_hash: str
    settings: ScanSettings  # may be a whole Definition; its rules and links are never shown
    versions: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Report:
    """One scan of one base. Times carry their zone."""

    base: str
    description: str = ""
    plan: int | None = None  # None where there is nothing to approve
    amends: int | None = None
    revision: int | None = None  # the one scanned; None for a file outside any workspace
    time: datetime
    actor: str
    status: Literal["pending", "blocked", "unchanged"]
    outcome: Planned | NotDue
    standing: Standing | None = None  # the standing base, on cases retained since it was chosen
    loosened: Sequence[str] = ()  # as `Guards.loosened_from` words them
    trend: Sequence[HealthPoint] = ()  # earlier scans, without this one
    usage: Usage | None = None
    provenance: Provenance
    ids: Mapping[int, str] | None = None  # by case number; only for a file outside any workspace

    @property
    def survey(self) -> Survey:
        if isinstance(self.outcome, NotDue):
            return self.outcome.survey
        return self.outcome.findings.survey

    @property
    def vanished(self) -> int:
        """How many cases the plan marks invalid, since the source no longer holds them."""
        return (
            self.outcome.changes.roles.count(VANISHED) if isinstance(self.outcome, Planned) else 0
        )
