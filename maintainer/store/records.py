"""Looking up bases, revisions, plans and runs."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from maintainer.errors import NotFoundError, unknown
from maintainer.store.database import StoreError
from maintainer.store.tables import (
    Base,
    Batch,
    Decision,
    Plan,
    Revision,
    Run,
    Sealed,
    StoredDefinition,
)

LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class PlanRecord:
    """A plan with its base, the scan that made it, and its decision if it has one."""

    plan: Plan
    base: Base
    run: Run
    decision: Decision | None

    @property
    def status(self) -> str:
        if self.decision:
            return self.decision.status
        return "blocked" if self.plan.blocked else "pending"


def referred_to[Row: Sealed](session: Session, table: type[Row], key: int | None) -> Row:
    """Return the row that another row refers to."""
    if row := session.get(table, key):
        return row
    raise StoreError(f"The store has lost {table.kind_name} {key}. Run `audit verify`.")


def all_bases(session: Session) -> list[Base]:
    """Return the bases in order of name."""
    return sorted(session.exec(select(Base)), key=lambda base: base.name.casefold())


def base_named(session: Session, name: str) -> Base:
    """Return a base, or name the nearest one."""
    bases = {base.name: base for base in all_bases(session)}
    if name not in bases:
        raise NotFoundError(unknown("base", name, bases))
    return bases[name]


def bases_named(session: Session, names: list[str]) -> list[Base]:
    """Return the named bases, each once, or all if none is named."""
    return [base_named(session, name) for name in dict.fromkeys(names)] or all_bases(session)


def latest_revision(session: Session, base_id: int) -> Revision:
    """Return the revision that a base stands at."""
    query = select(Revision).where(Revision.base_id == base_id)
    if revision := session.exec(query.order_by(col(Revision.number).desc()).limit(1)).first():
        return revision
    raise StoreError("The store has lost a base's revisions. Run `audit verify`.")


def revision_of(session: Session, base: Base, number: int | None = None) -> Revision:
    """Return a numbered revision, or the latest."""
    latest = latest_revision(session, base.id)
    if number is None:
        return latest
    if 1 <= number <= latest.number and (found := session.get(Revision, (base.id, number))):
        return found
    raise NotFoundError(f"{base.name} has no revision {number}. It has 1 to {latest.number}.")


def revision_at(session: Session, base: Base, moment: datetime) -> Revision:
    """Return the revision that a base stood at, at some moment."""
    query = select(Revision).where(Revision.base_id == base.id, Revision.at <= moment)
    if found := session.exec(query.order_by(col(Revision.number).desc()).limit(1)).first():
        return found
    imported = revision_of(session, base, 1).at
    raise NotFoundError(f"{base.name} did not exist until {imported:%Y-%m-%d %H:%M:%S} UTC.")


def revisions_after(session: Session, base_id: int, number: int = 0) -> list[Revision]:
    """Return the later revisions, oldest first."""
    query = select(Revision).where(Revision.base_id == base_id, Revision.number > number)
    return list(session.exec(query.order_by(col(Revision.number))))


def revisions_by(session: Session, base_id: int, *actions: str) -> list[Revision]:
    """Return the revisions that some actions made, oldest first."""
    query = select(Revision).where(Revision.base_id == base_id, col(Revision.action).in_(actions))
    return list(session.exec(query.order_by(col(Revision.number))))


def arrivals(session: Session, base_id: int) -> list[tuple[int, int, datetime]]:
    """Return each revision's number, its highest case number and its time, oldest first."""
    query = select(Revision.number, Revision.cases, Revision.at).where(Revision.base_id == base_id)
    return list(session.exec(query.order_by(col(Revision.number))))


def batches(session: Session, base_id: int) -> list[Batch]:
    """Return the notations that a base's cases came in, oldest first."""
    return list(session.exec(select(Batch).where(Batch.base_id == base_id).order_by(col(Batch.id))))


def latest_definition(session: Session, base_id: int) -> StoredDefinition:
    """Return the definition as it was last noticed."""
    query = select(StoredDefinition.id).where(StoredDefinition.base_id == base_id)
    latest = session.exec(query.order_by(col(StoredDefinition.id).desc()).limit(1)).first()
    return referred_to(session, StoredDefinition, latest)


def plans_of(session: Session, base_id: int | None = None) -> list[PlanRecord]:
    """Return the plans of one base or of all, oldest first."""
    return _plans(session) if base_id is None else _plans(session, col(Plan.base_id) == base_id)


def plan_numbered(session: Session, plan_id: int) -> PlanRecord:
    """Return a plan, or say that there is none."""
    if 0 < plan_id <= LARGEST_ID and (found := _plans(session, col(Plan.id) == plan_id)):
        return found[0]
    raise NotFoundError(f"There is no plan {plan_id}. `plans` lists them.")


def waiting_plan(session: Session, base_id: int) -> PlanRecord | None:
    """Return the one plan of a base that has no decision yet."""
    found = _plans(session, col(Plan.base_id) == base_id, col(Decision.id).is_(None))
    return found[-1] if found else None


def runs_of(session: Session, base_id: int, *outcomes: str, limit: int | None = None) -> list[Run]:
    """Return a base's scans with one of some outcomes, or with any, newest first."""
    query = select(Run).where(Run.base_id == base_id)
    if outcomes:
        query = query.where(col(Run.outcome).in_(outcomes))
    return list(session.exec(query.order_by(col(Run.id).desc()).limit(limit)))


def last_run(session: Session, base_id: int, *outcomes: str) -> Run | None:
    """Return the newest of `runs_of`."""
    return next(iter(runs_of(session, base_id, *outcomes, limit=1)), None)


def _plans(session: Session, *tests: ColumnElement[bool]) -> list[PlanRecord]:
    query = (
        select(Plan, Base, Run, Decision)
        .join(Base, col(Base.id) == Plan.base_id)
        .join(Run, col(Run.id) == Plan.run_id)
        .outerjoin(Decision, col(Decision.id) == Plan.id)
    )
    return [PlanRecord(*row) for row in session.exec(query.where(*tests).order_by(col(Plan.id)))]
