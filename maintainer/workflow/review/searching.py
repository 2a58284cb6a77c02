"""Searching a plan's changes, and finding what it was made from."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from sqlalchemy import select
from sqlmodel import Session, col

from maintainer import formats
from maintainer.arrays import Ints, Mask
from maintainer.config import Definition
from maintainer.plan.findings import Findings
from maintainer.store import records
from maintainer.store.bulk import read_integers
from maintainer.store.changes import ChangeFilter, filter_tests
from maintainer.store.records import PlanRecord
from maintainer.store.tables import PlanChange, PlanFigures
from maintainer.store.versions import Versions
from maintainer.workflow.bases import settings
from maintainer.workflow.bases.snapshot import load_snapshot
from maintainer.workflow.context import Context
from maintainer.workflow.results import PlanPage
from maintainer.workflow.review.explaining import show


@dataclass(frozen=True)
class Search:
    """Which of a plan's changes to list. What is left empty lets all through."""

    text: str = ""  # part of an id, a value or a reason, in either case
    where: str = ""  # a condition such as `age below 18`
    label: str = ""
    role: str = ""
    action: str = ""  # remove or restore


@dataclass(frozen=True)
class Origin:
    """What a plan was made under, and its place among amendments."""

    definition: Definition
    loosened: str  # JSON
    amended_by: int | None
    earlier: Findings | None  # of the plan that it amends


def search_plan(
    context: Context, plan_id: int, search: Search, offset: int, limit: int
) -> PlanPage:
    """Return a page of the changes that a search finds."""
    if search == Search():
        return show(context, plan_id, ChangeFilter(), offset, limit)
    found = matching(context, plan_id, search)
    numbers = found[offset : offset + limit].tolist()
    page = show(context, plan_id, ChangeFilter(numbers=numbers), 0, limit)
    changes = sorted(page.changes, key=lambda change: numbers.index(change.number))
    return replace(page, changes=changes, matching=len(found), offset=offset)


def matching(context: Context, plan_id: int, search: Search) -> Ints:
    """Return the cases that a search finds, in the plan's order. One whose id it is comes first."""
    with context.store.reading() as session:
        record = records.plan_numbered(session, plan_id)
        numbers, by_reason = _listed(session, plan_id, search)
        if not (search.text or search.where):
            return numbers
        found, named = _among_cases(session, record, search, numbers, by_reason)
    hits = numbers[np.isin(numbers, found)]
    return hits[np.argsort(~np.isin(hits, named), kind="stable")]


def origin_of(context: Context, plan_id: int) -> Origin:
    """Return a plan's settings and amendments."""
    with context.store.reading() as session:
        record = records.plan_numbered(session, plan_id)
        others = records.plans_of(session, record.base.id)
        amends = record.plan.amends
        figures = records.referred_to(session, PlanFigures, amends) if amends else None
        return Origin(
            definition=settings.stored_definition(session, record.run.definition_id),
            loosened=record.run.loosened,
            amended_by=next((one.plan.id for one in others if one.plan.amends == plan_id), None),
            earlier=Findings.model_validate_json(figures.findings) if figures else None,
        )


def _listed(session: Session, plan_id: int, search: Search) -> tuple[Ints, Ints]:
    """Return the cases of a class, role and action, and those whose reason holds the text."""
    holds_text = col(PlanChange.reason).icontains(search.text, autoescape=True)
    restores = search.action == "restore" if search.action else None
    only = ChangeFilter(search.label or None, search.role or None, restores)
    query = select(col(PlanChange.number), holds_text).where(*filter_tests(plan_id, only))
    numbers, holds = read_integers(session, query.order_by(col(PlanChange.position)), 2)
    return numbers, numbers[holds == 1]


def _among_cases(
    session: Session, record: PlanRecord, search: Search, numbers: Ints, by_reason: Ints
) -> tuple[Ints, Ints]:
    """Return the cases that match as they stood at the scan, and any whose id is the text."""
    conditions = [formats.parse_condition(search.where)] if search.where else []
    revision = records.revision_of(session, record.base, record.run.revision)
    definition = settings.stored_definition(session, record.run.definition_id)
    snapshot = load_snapshot(session, record.base, revision, definition, numbers)
    cases = snapshot.versions
    found = np.isin(cases.numbers, by_reason) | _holding(cases, search.text)
    if conditions and len(cases):
        found &= formats.evaluate_conditions(snapshot.table, definition, conditions)[:, 0] > 0
    return cases.numbers[found], cases.numbers[np.asarray(pc.equal(cases.ids, search.text))]


def _holding(cases: Versions, text: str) -> Mask:
    found = np.full(len(cases), not text)
    for column in (cases.ids, *cases.cells.columns) if text else ():
        found |= np.asarray(pc.match_substring(column, text, ignore_case=True), bool)
    return found
