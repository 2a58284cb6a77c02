"""Case versions in blocks of a thousand, column by column: a row a case costs twice the time."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import ColumnElement, select
from sqlmodel import Session, col

from maintainer.arrays import Ints, Mask
from maintainer.store.bulk import CHUNK, read_integers
from maintainer.store.cells import split_cases
from maintainer.store.tables import CaseBlock

BLOCK_CASES = 1000
SALT_BYTES = 16
DIGEST_BYTES = 32
KEY = np.dtype([("number", "<i4"), ("batch", "<i4"), ("position", "<i4")])
_BLOCKS_AT_ONCE = 16


class Blocks:
    """Some fields of some blocks, each with one entry a case."""

    def __init__(self, fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self._columns = {name: [row[place] for row in rows] for place, name in enumerate(fields)}
        self.keys = np.frombuffer(b"".join(self._columns["case_keys"]), KEY)
        self.numbers: Ints = self.keys["number"].astype(np.int64)

    def revisions(self) -> Ints:
        """Return the revision that wrote each case."""
        return self._by_case("revision")

    def in_span(self) -> Mask:
        """Tell which cases stand within their block's span, whose ends must be cases."""
        first, last = self._by_case("first_number"), self._by_case("last_number")
        has_ends = np.isin(first, self.numbers) & np.isin(last, self.numbers)
        return (first <= self.numbers) & (self.numbers <= last) & has_ends

    def packed(self, field: str) -> pa.Array:
        """Return each case's `ids` or `cells`, still packed. An erased case's are empty."""
        return split_cases(self._columns[field], len(self.numbers))

    def joined(self, field: str) -> bytes:
        """Return the `salts` or `digests`, end to end."""
        return b"".join(self._columns[field])

    def _by_case(self, field: str) -> Ints:
        sizes = [len(keys) // KEY.itemsize for keys in self._columns["case_keys"]]
        return np.repeat(np.array(self._columns[field], np.int64), sizes)


def read_blocks(
    session: Session,
    base_id: int,
    fields: Sequence[str],
    *tests: ColumnElement[bool],
    holding: Ints | None = None,
    at_once: int = _BLOCKS_AT_ONCE,
) -> Iterator[Blocks]:
    """Yield a base's blocks, or at least those that hold some cases, oldest first."""
    fields = ["revision", "case_keys", *fields]
    query = select(*(getattr(CaseBlock, name) for name in fields))
    query = query.where(col(CaseBlock.base_id) == base_id, *tests)
    query = query.order_by(col(CaseBlock.revision), col(CaseBlock.first_number))
    starts = None if holding is None else _starts_holding(session, base_id, holding)
    if starts is not None and len(starts) <= CHUNK:
        query = query.where(col(CaseBlock.first_number).in_(starts))
    with session.connection().execute(query) as result:
        for rows in result.partitions(at_once):
            yield Blocks(fields, rows)


def new_salts(count: int) -> bytes:
    """Return a random salt for each of some cases, end to end."""
    return secrets.token_bytes(SALT_BYTES * count)


def digests_of(salts: bytes, ids: pa.Array, cells: pa.Array) -> bytes:
    """Hash each case's salt, id and cells. A NUL parts them, since no id may hold one."""
    salted = pa.Array.from_buffers(pa.binary(SALT_BYTES), len(ids), [None, pa.py_buffer(salts)])
    parts = [part.cast(pa.large_binary()) for part in (salted, ids, cells, pa.scalar(b"\0"))]
    hashes = map(hashlib.sha256, pc.binary_join_element_wise(*parts).to_pylist())
    return b"".join(map(type(hashlib.sha256()).digest, hashes))  # no Python step for each case


def _starts_holding(session: Session, base_id: int, numbers: Ints) -> list[int]:
    query = select(col(CaseBlock.first_number), col(CaseBlock.last_number))
    first, last = read_integers(session, query.where(col(CaseBlock.base_id) == base_id), 2)
    wanted = np.sort(numbers)
    holds = np.searchsorted(wanted, first) < np.searchsorted(wanted, last, side="right")
    return list(np.unique(first[holds]).tolist())
