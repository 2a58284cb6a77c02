"""Where each base stands, from the store alone: no case is loaded."""

from datetime import timedelta
from typing import Any

from sqlmodel import Session

from maintainer.config import Definition
from maintainer.errors import SettingsError
from maintainer.store import records
from maintainer.store.marks import read_marks
from maintainer.store.numbersets import unpack_numbers
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Aspect, Base, Publication, Revision, SourceState, State
from maintainer.workflow.bases.settings import last_sound_definition
from maintainer.workflow.context import Context
from maintainer.workflow.layout import Layout
from maintainer.workflow.results import BaseStatus
from maintainer.workflow.review.staleness import why_stale
from maintainer.workflow.scans.reporting import health_trend


def status(context: Context, names: list[str]) -> list[BaseStatus]:
    """Describe the named bases, or all."""
    with context.store.reading() as session:
        bases = records.bases_named(session, names)
        return [_status_of(session, context, base) for base in bases]


def obstacle(session: Session, layout: Layout, record: PlanRecord | None) -> str | None:
    """Say why a waiting plan cannot be approved now. Faulty settings are one such reason."""
    if record is None or record.decision:
        return None
    try:
        return why_stale(session, layout, record)
    except SettingsError as error:
        return str(error)


def _status_of(session: Session, context: Context, base: Base) -> BaseStatus:
    revision = records.latest_revision(session, base.id)
    waiting = records.waiting_plan(session, base.id)
    run = records.last_run(session, base.id)
    trend = health_trend(session, base.id)
    definition = last_sound_definition(session, context.layout, base)
    return BaseStatus(
        base=base.name,
        revision=revision.number,
        active=revision.active,
        retired=revision.retired,
        invalid=revision.invalid,
        plan=waiting.plan.id if waiting else None,
        plan_status=waiting.status if waiting else None,
        stale=obstacle(session, context.layout, waiting),
        last_scan=run.started if run else None,
        failure=run.note if run and run.outcome == "failed" else None,
        health=trend[-1].counts if trend else None,
        trend=trend,
        artificial=_active_artificial(session, revision),
        simulated=definition.simulated,
        **_links_of(session, context, base, definition),
    )


def _active_artificial(session: Session, revision: Revision) -> int:
    numbers = read_marks(session, revision, Aspect.ARTIFICIAL).nonzero()[0]
    states = read_marks(session, revision, Aspect.STATE, numbers)[numbers]
    return int((states == State.ACTIVE).sum())


def _links_of(
    session: Session, context: Context, base: Base, definition: Definition
) -> dict[str, Any]:
    found: dict[str, Any] = {"has_target": definition.target is not None}
    if definition.target and (last := session.get(Publication, base.id)):
        if last.revision:
            found["published_revision"], found["published_at"] = last.revision, last.at
        found["publish_error"] = last.error or None
    if definition.source and (state := session.get(SourceState, base.id)):
        days = (context.clock() - state.changed_at) / timedelta(days=1)
        found["source_read_at"], found["source_changed_at"] = state.read_at, state.changed_at
        found["source_quiet"] = 0 < definition.source.quiet_days < days
        found["vanished"] = len(unpack_numbers(state.missing))
    return found
