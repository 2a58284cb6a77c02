"""Whether a plan still holds: a base may gain cases after its scan, and little else."""

import numpy as np
from sqlmodel import Session

from maintainer.errors import RefusedError
from maintainer.policy.catalogue import load_catalogue
from maintainer.store import records
from maintainer.store.numbersets import unpack_numbers
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Run, SourceState
from maintainer.store.trail import file_digest, file_seal_name, vouches_for
from maintainer.wording import moment
from maintainer.workflow.bases import settings
from maintainer.workflow.layout import Layout
from maintainer.workflow.scans.reporting import report_files

# Approval scores the plan on new cases and rechecks protection, so these leave it standing.
_HARMLESS = ("retain", "protect", "unprotect", "veto")


def require_waiting(record: PlanRecord) -> None:
    """Refuse a plan that has been decided."""
    if decision := record.decision:
        raise RefusedError(
            f"Plan {record.plan.id} was already {decision.status} by {decision.actor} "
            f"on {moment(decision.at)}."
        )


def require_current(session: Session, layout: Layout, plan_id: int) -> PlanRecord:
    """Return a plan that waits and is not stale, or refuse it."""
    record = records.plan_numbered(session, plan_id)
    require_waiting(record)
    if why := why_stale(session, layout, record):
        raise RefusedError(f"Plan {plan_id} no longer holds. {why} Scan {record.base.name} again.")
    return record


def why_stale(session: Session, layout: Layout, record: PlanRecord) -> str | None:
    """Say what has overtaken a waiting plan, if anything has."""
    return (
        changed_settings(session, layout, record.base.name, record.run)
        or _changed_cases(session, record)
        or _changed_source(session, record)
        or _changed_report(session, layout, record)
    )


def changed_settings(session: Session, layout: Layout, name: str, run: Run) -> str | None:
    """Say which settings differ from those of a scan, if any do."""
    then = settings.stored_definition(session, run.definition_id)
    if not settings.plan_alike(then, settings.definition_on_disk(layout, name)):
        return "The base's settings have changed."
    catalogue = load_catalogue(layout.policies)
    if edited := settings.edited_policies(catalogue, run.policy, run.policy_digests):
        return f"The settings of a policy have changed: {', '.join(edited)}."
    return None


def _changed_cases(session: Session, record: PlanRecord) -> str | None:
    for revision in records.revisions_after(session, record.base.id, record.run.revision):
        if revision.action not in _HARMLESS:
            return (
                f"Revision {revision.number} ({revision.action}) changed cases "
                "that the plan was measured on."
            )
    return None


def _changed_source(session: Session, record: PlanRecord) -> str | None:
    state = session.get(SourceState, record.base.id) if record.plan.vanished else None
    if state is None:
        return None
    back = np.setdiff1d(unpack_numbers(record.run.vanished), unpack_numbers(state.missing))
    return "Rows that had vanished are back in the source." if len(back) else None


def _changed_report(session: Session, layout: Layout, record: PlanRecord) -> str | None:
    for path in report_files(record.plan.report):
        digest = file_digest(layout.reports / path)
        if digest is None:
            return f"The plan's report file {path} is missing."
        if not vouches_for(session, file_seal_name(path), digest):
            return f"The plan's report file {path} does not match the audit trail."
    return None
