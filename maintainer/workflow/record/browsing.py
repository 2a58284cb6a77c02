"""Looking through the record: the trail, the reports and the scans."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any

from sqlalchemy import ColumnElement, func
from sqlmodel import col, select

from maintainer.errors import NotFoundError, RefusedError
from maintainer.plan.proposal import Scaling
from maintainer.store import records
from maintainer.store.tables import Base, Event, Run, Seal
from maintainer.store.trail import file_seal_name, vouches_for
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.context import Context


@dataclass(frozen=True)
class EventFilter:
    """Which events to list. What is left empty lets all through; the days are in UTC."""

    base: str = ""
    action: str = ""
    actor: str = ""
    channel: str = ""
    text: str = ""
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class EventView:
    """An event, with its details unpacked."""

    event: Event
    details: dict[str, Any]


def events(
    context: Context, only: EventFilter, offset: int, limit: int
) -> tuple[list[EventView], int]:
    """Return some of the events that pass a filter, newest first, and how many pass it."""
    return _page(context, _tests(only), offset, limit)


def reported(context: Context, base: str, offset: int, limit: int) -> tuple[list[EventView], int]:
    """Return some of the events that wrote a report, newest first, and how many did."""
    sealing = select(Seal.event).where(col(Seal.name).startswith(file_seal_name("")))
    tests = [col(Event.number).in_(sealing), *_tests(EventFilter(base))]
    return _page(context, tests, offset, limit)


def event_choices(context: Context) -> dict[str, list[str]]:
    """Return the bases, actions, actors and channels that the trail names."""
    with context.store.reading() as session:
        return {
            name: sorted(filter(None, session.exec(select(getattr(Event, name)).distinct())))
            for name in ("base", "action", "actor", "channel")
        }


def report_file(context: Context, path: str) -> bytes:
    """Return a file of a report, if it is as the trail recorded it. No other path is opened."""
    name = file_seal_name(path)
    with context.store.reading() as session:
        if not session.exec(select(Seal).where(Seal.name == name)).first():
            raise NotFoundError("The trail knows no such report.")
        try:
            content = (context.layout.reports / path).read_bytes()
        except OSError as error:
            raise NotFoundError(f"Cannot read the report file {path}: {error.strerror}.") from None
        if not vouches_for(session, name, hashlib.sha256(content).hexdigest()):
            raise RefusedError(f"The report file {path} does not match the audit trail.")
    return content


def last_good_scans(context: Context) -> dict[str, datetime]:
    """Return when each base was last scanned without failing."""
    query = select(Base.name, func.max(Run.finished)).join(Run, col(Run.base_id) == Base.id)
    with context.store.reading() as session:
        return dict(session.exec(query.where(Run.outcome != "failed").group_by(Base.name)).all())


def served_scaling(context: Context, name: str, number: int | None) -> Scaling:
    """Return the range that a revision scales each numeric feature by."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = records.revision_of(session, base, number)
        definition = settings.stored_definition(session, revision.definition_id)
    return scaling.served(revision, definition, json.loads(base.columns))


def _page(
    context: Context, tests: list[ColumnElement[bool]], offset: int, limit: int
) -> tuple[list[EventView], int]:
    query = select(Event).where(*tests).order_by(col(Event.number).desc())
    with context.store.reading() as session:
        total = session.exec(select(func.count()).select_from(Event).where(*tests)).one()
        found = session.exec(query.offset(offset).limit(limit))
        return [EventView(event, json.loads(event.details)) for event in found], total


def _tests(only: EventFilter) -> list[ColumnElement[bool]]:
    exact = {name: getattr(only, name) for name in ("base", "action", "actor", "channel")}
    tests = [getattr(Event, name) == value for name, value in exact.items() if value]
    if only.text:
        as_in_json = json.dumps(only.text)[1:-1]
        tests.append(
            col(Event.reason).icontains(only.text, autoescape=True)
            | col(Event.details).icontains(as_in_json, autoescape=True)
        )
    if only.since:
        tests.append(col(Event.at) >= datetime.combine(only.since, time.min, UTC))
    if only.until:
        tests.append(col(Event.at) <= datetime.combine(only.until, time.max, UTC))
    return tests
