"""Destroying what the store holds of some cases, in a way that leaves the trail verifiable."""

import json
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import delete, update
from sqlmodel import SQLModel, col, or_, select

from maintainer.arrays import Ints
from maintainer.store import records
from maintainer.store.blocks import SALT_BYTES, read_blocks
from maintainer.store.bulk import CHUNK
from maintainer.store.cells import join_cases
from maintainer.store.database import Store, StoreError
from maintainer.store.rule_tables import SEALED_TABLES, rule_versions
from maintainer.store.tables import (
    Base,
    CaseBlock,
    CaseUse,
    Event,
    Sealed,
)
from maintainer.store.trail import Writer, is_intact, text_digest, text_seal_name, vouches_for

WAIT_FOR_READERS_MS = 30_000  # writers wait meanwhile
_REWRITTEN: tuple[type[SQLModel], ...] = (CaseBlock, CaseUse, Event, *SEALED_TABLES)
# VACUUM keeps the rows that an open transaction may see, and freezes the table only up to there.
_KEEPS_OLD_ROWS = (
    "SELECT age(relfrozenxid) >= (SELECT min(age(xmin)) FROM revisions WHERE action = 'erase') "
    "FROM pg_class WHERE oid = 'case_blocks'::regclass"
)
_NOTHING = pa.scalar("", pa.large_string())
_ALTERED = "does not match the audit trail, and erasing would hide that. Run `audit verify`."


def blank_versions(writer: Writer, base_id: int, numbers: Ints) -> None:
    """Empty the id and cells, and zero the salt, of every version of some cases."""
    connection, fields = writer.session.connection(), ["ids", "cells", "salts"]
    for block in read_blocks(writer.session, base_id, fields, holding=numbers, at_once=1):
        if not (erased := np.isin(block.numbers, numbers)).any():
            continue
        texts = {f: join_cases(pc.if_else(erased, _NOTHING, block.packed(f))) for f in fields[:2]}
        salts = np.frombuffer(block.joined("salts"), np.uint8).reshape(-1, SALT_BYTES)
        key = (
            col(CaseBlock.base_id) == base_id,
            col(CaseBlock.revision) == int(block.revisions()[0]),
            col(CaseBlock.first_number) == int(block.numbers[0]),
        )
        zeroed = (salts * ~erased[:, None]).tobytes()
        connection.execute(update(CaseBlock).where(*key).values(salts=zeroed, **texts))
    for first in range(0, len(numbers), CHUNK):
        some = numbers[first : first + CHUNK].tolist()
        theirs = or_(col(CaseUse.number).in_(some), col(CaseUse.asked_by).in_(some))
        connection.execute(delete(CaseUse).where(col(CaseUse.base_id) == base_id, theirs))


def rewrite(writer: Writer, row: Sealed, **fields: str) -> None:
    """Change a sealed row and seal it again. That must not vouch for someone's tampering."""
    if all(getattr(row, name) == value for name, value in fields.items()):
        return
    if row.seal_name not in writer.unlogged and not is_intact(writer.session, row):
        raise StoreError(f"The record of {row.seal_name} {_ALTERED}")
    for name, value in fields.items():
        setattr(row, name, value)
    writer.add(row)


def blank_reasons(
    writer: Writer, base: Base, numbers: Ints, blanked: Callable[[str, bool], str]
) -> None:
    """Pass every reason and override that a person gave for a base through `blanked`.

    It is also told whether the text was given for a change to one of the numbered cases.
    """
    session, erased, theirs = writer.session, set(numbers.tolist()), set()
    for event in session.exec(select(Event).where(Event.base == base.name)).all():
        details = json.loads(event.details)
        if is_theirs := not erased.isdisjoint(details.get("cases", ())):
            theirs.add(details["revision"])
        if "override" in details:
            details["override"] = blanked(details["override"], is_theirs)
        reason = blanked(event.reason, is_theirs)
        _rewrite_event(writer, event, reason, json.dumps(details, sort_keys=True))
    for revision in records.revisions_after(session, base.id):
        rewrite(writer, revision, reason=blanked(revision.reason, revision.number in theirs))
    for version in rule_versions(session, base.id):
        rewrite(writer, version, reason=blanked(version.reason, False))
    for made in filter(None, (record.decision for record in records.plans_of(session, base.id))):
        texts = {"reason": made.reason, "override": made.override}
        rewrite(writer, made, **{k: blanked(v, made.revision in theirs) for k, v in texts.items()})


def clear_old_rows(store: Store) -> None:
    """Rewrite the store's files without what was erased. Fail if a reader kept any of it."""
    with store.explaining_faults():
        is_clear = _vacuum_sqlite(store) if store.file else _vacuum_postgresql(store)
    if not is_clear:
        raise StoreError("A transaction that began before the erasure is still open.")


def _vacuum_sqlite(store: Store) -> bool:
    with store.engine.connect() as connection:
        cursor = connection.connection.cursor()  # these run outside any transaction
        cursor.execute("VACUUM")
        cursor.execute(f"PRAGMA busy_timeout={WAIT_FOR_READERS_MS}")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(was_busy, _, _)] = cursor.fetchall()
    return not was_busy


def _vacuum_postgresql(store: Store) -> bool:
    tables = ", ".join(str(table.__tablename__) for table in _REWRITTEN)
    engine = store.engine.execution_options(isolation_level="AUTOCOMMIT", writing=True)
    with engine.connect() as server:
        server.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {tables}")
        return not server.exec_driver_sql(_KEEPS_OLD_ROWS).scalar()


def _rewrite_event(writer: Writer, event: Event, reason: str, details: str) -> None:
    if (reason, details) == (event.reason, event.details):
        return
    name, digest = text_seal_name(event), text_digest(event)
    if not (
        digest == event.text_digest if event.salt else vouches_for(writer.session, name, digest)
    ):
        raise StoreError(f"Event {event.number} {_ALTERED}")
    event.reason, event.details, event.salt = reason, details, ""
    writer.session.add(event)
    writer.seal(name, text_digest(event))
