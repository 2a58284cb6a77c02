"""A veto: an amended plan with its own figures and report, and protection for the vetoed cases."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maintainer.arrays import Ints
from maintainer.config import Definition
from maintainer.errors import InputError, NotFoundError, list_faults
from maintainer.plan.figures import Standing
from maintainer.plan.proposal import Proposal
from maintainer.render import HealthPoint, Planned, Report
from maintainer.store import records
from maintainer.store.numbersets import unpack_numbers
from maintainer.store.records import LARGEST_ID, PlanRecord
from maintainer.store.tables import Plan, StoredSurvey
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.reasons import without_ids
from maintainer.workflow.bases.revisions import Draft, Head, changing, head_of, write_revision
from maintainer.workflow.cases.selecting import ids_of, numbers_of
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.vanishing import Vanishing
from maintainer.workflow.queries.recording import usage_of, with_uses
from maintainer.workflow.results import Kept, PlanInfo
from maintainer.workflow.review import plans, staleness
from maintainer.workflow.scans import reporting
from maintainer.workflow.scans.indexing import refresh_index
lazy from maintainer import scan


def amend(context: Context, plan_id: int, keep: Sequence[str], reason: str) -> PlanInfo:
    """Supersede a plan by one that keeps some of the cases it would remove."""
    name = plans.plan_info(context, plan_id).base
    with context.logging_refusals("amend", name, plan=plan_id):
        head = head_of(context, name)
        with context.store.reading() as session:
            record = staleness.require_current(session, context.layout, plan_id)
            proposal = plans.load_proposal(session, record)
            scanned = records.revision_of(session, head.base, record.run.revision)
        vetoed = _vetoed(context, record, proposal, keep)
        asked = {"policy": record.run.policy, "objective": record.run.objective}
        then = replace(head, revision=scanned, definition=head.definition.model_copy(update=asked))
        amended = _measured(context, then, record, proposal, vetoed)
        with context.writing() as writer:
            amended_id = writer.next_id(Plan)
        report = _report(context, record, then.definition, amended_id, amended)
        _store(context, record, report, amended_id, amended, vetoed, without_ids(reason, keep))
    warnings = refresh_index(context)
    kept = [Kept(case_id, number) for number, case_id in ids_of(context, head.base, vetoed).items()]
    beside = np.setdiff1d(np.setxor1d(proposal.changes.cases, amended.changes.cases), vetoed)
    waiting = plans.plan_info(context, amended_id)
    return replace(waiting, kept=kept, kept_beside=len(beside), warnings=warnings)


def ids_to_keep(
    context: Context, plan_id: int, ids: list[str], numbers: Sequence[int]
) -> list[str]:
    """Return the ids of the cases to veto, some of which are given by their numbers in a report."""
    if not numbers:
        return ids
    base = context.base(plans.plan_info(context, plan_id).base)
    found = ids_of(context, base, np.array([n for n in numbers if 0 < n <= LARGEST_ID], np.int64))
    if absent := [str(number) for number in numbers if number not in found]:
        raise NotFoundError(f"{base.name} has no case number {', '.join(absent)}.")
    return [*ids, *found.values()]


def _vetoed(context: Context, record: PlanRecord, proposal: Proposal, keep: Sequence[str]) -> Ints:
    if not keep:
        raise InputError("Name at least one case to keep.")
    numbers = numbers_of(context, record.base, keep)
    removed = np.isin(numbers, proposal.changes.cases[~proposal.changes.restores])
    named = zip(keep, numbers.tolist(), removed, strict=True)
    if stray := [
        f"{case} (number {number} in reports)" for case, number, goes in named if not goes
    ]:
        heading = f"Plan {record.plan.id} does not remove these cases, so they need no veto"
        raise InputError(list_faults(heading, stray))
    return np.unique(numbers)


def _measured(
    context: Context, then: Head, record: PlanRecord, proposal: Proposal, vetoed: Ints
) -> Proposal:
    context.progress(f"Measuring plan {record.plan.id} with the veto", 0, 0)
    evidence = then.snapshot(context).evidence(record.run.started)
    evidence = with_uses(context, record.base.id, evidence, record.run.started)
    vanishing = Vanishing(evidence, unpack_numbers(record.run.vanished), then.definition)
    measured, listed = vanishing.taken_from(proposal)
    amended = scan.amend(vanishing.remaining, then.definition, measured, vetoed)
    count = amended.findings.vetoed + int(np.isin(listed, vetoed).sum())
    amended = replace(amended, findings=amended.findings.model_copy(update={"vetoed": count}))
    return vanishing.added_to(amended, np.setdiff1d(listed, vetoed))


def _report(
    context: Context, record: PlanRecord, settings: Definition, plan_id: int, amended: Proposal
) -> Report:
    run = record.run
    with context.store.reading() as session:
        standing = records.referred_to(session, StoredSurvey, run.survey_id).standing
        trend = reporting.health_trend(session, record.base.id)
    return Report(
        base=record.base.name,
        description=settings.description,
        plan=plan_id,
        amends=record.plan.id,
        revision=run.revision,
        time=context.clock(),
        actor=context.actor.name,
        status="blocked" if amended.findings.blocked else "pending",
        outcome=Planned(amended.findings, amended.changes),
        standing=Standing.model_validate_json(standing) if standing else None,
        loosened=json.loads(run.loosened),
        trend=[HealthPoint(point.at, point.counts) for point in trend if point.at < run.started],
        usage=usage_of(context, record.base.id, run.started, amended),
        provenance=reporting.provenance(run.data_hash, settings),
    )


def _store(
    context: Context,
    record: PlanRecord,
    report: Report,
    plan_id: int,
    amended: Proposal,
    vetoed: Ints,
    reason: str,
) -> None:
    old_id = record.plan.id
    with (
        reporting.report_on_disk(context, report, f"plan-{plan_id}") as (page, seals),
        changing(context, record.base.name) as head,
    ):
        draft = Draft(
            action="veto",
            reason=reason,
            scaling=scaling.carried(context, head),
            chosen_at=head.revision.chosen_at,
            plan_id=plan_id,
            flagged=vetoed,
            details={"plan": plan_id, "amends": old_id, "report": page},
        )
        with context.writing() as writer:
            staleness.require_current(writer.session, context.layout, old_id)
            writer.unlogged |= seals
            plans.decide(writer, old_id, "superseded", f"Amended by plan {plan_id}.")
            plans.store_plan(writer, plan_id, record.run, amended, page, amends=old_id)
            write_revision(writer, head.base, head.revision, head.definition_id, draft)
