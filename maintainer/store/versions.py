"""Cases' cells at any revision, each version under a salted digest."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import Select, select
from sqlmodel import Session, col

from maintainer.arrays import Ints, Mask
from maintainer.store.bulk import CHUNK, in_chunks, insert_columns, read_columns, read_integers
from maintainer.store.cells import pack, unpack
from maintainer.store.tables import Aspect, CaseMark, CaseVersion, Revision, State
from maintainer.store.trail import Writer

SALT_BYTES = 16
_SEALED = np.dtype([("number", "<i8"), ("batch", "<i8"), ("position", "<i8"), ("digest", "S32")])


@dataclass(frozen=True, eq=False)
class Versions:
    """One version each of some cases. They are read in order of number."""

    numbers: Ints
    batches: Ints
    positions: Ints
    ids: pa.Array
    cells: pa.Table  # text, under the base's column names

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Ints | Mask) -> "Versions":
        """Return some of the cases."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        if len(rows) == len(self) and (rows[1:] > rows[:-1]).all():
            return self
        return Versions(
            self.numbers[rows],
            self.batches[rows],
            self.positions[rows],
            self.ids.take(rows),
            self.cells.take(rows),
        )


def write_versions(writer: Writer, revision: Revision, versions: Versions) -> None:
    """Store and seal the cases that a revision adds or corrects."""
    seal, order = hashlib.sha256(), np.argsort(versions.numbers)
    parts = (part.columns for part in versions.cells.to_batches(CHUNK))
    packed = pa.concat_arrays([pack(columns) for columns in parts])
    for rows in np.split(order, range(CHUNK, len(order), CHUNK)):
        ids, cells, salts = versions.ids.take(rows), packed.take(rows), _new_salts(len(rows))
        digests = _digests(salts, ids, cells)
        keys = versions.numbers[rows], versions.batches[rows], versions.positions[rows]
        numbers, batches, positions = (key.tolist() for key in keys)
        place = [revision.base_id, numbers, revision.number, batches, positions]
        # The sqlite3 module binds a bytearray at once, but looks for an adapter for bytes.
        blobs = [list(map(bytearray, column)) for column in (salts.to_pylist(), digests)]
        texts = [ids.to_pylist(), cells.to_pylist()]
        insert_columns(writer.session, CaseVersion, [*place, *texts, *blobs])
        seal.update(_sealed(*keys, digests).tobytes())
    writer.seal(_seal_name(revision.base_id, revision.number), seal.hexdigest())


def read_versions(
    session: Session, revision: Revision, columns: Sequence[str], numbers: Ints | None = None
) -> Versions:
    """Return the numbered cases, or all, as they stood at a revision. Erased ones are left out."""
    query = _in_order(revision.base_id, "number", "batch_id", "position", "case_id", "cells")
    query = query.where(
        col(CaseVersion.revision) <= revision.number, col(CaseVersion.cells).is_not(None)
    )
    queries = [query]
    if numbers is not None:
        parts = in_chunks(np.unique(numbers).tolist())
        queries = [query.where(col(CaseVersion.number).in_(part)) for part in parts]
    keys, ids, tables = [], [], []
    chunks = (chunk for query in queries for chunk in read_columns(session, query))
    for *chunk_keys, chunk_ids, cells in chain([[()] * 5], chunks):
        keys.append(np.array(chunk_keys, np.int64))
        ids.append(pa.array(chunk_ids, pa.large_string()))
        tables.append(pa.table(unpack(cells, len(columns)), names=list(columns)))
    found, batches, positions = np.concatenate(keys, axis=1)
    versions = Versions(found, batches, positions, pa.concat_arrays(ids), pa.concat_tables(tables))
    return versions.take(np.diff(found, append=-1) != 0)


def read_ids(session: Session, base_id: int, numbers: Ints) -> dict[int, str]:
    """Return the ids of the numbered cases that are not erased, in order of number."""
    query = _in_order(base_id, "number", "case_id").where(col(CaseVersion.case_id).is_not(None))
    ids: dict[int, str] = {}
    for part in in_chunks(np.unique(numbers).tolist()):
        for found in read_columns(session, query.where(col(CaseVersion.number).in_(part))):
            ids.update(zip(*found, strict=True))
    return ids


