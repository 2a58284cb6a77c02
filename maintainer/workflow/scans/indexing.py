"""The page that lists every scan and what became of its plan."""

import json
from collections.abc import Iterator
from dataclasses import replace

from sqlmodel import Session

from maintainer.errors import WriteError
from maintainer.render import IndexDecision, IndexEntry, index_html
from maintainer.store import records
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Base, Run
from maintainer.workflow.context import Context
from maintainer.workflow.layout import write_private


def refresh_index(context: Context) -> list[str]:
    """Rewrite `reports/index.html` from the store, and return a warning if it cannot be written.

    The work that it lists is stored by now, so that is no failure of the command.
    """
    with context.lock("index"):
        with context.store.reading() as session:
            simulated = _simulated(session)
            entries = [replace(one, simulated=one.base in simulated) for one in _entries(session)]
        try:
            write_private(context.layout.index, index_html(entries))
        except WriteError as error:
            return [f"The index of reports is out of date. {error}"]
    return []


def _simulated(session: Session) -> set[str]:
    return {
        base.name
        for base in records.all_bases(session)
        if json.loads(records.latest_definition(session, base.id).content).get("simulated")
    }


def _entries(session: Session) -> Iterator[IndexEntry]:
    plans = records.plans_of(session)
    yield from map(_plan_entry, plans)
    with_plan = {record.run.id for record in plans}
    for base in records.all_bases(session):
        runs = reversed(records.runs_of(session, base.id))
        yield from (_run_entry(base, run) for run in runs if run.id not in with_plan)


def _plan_entry(record: PlanRecord) -> IndexEntry:
    plan, decision = record.plan, None
    if made := record.decision:
        decision = IndexDecision(made.actor, made.at, made.reason, made.override, made.revision)
    return IndexEntry(
        base=record.base.name,
        time=plan.at,
        status=record.status,
        report=plan.report,
        plan=plan.id,
        policy=plan.policy,
        before=plan.before,
        after=plan.after,
        decision=decision,
        note=f"Amends plan {plan.amends}." if plan.amends else "",
    )


def _run_entry(base: Base, run: Run) -> IndexEntry:
    return IndexEntry(
        base=base.name,
        time=run.started,
        status="failed" if run.outcome == "failed" else "unchanged",
        report=run.report,
        before=run.active,
        after=run.active,
        note=run.note,
    )
