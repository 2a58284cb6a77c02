"""Adding solved cases to a base. A repeated id or key adds nothing, so that a caller may retry."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from maintainer import formats
from maintainer.arrays import Mask
from maintainer.config import Reading
from maintainer.errors import InputError, RefusedError
from maintainer.formats import CaseFile, CaseTable, Notation, arrivals
from maintainer.formats.limits import check_shape
from maintainer.store import records
from maintainer.store.tables import Base, Batch, RetainKey, Revision
from maintainer.store.trail import Writer
from maintainer.store.versions import Versions, numbers_of_ids
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Draft, Head, changed, changing, write_revision
from maintainer.workflow.bases.snapshot import load_snapshot
from maintainer.workflow.cases.admitting import (
    UNKNOWN,
    admitted,
    arrival_warnings,
    classes_with,
    once_erased,
    places_in,
)
from maintainer.workflow.cases.comparing import differing_rows
from maintainer.workflow.cases.origins import origins_of
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed

Source = Path | Sequence[Mapping[str, object]]


def retain(
    context: Context, name: str, source: Source, reading: Reading, reason: str, key: str | None
) -> Changed:
    """Add every new case of a file or list, or none."""
    if key == "":
        raise InputError("A key cannot be empty.")
    digest = None if key is None else hashlib.sha256(key.encode(errors="replace")).hexdigest()
    with context.logging_refusals("retain", name), changing(context, name) as head:
        file = read_for(context, head, source, reading)
        return retain_file(context, head, file, reason, digest)


def retain_file(
    context: Context, head: Head, file: CaseFile, reason: str, digest: str | None = None
) -> Changed:
    """Add a file's new cases to a base whose head the caller holds."""
    table = _checked(context, head, file)
    if digest and (earlier := _retained_under(context, head, digest, table)):
        return head.unchanged(f"Revision {earlier} already retained these cases.")
    is_new = _new_rows(context, head, file, table)
    if (erased := once_erased(context, head, table, is_new)).any():
        raise RefusedError(
            f"The id or subject in {file.unit} {file.lines[erased][0]} was erased from "
            f"{head.base.name}, and cannot come back. Such cases: {erased.sum():,}. Leave them out."
        )
    notes, artificial = list(table.notes), origins_of(file).artificial[is_new]
    if repeats := np.count_nonzero(~is_new):
        notes.append(f"Already there, and left as they are: {repeats:,}.")
    if artificial.any():
        notes.append(f"Marked as artificial: {artificial.sum():,}.")
    if not is_new.any():
        return head.unchanged(*notes)
    added = table.take(is_new)
    notes += arrival_warnings(context, head, added)
    revision = add_cases(context, head, added, artificial, reason, digest)
    return changed(head.base, revision, *notes)


def add_cases(
    context: Context,
    head: Head,
    table: CaseTable,
    artificial: Mask,
    reason: str,
    key: str | None = None,
) -> Revision:
    """Make the revision that adds some admitted cases."""
    check_shape(head.base.name, cases=head.revision.cases + len(table))
    classes, ranges = classes_with(context, head, table), scaling.after_adding(context, head, table)
    with context.writing() as writer:
        batch = batch_for(writer, head.base, table.notations[0])
        versions = as_versions(table, batch, head.revision.cases)
        draft = Draft(
            action="retain",
            reason=reason,
            scaling=ranges,
            chosen_at=head.revision.chosen_at,
            versions=versions,
            relabelled=versions.numbers[artificial],
            most_classes=classes,
        )
        revision = write_revision(writer, head.base, head.revision, head.definition_id, draft)
        if key:
            writer.session.add(RetainKey(base_id=head.base.id, key=key, revision=revision.number))
    return revision


def batch_for(writer: Writer, base: Base, notation: Notation) -> int:
    """Return the batch that has this notation, storing one if the base has none."""
    content = json.dumps(notation, sort_keys=True)
    for batch in records.batches(writer.session, base.id):
        if batch.notation == content:
            return batch.id
    batch = Batch(id=writer.next_id(Batch), base_id=base.id, notation=content)
    writer.add(batch)
    return batch.id


def as_versions(table: CaseTable, batch: int, last_number: int) -> Versions:
    """Number new cases in id order, which no layout of their file changes."""
    positions = np.arange(len(table)) + last_number + 1
    numbers = np.empty_like(positions)
    numbers[table.id_order()] = positions
    return Versions(numbers, np.full(len(table), batch), positions, table.ids, table.cells)


def read_for(context: Context, head: Head, source: Source, reading: Reading) -> CaseFile:
    """Read cases as a base's definition says."""
    columns = json.loads(head.base.columns)
    reading = arrivals.reading_for(columns, reading.over(head.definition.reading))
    if isinstance(source, Path):
        context.progress(f"Reading {source.name}", 0, 0)
        file = formats.read_file(source, reading)
    else:
        file = formats.read_records(source, reading=reading)
    return arrivals.with_omitted(file, columns, head.definition.id)


def _checked(context: Context, head: Head, file: CaseFile) -> CaseTable:
    """Check the cases. Only a faulty file is worth loading all the base's ids for."""
    with suppress(InputError):
        return admitted(head, file)
    return admitted(head, file, head.snapshot(context).versions.ids if head.definition.id else None)


def _new_rows(context: Context, head: Head, file: CaseFile, table: CaseTable) -> Mask:
    """Tell which rows are new. A known id with other values is a fault."""
    known = {}
    if head.definition.id:
        with context.store.reading() as session:
            known = numbers_of_ids(session, head.base.id, table.ids.to_pylist())
    if not known:
        return np.ones(len(table), bool)
    stored = head.snapshot(context, np.array([*known.values()])).table
    clashes = differing_rows(stored, table.take(places_in(table.ids, stored.ids)), head.definition)
    if clashes.any():
        admitted(head, file, taken=stored.ids.filter(clashes))  # names each by its line
    return np.asarray(places_in(stored.ids, table.ids) == UNKNOWN)


def _retained_under(context: Context, head: Head, key: str, table: CaseTable) -> int | None:
    """Return the revision that a key made. To drop other cases under it would lose them."""
    with context.store.reading() as session:
        if (used := session.get(RetainKey, (head.base.id, key))) is None:
            return None
        then = records.revision_of(session, head.base, used.revision)
        first = then.cases - then.changed + 1
        numbers = None if head.definition.id else np.arange(first, then.cases + 1)
        if numbers is None:
            known = numbers_of_ids(session, head.base.id, table.ids.to_pylist())
            numbers = np.array([*known.values()], np.int64)
        stored = load_snapshot(session, head.base, then, head.definition, numbers)
    if head.definition.id:
        rows = places_in(table.ids, stored.table.ids)
        absent = places_in(stored.table.ids, table.ids) == UNKNOWN
        is_whole = not (absent & ~once_erased(context, head, table, absent)).any()
    else:
        rows, is_whole = stored.versions.positions - first, len(table) == then.changed
    if not is_whole or differing_rows(stored.table, table.take(rows), head.definition).any():
        raise RefusedError(f"That key already stands for other cases, in revision {then.number}.")
    return then.number