def corrected_between(session: Session, base_id: int, after: int, until: int) -> Ints:
    """Return the cases with a version that is later than one revision and not than another."""
    query = _in_order(base_id, "number").where(col(CaseVersion.revision).between(after + 1, until))
    return np.unique(read_integers(session, query, 1))


def numbers_of_ids(session: Session, base_id: int, ids: list[str]) -> dict[str, int]:
    """Return the number of each id that the base holds."""
    query = select(col(CaseVersion.case_id), col(CaseVersion.number))
    query = query.where(col(CaseVersion.base_id) == base_id)
    numbers: dict[str, int] = {}
    for part in in_chunks(ids):
        for found in read_columns(session, query.where(col(CaseVersion.case_id).in_(part))):
            numbers.update(zip(*found, strict=True))
    return numbers


def ids_near(session: Session, base_id: int, typed: str, each_way: int = 500) -> list[str]:
    """Return the ids that sort next to a mistyped one, in any letter case."""
    case_id = col(CaseVersion.case_id)
    query = select(case_id).where(col(CaseVersion.base_id) == base_id).limit(each_way)
    near: set[Any] = set()
    for spelling in {typed, typed.upper(), typed.lower()}:
        near.update(session.scalars(query.where(case_id >= spelling).order_by(case_id)))
        near.update(session.scalars(query.where(case_id < spelling).order_by(case_id.desc())))
    return sorted(near)


def revisions_of_case(session: Session, base_id: int, number: int) -> list[int]:
    """Return the revisions that brought or corrected a case, oldest first."""
    query = _in_order(base_id, "revision").where(col(CaseVersion.number) == number)
    return list(session.scalars(query))


def audit_versions(session: Session, base_id: int) -> tuple[dict[str, str], list[int]]:
    """Digest each revision's cases as they stand, and list those that belie their digest."""
    seals: dict[int, Any] = defaultdict(hashlib.sha256)
    erased, altered = _erased_numbers(session, base_id), set()
    names = ("revision", "number", "batch_id", "position", "salt", "case_id", "cells", "digest")
    for revisions, *keys, salts, ids, cells, digests in read_columns(
        session, _in_order(base_id, *names)
    ):
        found = _digests(*(pa.array(part, pa.large_binary()) for part in (salts, ids, cells)))
        for number, stored, actual, *content in zip(
            keys[0], digests, found, salts, ids, cells, strict=True
        ):
            if content != [None] * 3 if number in erased else stored != actual:
                altered.add(number)
        sealed = _sealed(keys[0], keys[1], keys[2], digests)
        for revision, rows in _rows_by_value(np.array(revisions)):
            seals[revision].update(sealed[rows].tobytes())
    by_name = {_seal_name(base_id, revision): seal.hexdigest() for revision, seal in seals.items()}
    return by_name, sorted(altered)


def _in_order(base_id: int, *names: str) -> Select[*tuple[Any, ...]]:
    query = select(*(getattr(CaseVersion, name) for name in names))
    query = query.where(col(CaseVersion.base_id) == base_id)
    return query.order_by(col(CaseVersion.number), col(CaseVersion.revision))


def _erased_numbers(session: Session, base_id: int) -> set[int]:
    query = select(col(CaseMark.number)).where(
        col(CaseMark.base_id) == base_id,
        col(CaseMark.aspect) == int(Aspect.STATE),
        col(CaseMark.value) == int(State.ERASED),
    )
    return set(session.scalars(query))


def _rows_by_value(values: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=True)


def _new_salts(count: int) -> pa.Array:
    random = pa.py_buffer(secrets.token_bytes(SALT_BYTES * count))
    return pa.Array.from_buffers(pa.binary(SALT_BYTES), count, [None, random])


def _digests(salts: pa.Array, ids: pa.Array, cells: pa.Array) -> list[bytes]:
    """Hash each case's salt, id and cells. A NUL parts them, since no id may hold one."""
    parts = [part.cast(pa.large_binary()) for part in (salts, ids, cells, pa.scalar(b"\0"))]
    sha256, joined = hashlib.sha256, pc.binary_join_element_wise(*parts, null_handling="replace")
    return [sha256(content).digest() for content in joined.to_pylist()]


def _sealed(numbers: Any, batches: Any, positions: Any, digests: Sequence[bytes]) -> Any:
    return np.rec.fromarrays([numbers, batches, positions, digests], dtype=_SEALED)


def _seal_name(base_id: int, revision: int) -> str:
    return f"cases/{base_id}/{revision}"
