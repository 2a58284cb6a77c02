"""The page that lists every report, across bases and dates."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from maintainer.render.templates import render


@dataclass(frozen=True)
class Decision:
    """Who settled a plan, when and why."""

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
    decision: Decision | None = None
    note: str = ""  # such as why a scan failed


def index_html(entries: Iterable[IndexEntry]) -> bytes:
    """Return the index page. The entries may come in any order."""
    return render("index.html", entries=sorted(entries, key=lambda entry: entry.time))
