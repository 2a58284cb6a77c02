"""Where each base stands, from the store alone: no case is loaded."""

from sqlmodel import Session

from maintainer.errors import SettingsError
from maintainer.store import records
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Base
from maintainer.workflow.context import Context
from maintainer.workflow.layout import Layout
from maintainer.workflow.reporting import health_trend
from maintainer.workflow.results import BaseStatus
from maintainer.workflow.staleness import why_stale


def status(context: Context, names: list[str]) -> list[BaseStatus]:
    """Describe the named bases, or all."""
    with context.store.reading() as session:
        bases = records.bases_named(session, names)
        return [_status_of(session, context.layout, base) for base in bases]


def obstacle(session: Session, layout: Layout, record: PlanRecord | None) -> str | None:
    """Say why a waiting plan cannot be approved now. Faulty settings are one such reason."""
    if record is None or record.decision:
        return None
    try:
        return why_stale(session, layout, record)
    except SettingsError as error:
        return str(error)


def _status_of(session: Session, layout: Layout, base: Base) -> BaseStatus:
    revision = records.latest_revision(session, base.id)
    waiting = records.waiting_plan(session, base.id)
    run = records.last_run(session, base.id)
    trend = health_trend(session, base.id)
    return BaseStatus(
        base=base.name,
        revision=revision.number,
        active=revision.active,
        retired=revision.retired,
        invalid=revision.invalid,
        plan=waiting.plan.id if waiting else None,
        plan_status=waiting.status if waiting else None,
        stale=obstacle(session, layout, waiting),
        last_scan=run.started if run else None,
        failure=run.note if run and run.outcome == "failed" else None,
        health=trend[-1].counts if trend else None,
        trend=trend,
    )
