"""Plans into and out of the store."""

import json
from typing import Any, Literal

from sqlmodel import Session

from maintainer.config.links import VANISHED
from maintainer.errors import RefusedError
from maintainer.plan.findings import Findings
from maintainer.plan.proposal import Proposal, Scaling
from maintainer.store import records
from maintainer.store.changes import changes_seal_name, read_changes, write_changes
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Decision, Plan, PlanFigures, Run
from maintainer.store.trail import Writer, is_intact, vouches_for
from maintainer.workflow.context import Context
from maintainer.workflow.layout import Layout
from maintainer.workflow.results import PlanInfo


def store_plan(
    writer: Writer, plan_id: int, run: Run, proposal: Proposal, report: str, amends: int | None
) -> None:
    """Store and seal a plan, its figures and its changes."""
    findings = proposal.findings
    shared = {"policy", "blocked", "before", "after", "removals", "restorations"}
    origin: dict[str, Any] = {
        "base_id": run.base_id,
        "run_id": run.id,
        "amends": amends,
        "at": writer.now,
        "vanished": proposal.changes.roles.count(VANISHED),
    }
    writer.add(Plan(id=plan_id, report=report, **origin, **findings.model_dump(include=shared)))
    writer.add(
        PlanFigures(
            id=plan_id,
            findings=findings.model_dump_json(),
            scaling=json.dumps(proposal.scaling),
            trial=proposal.trial,
        )
    )
    write_changes(writer, plan_id, proposal.changes)


def load_proposal(session: Session, record: PlanRecord) -> Proposal:
    """Return a plan as its scan made it, or refuse one that differs from the trail."""
    plan_id = record.plan.id
    figures = records.referred_to(session, PlanFigures, plan_id)
    changes, digest = read_changes(session, plan_id)
    rows_intact = all(is_intact(session, row) for row in (record.plan, record.run, figures))
    if not (rows_intact and vouches_for(session, changes_seal_name(plan_id), digest)):
        raise RefusedError(f"Plan {plan_id} does not match the audit trail. Run `audit verify`.")
    findings = Findings.model_validate_json(figures.findings)
    return Proposal(changes, findings, scaling_from(figures.scaling), figures.trial)


def scaling_from(stored: str) -> Scaling:
    """Read a stored scaling."""
    return {name: (least, greatest) for name, (least, greatest) in json.loads(stored).items()}


def decide(
    writer: Writer,
    plan_id: int,
    status: str,
    reason: str,
    override: str = "",
    revision: int | None = None,
) -> None:
    """Store and seal what became of a plan."""
    signed = {"at": writer.now, "reason": reason, "override": override, **writer.who}
    writer.add(Decision(id=plan_id, status=status, revision=revision, **signed))


def status_of(proposal: Proposal | None) -> Literal["pending", "blocked", "unchanged"]:
    """Return the status that a scan's outcome starts with."""
    if proposal is None or not len(proposal.changes):
        return "unchanged"
    return "blocked" if proposal.findings.blocked else "pending"


def failed_guards(findings: Findings) -> list[str]:
    """Word the guards that a plan fails."""
    return [guard.detail for guard in findings.guards if not guard.passed]


def list_plans(context: Context, name: str | None) -> list[PlanInfo]:
    """Return the plans of one base or of all, oldest first."""
    with context.store.reading() as session:
        base_id = None if name is None else records.base_named(session, name).id
        return [described(context.layout, found) for found in records.plans_of(session, base_id)]


def plan_info(context: Context, plan_id: int) -> PlanInfo:
    """Return one plan as it stands."""
    with context.store.reading() as session:
        return described(context.layout, records.plan_numbered(session, plan_id))


def described(layout: Layout, record: PlanRecord) -> PlanInfo:
    """Describe a stored plan."""
    plan, decision = record.plan, record.decision
    shared = {"policy", "before", "after", "removals", "restorations", "vanished", "amends", "at"}
    return PlanInfo(
        plan=plan.id,
        base=record.base.name,
        status=record.status,
        objective=record.run.objective,
        scanned_revision=record.run.revision,
        report=layout.reports / plan.report,
        decided_by=decision.actor if decision else None,
        decided_at=decision.at if decision else None,
        reason=decision.reason if decision else "",
        override=decision.override if decision else "",
        revision=decision.revision if decision else None,
        **plan.model_dump(include=shared),
    )
