"""A plan's changes and a case's life, with real ids and values."""

import json
from collections.abc import Iterator

import numpy as np
from sqlmodel import Session

from maintainer.errors import InputError, NotFoundError, unknown
from maintainer.plan.findings import Findings
from maintainer.store import records
from maintainer.store.changes import ChangeFilter, page_of_changes
from maintainer.store.marks import marks_of_case
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Aspect, Base, PlanChange, PlanFigures, Revision, State
from maintainer.store.versions import revisions_of_cases
from maintainer.wording import moment
from maintainer.workflow.bases import settings
from maintainer.workflow.bases.snapshot import Snapshot, load_snapshot
from maintainer.workflow.bases.status import obstacle
from maintainer.workflow.cases.selecting import numbers_of
from maintainer.workflow.context import Context
from maintainer.workflow.results import CaseEvent, CaseView, ChangeView, Explanation, PlanPage
from maintainer.workflow.review import plans

_MOVES = {
    State.ACTIVE: "restored",
    State.RETIRED: "retired",
    State.INVALID: "invalidated",
    State.ERASED: "erased",
}
_FLAGS = {
    (Aspect.PROTECTED, 1): "protected",
    (Aspect.PROTECTED, 0): "unprotected",
    (Aspect.ARTIFICIAL, 1): "marked artificial",
    (Aspect.ARTIFICIAL, 0): "made real",
}


def show(
    context: Context, plan_id: int, only: ChangeFilter, offset: int, limit: int | None
) -> PlanPage:
    """Return a plan's figures and a page of its changes, the most doubtful first."""
    if offset < 0 or (limit is not None and limit < 1):
        raise InputError("A page starts at change 0 or later, and holds at least one.")
    with context.store.reading() as session:
        record = records.plan_numbered(session, plan_id)
        figures = records.referred_to(session, PlanFigures, plan_id)
        findings = Findings.model_validate_json(figures.findings)
        labels = [one.label for one in findings.classes]
        if only.label is not None and only.label not in labels:
            raise InputError(unknown("class", only.label, labels))
        rows, matching = page_of_changes(session, plan_id, only, offset, limit)
        return PlanPage(
            **vars(plans.described(context.layout, record)),
            findings=findings,
            loosened=json.loads(record.run.loosened),
            stale=obstacle(session, context.layout, record),
            matching=matching,
            offset=offset,
            changes=_views(session, record, rows),
        )


def explain(context: Context, name: str, case_id: str | None, number: int | None) -> Explanation:
    """Tell why a case is in its state. `number` is the one that reports know it by."""
    base = context.base(name)
    if case_id is not None and number is None:
        number = int(numbers_of(context, base, [case_id])[0])
    elif case_id is not None or number is None:
        raise InputError("Name the case either by its id or by its number.")
    with context.store.reading() as session:
        revision = records.latest_revision(session, base.id)
        if not 1 <= number <= revision.cases:
            raise NotFoundError(
                f"{name} has no case number {number}. It has 1 to {revision.cases}."
            )
        definition = settings.definition_on_disk(context.layout, name)
        snapshot = load_snapshot(session, base, revision, definition, np.array([number]))
        history = sorted(_life(session, base, number), key=lambda event: event.revision)
        waiting = records.waiting_plan(session, base.id)
        proposed = _change_to(session, waiting, number) if waiting else None
    view = snapshot.views().get(number) or _erased(number)
    return Explanation(
        base=name,
        id=view.id,
        number=number,
        state=State(snapshot.states[0] if view.values else State.ERASED).name.lower(),
        why=_why(history),
        protected_by=_protectors(context, snapshot) if view.values else [],
        values=view.values,
        history=history,
        waiting_plan=waiting.plan.id if waiting else None,
        proposed=proposed,
        artificial=view.artificial,
        simulated=definition.simulated,
    )


def _views(session: Session, record: PlanRecord, rows: list[PlanChange]) -> list[ChangeView]:
    stand_ins = [[n for n in (r.stand_in_1, r.stand_in_2, r.stand_in_3) if n > 0] for r in rows]
    numbers = [row.number for row in rows] + [number for own in stand_ins for number in own]
    revision = records.revision_of(session, record.base, record.run.revision)
    definition = settings.stored_definition(session, record.run.definition_id)
    cases = load_snapshot(
        session, record.base, revision, definition, np.array(numbers, int)
    ).views()
    return [
        ChangeView(
            **vars(cases.get(row.number) or _erased(row.number)),
            **row.model_dump(include={"label", "role", "reason", "doubt"}),
            action="restore" if row.state == State.ACTIVE else "remove",
            stand_ins=[cases.get(number) or _erased(number) for number in own],
        )
        for row, own in zip(rows, stand_ins, strict=True)
    ]


def _erased(number: int) -> CaseView:
    return CaseView("(erased)", number, {})


def _change_to(session: Session, record: PlanRecord, number: int) -> ChangeView | None:
    rows, _ = page_of_changes(session, record.plan.id, ChangeFilter(numbers=[number]), 0, 1)
    return next(iter(_views(session, record, rows)), None)


def _life(session: Session, base: Base, number: int) -> Iterator[CaseEvent]:
    first, *corrections = revisions_of_cases(session, base.id, np.array([number]))
    yield _event(
        records.revision_of(session, base, first), "imported" if first == 1 else "retained"
    )
    yield from (_event(records.revision_of(session, base, one), "corrected") for one in corrections)
    for mark in marks_of_case(session, base.id, number):
        revision = records.revision_of(session, base, mark.revision)
        if mark.aspect != Aspect.STATE:
            yield _event(revision, _FLAGS[Aspect(mark.aspect), mark.value])
            continue
        plan = records.plan_numbered(session, revision.plan_id) if revision.plan_id else None
        change = _change_to(session, plan, number) if plan else None
        yield _event(revision, _MOVES[State(mark.value)], change)


def _event(revision: Revision, what: str, change: ChangeView | None = None) -> CaseEvent:
    shared = revision.model_dump(include={"at", "actor", "action", "reason"})
    return CaseEvent(revision.number, what=what, plan=revision.plan_id, change=change, **shared)


def _why(history: list[CaseEvent]) -> str:
    moves = [event for event in history if event.what in _MOVES.values()]
    event = moves[-1] if moves else history[0]
    who = f"{event.actor} on {moment(event.at)} (revision {event.revision})"
    if event.change:
        told = f"by plan {event.plan}, approved by {who}: {event.change.reason.rstrip('.')}"
    else:
        how = "in a revert by" if event.action == "revert" else "by"
        told = f"{how} {who}{f': {event.reason}' if event.reason else ''}".rstrip(".")
    return f"It was {event.what} {told}.{'' if moves else ' No plan has retired it.'}"


def _protectors(context: Context, case: Snapshot) -> list[str]:
    rules = zip(case.definition.protect, case.by_rule()[0], strict=True)
    protectors = [
        ("a person", case.flagged[0]),
        *((f"the rule {rule}", is_met) for rule, is_met in rules),
        ("the grace period", case.in_grace(context.clock())[0]),
    ]
    return [name for name, applies in protectors if applies]
