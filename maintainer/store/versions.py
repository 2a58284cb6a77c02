"""Cases' cells at any revision, each version under a salted digest."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import insert
from sqlmodel import Session, col

from maintainer.arrays import Ints, Mask
from maintainer.store.blocks import (
    BLOCK_CASES,
    DIGEST_BYTES,
    KEY,
    SALT_BYTES,
    Blocks,
    digests_of,
    new_salts,
    read_blocks,
)
from maintainer.store.cells import join_blocks, pack, unpack
from maintainer.store.marks import erased_numbers
from maintainer.store.tables import CaseBlock, Revision
from maintainer.store.trail import Writer

_NEAR_IDS = 1000
_PACKED_CASES = 50 * BLOCK_CASES
_NO_TEXT = pa.array([], pa.large_string())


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

    def take(self, rows: Ints | Mask) -> Versions:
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
    keys = np.rec.fromarrays([versions.numbers, versions.batches, versions.positions], dtype=KEY)
    statement = insert(CaseBlock).values(base_id=revision.base_id, revision=revision.number)
    # Hashing holds the interpreter. Packing and inserting do not, so they run beside it.
    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(lambda part: pack(part.columns), versions.cells.to_batches(_PACKED_CASES))
        ids, cells = pack([versions.ids]), pa.concat_arrays(list(parts))
        for blocks in pool.map(
            lambda rows: _blocks(keys[rows], ids.take(rows), cells.take(rows)),
            np.split(order, range(_PACKED_CASES, len(order), _PACKED_CASES)),
        ):
            writer.session.connection().execute(statement, blocks)
            for block in blocks:
                seal.update(block["case_keys"] + block["digests"])
    writer.seal(_seal_name(revision.base_id, revision.number), seal.hexdigest())


def read_versions(
    session: Session, revision: Revision, columns: Sequence[str], numbers: Ints | None = None
) -> Versions:
    """Return the numbered cases, or all, as they stood at a revision. Erased ones are left out."""
    keys, ids = [np.empty(0, KEY)], [_NO_TEXT]
    tables = [pa.table(dict.fromkeys(columns, _NO_TEXT))]
    so_far = col(CaseBlock.revision) <= revision.number
    for blocks in read_blocks(session, revision.base_id, ["ids", "cells"], so_far, holding=numbers):
        wanted, own_ids = _ids_in(blocks, numbers)
        keys.append(blocks.keys[wanted])
        ids.append(own_ids)
        cells = unpack(blocks.packed("cells").filter(wanted), len(columns))
        tables.append(pa.table(cells, names=list(columns)))
    found, batches, positions = (
        np.concatenate(keys)[name].astype(np.int64) for name in ("number", "batch", "position")
    )
    versions = Versions(found, batches, positions, pa.concat_arrays(ids), pa.concat_tables(tables))
    by_number = np.argsort(found, kind="stable")
    return versions.take(by_number[np.diff(found[by_number], append=-1) != 0])


def read_ids(session: Session, base_id: int, numbers: Ints) -> dict[int, str]:
    """Return the ids of the numbered cases that are not erased, in order of number."""
    found: dict[int, str] = {}
    for own, ids in _all_ids(session, base_id, numbers):
        found.update(zip(own.tolist(), ids.to_pylist(), strict=True))
    return found


def numbers_of_ids(session: Session, base_id: int, ids: list[str]) -> dict[str, int]:
    """Return the number of each id that the base holds."""
    numbers, known = zip(*_all_ids(session, base_id), strict=True)
    places = pc.index_in(pa.chunked_array(known), pa.array(ids, pa.large_string()))
    held = np.concatenate(numbers)[np.asarray(places.is_valid())]
    return dict(
        zip(map(ids.__getitem__, places.drop_null().to_pylist()), held.tolist(), strict=True)
    )


def ids_near(session: Session, base_id: int, typed: str) -> list[str]:
    """Return a small base's ids, or those that share the longest start with a mistyped one."""
    near = pa.chunked_array([ids for _, ids in _all_ids(session, base_id)])
    for length in range(1, len(typed) + 1):
        nearer = near.filter(pc.starts_with(near, typed[:length], ignore_case=True))
        if len(near) <= _NEAR_IDS or not len(nearer):
            break
        near = nearer
    return sorted(set(near[:_NEAR_IDS].to_pylist()))


