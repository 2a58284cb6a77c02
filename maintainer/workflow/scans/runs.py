"""One scan of one base, with or without planning, from its findings to its record."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from sqlmodel import Session

from maintainer.config import Definition
from maintainer.errors import RefusedError
from maintainer.plan.figures import Standing
from maintainer.plan.proposal import Proposal
from maintainer.plan.survey import Survey
from maintainer.policy.catalogue import load_catalogue
from maintainer.render import HealthPoint, NotDue, Planned, Report
from maintainer.store import records
from maintainer.store.numbersets import pack_numbers
from maintainer.store.tables import Plan, Run, StoredSurvey
from maintainer.store.trail import Writer
from maintainer.workflow.bases import settings
from maintainer.workflow.queries.recording import usage_of
from maintainer.workflow.results import Scanned
from maintainer.workflow.review import plans
from maintainer.workflow.scans import reporting
from maintainer.workflow.scans.due import Situation
lazy from maintainer import scan


@dataclass(frozen=True)
class _Found:
    """What a scan found out. `survey_id` is set where it reuses an earlier scan's survey."""

    note: str
    survey: Survey
    standing: Standing | None
    standing_failed: bool
    data_hash: str
    survey_id: int | None = None
    proposal: Proposal | None = None
    policy_digests: str = "{}"

    @property
    def status(self) -> Literal["pending", "blocked", "unchanged"]:
        return plans.status_of(self.proposal)


def plan(situation: Situation, why: str) -> Scanned:
    """Plan afresh. Whatever plan was waiting is superseded."""
    context, name = situation.context, situation.head.base.name
    catalogue = load_catalogue(context.layout.policies)
    digests = settings.policy_digests(catalogue, situation.settings.policy)
    progress = partial(context.progress, f"Scanning {name}")
    vanishing = situation.vanishing
    proposal = scan.propose(vanishing.remaining, _for_workers(situation), catalogue, progress)
    proposal = vanishing.added_to(proposal, vanishing.numbers)
    findings = proposal.findings
    found = replace(
        _found(situation, why, findings.survey), proposal=proposal, policy_digests=digests
    )
    plan_id, report = _put_on_record(situation, found)
    return Scanned(
        base=name,
        status=found.status,
        plan=plan_id,
        policy=findings.policy,
        before=findings.before,
        after=findings.after,
        report=report,
        plan_report=report if plan_id else None,
        planned=True,
        note=why,
        failures=plans.failed_guards(findings) if found.status == "blocked" else [],
    )


def survey(situation: Situation) -> Scanned:
    """Cluster and check health, or reuse the last scan's figures if nothing has changed."""
    why, head = situation.reason_to_rest(), situation.head
    if situation.as_last_scanned and situation.past.last:
        found = _found_again(situation, why, situation.past.last)
    else:
        found = _found(situation, why, scan.survey(situation.evidence, situation.settings))
    _, report = _put_on_record(situation, found)
    active = head.revision.active
    scanned = Scanned(head.base.name, "unchanged", None, None, active, active, report, note=why)
    if (waiting := situation.past.waiting) is None:
        return scanned
    return replace(
        scanned,
        status=waiting.status,
        plan=waiting.plan.id,
        policy=waiting.plan.policy,
        after=active + waiting.plan.after - waiting.plan.before,
        plan_report=situation.context.layout.reports / waiting.plan.report,
    )


def _for_workers(situation: Situation) -> Definition:
    """Settings travel to a cluster, so they leave behind whatever may hold a password or an id."""
    private = {"source": None, "target": None, "protect": (), "description": ""}
    return situation.settings.model_copy(update=private)


def _found(situation: Situation, note: str, survey: Survey) -> _Found:
    data_hash = reporting.hash_of(situation.evidence)
    return _Found(note, survey, situation.standing, situation.standing_fails, data_hash)


def _found_again(situation: Situation, note: str, last: Run) -> _Found:
    with situation.context.store.reading() as session:
        stored = records.referred_to(session, StoredSurvey, last.survey_id)
    survey = Survey.model_validate_json(stored.survey)
    standing = Standing.model_validate_json(stored.standing) if stored.standing else None
    return _Found(note, survey, standing, last.standing_failed, last.data_hash, stored.id)


