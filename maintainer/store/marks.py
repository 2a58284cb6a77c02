"""States and flags of cases, at any revision."""

import hashlib

import numpy as np
from sqlmodel import Session, col, select

from maintainer.arrays import Ints
from maintainer.store.bulk import CHUNK, insert_columns, read_integers
from maintainer.store.tables import Aspect, CaseMark, Revision, State
from maintainer.store.trail import Writer


def write_marks(
    writer: Writer, revision: Revision, aspect: Aspect, numbers: Ints, values: Ints | int
) -> None:
    """Set one aspect of some cases from this revision on. Call it once an aspect."""
    if not len(numbers):
        return
    order = np.argsort(numbers)
    numbers, values = numbers[order], np.broadcast_to(values, numbers.shape)[order]
    key = (revision.base_id, int(aspect), revision.number)
    insert_columns(writer.session, CaseMark, [*key, numbers.tolist(), values.tolist()])
    writer.seal(_seal_name(*key), _digest(numbers, values))


def read_marks(
    session: Session, revision: Revision, aspect: Aspect, wanted: Ints | None = None
) -> Ints:
    """Return one aspect by case number, of all cases or at least the wanted. Entry 0 is unused."""
    query = (
        select(CaseMark.number, CaseMark.value)
        .where(CaseMark.base_id == revision.base_id, CaseMark.aspect == int(aspect))
        .where(CaseMark.revision <= revision.number)
        .order_by(col(CaseMark.revision).desc())
    )
    if wanted is not None and len(wanted) <= CHUNK:
        query = query.where(col(CaseMark.number).in_(wanted.tolist()))
    numbers, values = read_integers(session, query, 2)
    marked, latest = np.unique(numbers, return_index=True)
    current = np.zeros(revision.cases + 1, np.int8)
    current[marked] = values[latest]
    return current


def erased_numbers(session: Session, base_id: int) -> Ints:
    """Return the erased cases, without reading the many marks that plans have made."""
    erasures = select(Revision.number).where(
        Revision.base_id == base_id, Revision.action == "erase"
    )
    query = (
        select(CaseMark.number)
        .where(CaseMark.base_id == base_id, CaseMark.aspect == int(Aspect.STATE))
        .where(col(CaseMark.revision).in_(erasures), CaseMark.value == int(State.ERASED))
    )
    return read_integers(session, query, 1).ravel()


def marks_of_case(session: Session, base_id: int, number: int) -> list[CaseMark]:
    """Return all of one case's marks, oldest first."""
    query = select(CaseMark).where(CaseMark.base_id == base_id, CaseMark.number == number)
    return list(session.exec(query.order_by(col(CaseMark.revision), col(CaseMark.aspect))))


def digests_of_marks(session: Session) -> dict[str, str]:
    """Digest the marks as they stand, under the names that they were sealed by."""
    groups = select(CaseMark.base_id, CaseMark.aspect, CaseMark.revision).distinct()
    digests = {}
    for base_id, aspect, revision in session.exec(groups).all():
        query = (
            select(CaseMark.number, CaseMark.value)
            .where(CaseMark.base_id == base_id, CaseMark.aspect == aspect)
            .where(CaseMark.revision == revision)
            .order_by(col(CaseMark.number))
        )
        digests[_seal_name(base_id, aspect, revision)] = _digest(*read_integers(session, query, 2))
    return digests


def _seal_name(base_id: int, aspect: int, revision: int) -> str:
    return f"{'states' if aspect == Aspect.STATE else f'flags-{aspect}'}/{base_id}/{revision}"


def _digest(numbers: Ints, values: Ints) -> str:
    return hashlib.sha256(np.stack([numbers, values]).astype("<i8").tobytes()).hexdigest()
