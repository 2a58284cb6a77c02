"""The page that lists every report, across bases and dates."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from maintainer.render.templates import render

RECENT_SCANS = 5


@dataclass(frozen=True)
class IndexDecision:
    """Who decided a plan, when and why, as the index shows it."""

    actor: str
    time: datetime
    reason: str = ""
    override: str = ""  # the written override, where a blocked plan was committed
    revision: int | None = None  # the one that the commit made


@dataclass(frozen=True, kw_only=True)
class IndexEntry:
    """One scan, and what has become of its plan. `before` and `after` count active cases."""

    base: str
    time: datetime
    status: str  # pending, blocked, committed, rejected, superseded, unchanged or failed
    report: str | None  # the report's path from the index's folder, with forward slashes
    plan: int | None = None
    policy: str | None = None
    before: int | None = None
    after: int | None = None
    decision: IndexDecision | None = None
    note: str = ""  # such as why a scan failed
    simulated: bool = False  # no case of the base is real


def index_html(entries: Iterable[IndexEntry]) -> bytes:
    """Return the index page. The entries may come in any order."""
    newest_first = sorted(entries, key=lambda entry: (entry.time, entry.plan or 0), reverse=True)
    by_base = groupby(sorted(newest_first, key=_base_order), key=lambda entry: entry.base)
    return render(
        "index.html",
        entries=newest_first,
        overrides=[entry for entry in newest_first if entry.decision and entry.decision.override],
        waiting=[entry for entry in newest_first if entry.status in ("pending", "blocked")],
        bases={base: _fold_routine(list(own)) for base, own in by_base},
    )


def _base_order(entry: IndexEntry) -> tuple[str, str]:
    return entry.base.casefold(), entry.base


def _fold_routine(entries: list[IndexEntry]) -> tuple[list[IndexEntry], list[IndexEntry]]:
    """Set older scans that changed nothing apart, so that a year of nights hides no decision."""
    older = entries[RECENT_SCANS:]
    shown = entries[:RECENT_SCANS] + [entry for entry in older if entry.status != "unchanged"]
    return shown, [entry for entry in older if entry.status == "unchanged"]