def _put_on_record(situation: Situation, found: _Found) -> tuple[int | None, Path]:
    """Write the report, and only then store the run. Return its plan and the report's page."""
    context = situation.context
    with context.writing() as writer:
        run_id = writer.next_id(Run)
        plan_id = None if found.status == "unchanged" else writer.next_id(Plan)
    report = _report(situation, found, plan_id)
    name = f"plan-{plan_id}" if plan_id else f"scan-{run_id}"
    with (
        reporting.report_on_disk(context, report, name) as (page, seals),
        context.lock("change", report.base),
        context.writing() as writer,
    ):
        _require_not_overtaken(writer.session, situation)
        writer.unlogged |= seals
        run = _store_run(writer, situation, found, run_id, page, report.loosened)
        details = {"run": run_id, "revision": run.revision, "status": found.status, "report": page}
        if found.proposal:
            details |= _store_planning(writer, run, found.proposal, plan_id)
        writer.log("scan", report.base, found.note, **details)
    return plan_id, context.layout.reports / page


def _require_not_overtaken(session: Session, situation: Situation) -> None:
    """A restart of PostgreSQL frees the scan's lock, and lets another scan or an erasure in."""
    head = situation.head
    scans = (situation.past.last, records.last_run(session, head.base.id, "planned", "surveyed"))
    then, now = (run.id if run else None for run in scans)
    later = records.revisions_after(session, head.base.id, head.revision.number)
    if then != now or any(revision.action == "erase" for revision in later):
        raise RefusedError("Another scan or an erasure overtook this scan. Scan again.")


def _store_planning(
    writer: Writer, run: Run, proposal: Proposal, plan_id: int | None
) -> dict[str, Any]:
    details: dict[str, Any] = {"plan": plan_id, "policy": run.policy, "objective": run.objective}
    details["policy_digests"] = json.loads(run.policy_digests)
    if waiting := records.waiting_plan(writer.session, run.base_id):
        plans.decide(writer, waiting.plan.id, "superseded", run.note)
        details["superseded"] = waiting.plan.id
    if plan_id and run.report:
        plans.store_plan(writer, plan_id, run, proposal, run.report, amends=None)
    return details


def _store_run(
    writer: Writer,
    situation: Situation,
    found: _Found,
    run_id: int,
    page: str,
    loosened: Sequence[str],
) -> Run:
    head, survey_id = situation.head, found.survey_id or run_id
    if found.survey_id is None:
        standing = found.standing.model_dump_json() if found.standing else None
        writer.add(
            StoredSurvey(id=run_id, survey=found.survey.model_dump_json(), standing=standing)
        )
    run = Run(
        id=run_id,
        base_id=head.base.id,
        started=situation.started,
        finished=writer.now,
        **writer.who,
        outcome="planned" if found.proposal else "surveyed",
        note=found.note,
        revision=head.revision.number,
        definition_id=head.definition_id,
        active=head.revision.active,
        policy=situation.settings.policy,
        objective=situation.settings.objective,
        policy_digests=found.policy_digests,
        loosened=json.dumps(loosened),
        standing_failed=found.standing_failed,
        data_hash=found.data_hash,
        health=found.survey.health.counts.model_dump_json(),
        survey_id=survey_id,
        report=page,
        missing=pack_numbers(situation.past.missing),
        vanished=pack_numbers(situation.vanishing.numbers) if found.proposal else None,
    )
    writer.add(run)
    return run


def _report(situation: Situation, found: _Found, plan_id: int | None) -> Report:
    context, head, waiting = situation.context, situation.head, situation.past.waiting
    outcome: Planned | NotDue = NotDue(
        found.survey, found.note, waiting.plan.id if waiting else None
    )
    if found.proposal:
        outcome = Planned(found.proposal.findings, found.proposal.changes)
    with context.store.reading() as session:
        trend = reporting.health_trend(session, head.base.id)
        loosened = _loosened(session, situation)
    return Report(
        base=head.base.name,
        description=head.definition.description,
        plan=plan_id,
        revision=head.revision.number,
        time=situation.started,
        actor=context.actor.name,
        status=found.status,
        outcome=outcome,
        standing=found.standing,
        loosened=loosened,
        trend=[HealthPoint(point.at, point.counts) for point in trend],
        usage=usage_of(context, head.base.id, situation.started, found.proposal),
        provenance=reporting.provenance(found.data_hash, situation.settings),
    )


def _loosened(session: Session, situation: Situation) -> list[str]:
    """Word what was loosened since the last report, or since a plan that no one has decided."""
    last, waiting, now = situation.past.last, situation.past.waiting, situation.head.definition
    earlier = settings.stored_definition(session, last.definition_id) if last else None
    tightened_since = earlier and earlier.guards.loosened_from(now.guards)
    undecided = json.loads(waiting.run.loosened) if waiting and not tightened_since else []
    return list(dict.fromkeys([*undecided, *settings.loosened(earlier, now)]))
