"""Recorded use: which cases an answer rested on, and what a person made of it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, case, func, insert, select
from sqlmodel import Session, col

from maintainer.arrays import Ints
from maintainer.store.bulk import read_columns, read_integers
from maintainer.store.marks import erased_numbers
from maintainer.store.tables import CaseUse

LATEST_USES = 1_000_000  # what a scan reads, so that years of queries do not slow it

Outcome = Literal["retrieved", "accepted", "corrected"]


class Use(NamedTuple):
    """One outcome for all the cases that one answer rested on."""

    query: str
    numbers: Sequence[int]
    outcome: Outcome = "retrieved"
    asked_by: int | None = None


def write_uses(session: Session, base_id: int, uses: Sequence[Use], now: datetime) -> None:
    """Store uses, but none that involves a case which has been erased meanwhile."""
    erased = set(erased_numbers(session, base_id).tolist())
    rows = [
        {"query": use.query, "number": number, "outcome": use.outcome, "asked_by": use.asked_by}
        for use in uses
        for number in use.numbers
        if not erased & {number, use.asked_by}
    ]
    if rows:
        session.connection().execute(insert(CaseUse).values(base_id=base_id, at=now), rows)


def has_verdict(session: Session, base_id: int, query: str) -> bool:
    """Tell whether an answer was already accepted or corrected."""
    own = col(CaseUse.query) == query, col(CaseUse.base_id) == base_id
    found = select(col(CaseUse.id)).where(*own, col(CaseUse.outcome) != "retrieved")
    return session.scalar(found.limit(1)) is not None


def net_uses(session: Session, base_id: int, until: datetime) -> Ints:
    """Return three rows: cases, the case that the query became or 0, and the net count."""
    own = _latest(session, base_id, until)
    became = (
        select(col(CaseUse.query), func.max(CaseUse.asked_by).label("origin"))
        .where(*own, col(CaseUse.asked_by).is_not(None))
        .group_by(col(CaseUse.query))
        .subquery()
    )
    net = func.sum(case((col(CaseUse.outcome) == "corrected", -1), else_=1))
    origin = func.coalesce(became.c.origin, 0)
    query = (
        select(col(CaseUse.number), origin, net)
        .outerjoin(became, became.c.query == CaseUse.query)
        .where(*own)
        .group_by(col(CaseUse.number), became.c.origin)
        .order_by(col(CaseUse.number), origin)
    )
    return read_integers(session, query, 3)


def count_answers(session: Session, base_id: int, until: datetime) -> dict[str, int]:
    """Count the answers that were given, accepted and corrected, by outcome."""
    query = (
        select(col(CaseUse.outcome), func.count(col(CaseUse.query).distinct()))
        .where(*_latest(session, base_id, until))
        .group_by(col(CaseUse.outcome))
    )
    return dict(zip(*read_columns(session, query, 2), strict=True))


def count_by_case(session: Session, base_id: int, until: datetime, outcome: Outcome) -> Ints:
    """Return two rows: the cases with an outcome, and how often each had it."""
    query = (
        select(col(CaseUse.number), func.count())
        .where(*_latest(session, base_id, until), col(CaseUse.outcome) == outcome)
        .group_by(col(CaseUse.number))
        .order_by(col(CaseUse.number))
    )
    return read_integers(session, query, 2)


def _latest(session: Session, base_id: int, until: datetime) -> list[ColumnElement[bool]]:
    """Return the SQL tests that pick a base's latest uses as of some moment."""
    tests = [col(CaseUse.base_id) == base_id, col(CaseUse.at) <= until]
    newest_first = select(col(CaseUse.id)).where(*tests).order_by(col(CaseUse.id).desc())
    too_old = session.scalar(newest_first.offset(LATEST_USES).limit(1))
    return [*tests, col(CaseUse.id) > (too_old or 0)]