def corrected_between(session: Session, base_id: int, after: int, until: int) -> Ints:
    """Return the cases with a version that is later than one revision and not than another."""
    between = col(CaseBlock.revision).between(after + 1, until)
    numbers = [blocks.numbers for blocks in read_blocks(session, base_id, [], between)]
    return np.concatenate([np.empty(0, np.int64), *numbers])


def ever_corrected(session: Session, base_id: int) -> Ints:
    """Return the cases that have more than one version."""
    numbers = [blocks.numbers for blocks in read_blocks(session, base_id, [])]
    return np.flatnonzero(np.bincount(np.concatenate([np.empty(0, np.int64), *numbers])) > 1)


def revisions_of_cases(session: Session, base_id: int, numbers: Ints) -> dict[int, Ints]:
    """Return each revision that wrote a version of some cases, with the cases that it wrote."""
    found: dict[int, list[Ints]] = defaultdict(list)
    for block in read_blocks(session, base_id, [], holding=numbers, at_once=1):
        if len(own := np.intersect1d(block.numbers, numbers)):
            found[int(block.revisions()[0])].append(own)
    return {revision: np.concatenate(parts) for revision, parts in found.items()}


def audit_versions(session: Session, base_id: int) -> tuple[dict[str, str], list[int]]:
    """Digest each revision's cases as they stand, and list those that belie their digest."""
    seals: dict[str, Any] = defaultdict(hashlib.sha256)
    erased, altered = erased_numbers(session, base_id), set()
    fields = ["first_number", "last_number", "ids", "cells", "salts", "digests"]
    for block in read_blocks(session, base_id, fields, at_once=1):
        seal = seals[_seal_name(base_id, int(block.revisions().max(initial=0)))]
        seal.update(block.keys.tobytes() + block.joined("digests"))
        altered.update(block.numbers[~_sound(block, erased)].tolist())
    return {name: seal.hexdigest() for name, seal in seals.items()}, sorted(altered)


def _blocks(keys: Any, ids: pa.Array, cells: pa.Array) -> list[dict[str, Any]]:
    salts = new_salts(len(keys))
    digests = digests_of(salts, ids, cells)
    bounds = [*range(0, len(keys), BLOCK_CASES), len(keys)]
    texts = zip(join_blocks(ids, bounds), join_blocks(cells, bounds), strict=True)
    return [
        {
            "first_number": int(keys["number"][start]),
            "last_number": int(keys["number"][end - 1]),
            "case_keys": keys[start:end].tobytes(),
            "ids": own_ids,
            "cells": own_cells,
            "salts": salts[start * SALT_BYTES : end * SALT_BYTES],
            "digests": digests[start * DIGEST_BYTES : end * DIGEST_BYTES],
        }
        for (start, end), (own_ids, own_cells) in zip(pairwise(bounds), texts, strict=True)
    ]


def _all_ids(
    session: Session, base_id: int, numbers: Ints | None = None
) -> Iterator[tuple[Ints, pa.Array]]:
    for blocks in read_blocks(session, base_id, ["ids"], holding=numbers, at_once=256):
        wanted, ids = _ids_in(blocks, numbers)
        yield blocks.numbers[wanted], ids


def _ids_in(blocks: Blocks, numbers: Ints | None) -> tuple[Mask, pa.Array]:
    packed = blocks.packed("ids")
    wanted = np.asarray(pc.binary_length(packed)) > 0
    if numbers is not None:
        wanted &= np.isin(blocks.numbers, numbers)
    return wanted, unpack(packed.filter(wanted), 1)[0]


def _sound(block: Blocks, erased: Ints) -> Mask:
    """Tell which of a block's cases match their digest or, if erased, hold nothing."""
    ids, cells, salts = block.packed("ids"), block.packed("cells"), block.joined("salts")
    stored, actual = (
        np.frombuffer(digests, f"S{DIGEST_BYTES}")
        for digests in (block.joined("digests"), digests_of(salts, ids, cells))
    )
    is_empty = np.frombuffer(salts, f"S{SALT_BYTES}") == b""
    is_empty &= np.asarray(pc.add(pc.binary_length(ids), pc.binary_length(cells))) == 0
    matches = np.where(np.isin(block.numbers, erased), is_empty, stored == actual)
    return np.asarray(matches & block.in_span(), bool)


def _seal_name(base_id: int, revision: int) -> str:
    return f"cases/{base_id}/{revision}"
