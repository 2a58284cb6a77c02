"""Approving and rejecting plans."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maintainer.cases import Evidence
from maintainer.errors import InputError, RefusedError, list_faults
from maintainer.plan.proposal import Changes, Proposal
from maintainer.store import records
from maintainer.store.changes import new_states
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Aspect, State
from maintainer.workflow.bases.reasons import fit_for_trail, without_ids
from maintainer.workflow.bases.revisions import Draft, Head, changing, write_revision
from maintainer.workflow.cases.selecting import ids_of
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.vanishing import Vanishing
from maintainer.workflow.results import PlanInfo
from maintainer.workflow.review import amending, plans, staleness
from maintainer.workflow.scans.indexing import refresh_index
from maintainer.workflow.scans.standing import breaches, kept_after, score_on_newer

_LISTED_IDS = 20


def approve(
    context: Context, plan_id: int, keep: Sequence[str], reason: str, override: str | None
) -> PlanInfo:
    """Commit a plan, or the amended plan that a veto of `keep` makes of it."""
    if override is not None:
        override = _written(override, "An override")
    kept, kept_beside = [], 0
    if keep:
        amended = amending.amend(context, plan_id, keep, reason)
        plan_id, kept, kept_beside = amended.plan, amended.kept, amended.kept_beside
    commit(context, plan_id, reason, override or "", named=keep)
    done = plans.plan_info(context, plan_id)
    return replace(done, kept=kept, kept_beside=kept_beside, warnings=refresh_index(context))


def commit(
    context: Context,
    plan_id: int,
    reason: str,
    override: str = "",
    *,
    named: Sequence[str] = (),
    automatic: bool = False,
) -> None:
    """Apply the listed changes of a plan that still holds. A refusal is logged."""
    name = plans.plan_info(context, plan_id).base
    with context.logging_refusals("approve", name, plan=plan_id), changing(context, name) as head:
        with context.store.reading() as session:
            record = staleness.require_current(session, context.layout, plan_id)
            proposal = plans.load_proposal(session, record)
            reason, override = (
                fit_for_trail(session, head.base, without_ids(text, named))
                for text in (reason, override)
            )
        if automatic and record.plan.amends:
            raise RefusedError(f"A person has amended plan {plan_id}, so a person decides it.")
        if automatic and record.plan.vanished:
            raise RefusedError(f"Plan {plan_id} strikes vanished rows, so a person decides it.")
        failures = _failures(context, head, record, proposal)
        if failures and not override:
            listed = list_faults(f"Plan {plan_id} is blocked", failures)
            raise RefusedError(f"{listed}\nOnly a written override commits a blocked plan.")
        override = override if failures else ""
        draft = _draft(record, proposal, reason, override, failures, automatic)
        draft = replace(draft, old_states=head.marks(context, Aspect.STATE)[draft.moved])
        with context.writing() as writer:
            plans.decide(writer, plan_id, "committed", reason, override, head.revision.number + 1)
            write_revision(writer, head.base, head.revision, head.definition_id, draft)


def reject(context: Context, plan_id: int, reason: str) -> PlanInfo:
    """Turn a waiting plan down. Scheduled scans then let the base rest."""
    reason = _written(reason, "A rejection")
    name = plans.plan_info(context, plan_id).base
    with (
        context.logging_refusals("reject", name, plan=plan_id),
        context.lock("change", name),
        context.writing() as writer,
    ):
        record = records.plan_numbered(writer.session, plan_id)
        staleness.require_waiting(record)
        reason = fit_for_trail(writer.session, record.base, reason)
        plans.decide(writer, plan_id, "rejected", reason)
        writer.log("reject", name, reason, plan=plan_id)
    return replace(plans.plan_info(context, plan_id), warnings=refresh_index(context))


def _written(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"{what} needs a written reason.")
    return text.strip()


def _failures(context: Context, head: Head, record: PlanRecord, proposal: Proposal) -> list[str]:
    """Word the guards that the plan fails, at its scan or on the cases retained since."""
    failures = []
    if record.plan.blocked:
        failures = plans.failed_guards(proposal.findings) or ["It amends a blocked plan."]
    if head.revision.number == record.run.revision:  # nothing has changed, so the scan's word holds
        return failures
    evidence = head.snapshot(context).evidence(context.clock())
    _require_protection(context, head, record.plan.id, evidence, proposal.changes)
    struck = proposal.changes.cases[new_states(proposal.changes) == State.INVALID]
    evidence = Vanishing(evidence, struck, head.definition).remaining
    kept = kept_after(evidence, proposal.changes)
    if broken := breaches(evidence, head.definition, kept):
        raise RefusedError(list_faults(f"Plan {record.plan.id} no longer holds", broken))
    standing = score_on_newer(evidence, head.definition, kept, record.run.revision)
    newer = [guard.detail for guard in standing.guards if not guard.passed] if standing else []
    has_gained = (evidence.arrived > record.run.revision).any()
    since = "With the cases retained since the scan: " if has_gained else ""
    return failures + [since + detail for detail in newer]


def _require_protection(
    context: Context, head: Head, plan_id: int, evidence: Evidence, changes: Changes
) -> None:
    lost = np.intersect1d(
        evidence.cases.numbers[evidence.protected], changes.cases[~changes.restores]
    )
    if not len(lost):
        return
    refusal = RefusedError(
        f"Plan {plan_id} would remove cases that were protected after its scan ({len(lost):,}). "
        "Veto their removal, or scan again."
    )
    ids = ids_of(context, head.base, lost[:_LISTED_IDS]).values()
    refusal.add_note(f"Among them: {', '.join(ids)}.")
    raise refusal


def _draft(
    record: PlanRecord,
    proposal: Proposal,
    reason: str,
    override: str,
    failures: list[str],
    automatic: bool,
) -> Draft:
    plan, changes = record.plan, proposal.changes
    overridden = {"override": override, "overridden": failures} if failures else {}
    return Draft(
        action="commit",
        reason=reason,
        scaling=proposal.scaling,
        chosen_at=record.run.revision,
        plan_id=plan.id,
        moved=changes.cases,
        new_states=new_states(changes),
        details={"plan": plan.id, "report": plan.report, "automatic": automatic, **overridden},
    )
