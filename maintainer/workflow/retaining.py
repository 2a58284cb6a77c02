"""Adding solved cases to a base."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from maintainer import formats
from maintainer.config import Reading
from maintainer.errors import InputError
from maintainer.formats import CaseFile, CaseTable, Notation
from maintainer.formats.limits import check_shape
from maintainer.store import records
from maintainer.store.tables import Base, Batch
from maintainer.store.trail import Writer
from maintainer.store.versions import Versions, numbers_of_ids
from maintainer.workflow import scaling
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed
from maintainer.workflow.revisions import Draft, Head, changed, changing, write_revision

Source = Path | Sequence[Mapping[str, object]]


def retain(context: Context, name: str, source: Source, reading: Reading, reason: str) -> Changed:
    """Add every case of a file or list, or none."""
    with changing(context, name) as head:
        file = _read(context, source, reading.over(head.definition.reading))
        check_shape(name, cases=head.revision.cases + len(file))
        table = _admitted(context, head, file)
        ranges = scaling.after_adding(context, head, table)
        with context.writing() as writer:
            batch = batch_for(writer, head.base, table.notations[0])
            draft = Draft(
                action="retain",
                reason=reason,
                scaling=ranges,
                chosen_at=head.revision.chosen_at,
                versions=as_versions(table, batch, head.revision.cases),
            )
            revision = write_revision(writer, head.base, head.revision, head.definition_id, draft)
    return changed(head.base, revision, *table.notes)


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


def _read(context: Context, source: Source, reading: Reading) -> CaseFile:
    if isinstance(source, Path):
        context.progress(f"Reading {source.name}", 0, 0)
        return formats.read_file(source, reading)
    return formats.read_records(source, reading=reading)


def _admitted(context: Context, head: Head, file: CaseFile) -> CaseTable:
    """Check the cases. Only a faulty file is worth loading all the base's ids for."""
    columns, last_id = json.loads(head.base.columns), head.revision.cases
    admit = partial(formats.admit, file, head.definition, columns=columns, last_id=last_id)
    if not head.definition.id:
        return admit()
    with suppress(InputError), context.store.reading() as session:
        table = admit()
        if not numbers_of_ids(session, head.base.id, table.ids.to_pylist()):
            return table
    return admit(taken=head.snapshot(context).versions.ids)
