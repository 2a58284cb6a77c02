"""Correcting cells of stored cases. Earlier revisions keep the old values."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer import formats
from maintainer.arrays import Ints, Mask
from maintainer.config import Definition
from maintainer.errors import InputError, unknown
from maintainer.formats import CaseTable, Notation
from maintainer.formats.cells.columns import find_column
from maintainer.store.tables import Revision, State
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Draft, Head, changed, changing, write_revision
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.cases.admitting import classes_with
from maintainer.workflow.cases.retaining import batch_for
from maintainer.workflow.cases.selecting import Selection
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed


def revise(
    context: Context, name: str, selection: Selection, values: Mapping[str, object], reason: str
) -> Changed:
    """Give some cases new values in some columns. Their states stay as they are.

    A person's label makes an artificial case real, even where it is the one that the rules gave.
    """
    with changing(context, name) as head:
        correction = _checked(head, values)
        old = head.snapshot(context, selection.numbers(context, head))
        is_label = find_column(head.definition.label, correction.cells.column_names) is not None
        old = old.take(_differing(old, correction) | (old.artificial & is_label))
        if not len(old.versions):
            return head.unchanged("The cases already hold these values.")
        new = _corrected(old, correction)
        details = {"columns": correction.cells.column_names, **selection.for_trail()}
        real = old.versions.numbers[old.artificial & is_label]
        revision = write_correction(
            context, head, new, "revise", selection.private(reason), details, real
        )
    notes = []
    if retired := np.count_nonzero(new.states == State.RETIRED):
        notes.append(f"Retired among them: {retired:,}. `restore` brings them back.")
    if len(real):
        notes.append(f"No longer artificial: {len(real):,}.")
    return changed(head.base, revision, *notes)


def write_correction(
    context: Context,
    head: Head,
    new: Snapshot,
    action: str,
    reason: str,
    details: dict[str, Any],
    real: Ints | None = None,
) -> Revision:
    """Make the revision that stores new versions of some cases, and makes some of them `real`."""
    numbers, evidence = new.versions.numbers, new.in_evidence().table
    classes = classes_with(context, head, evidence, numbers)
    ranges = scaling.after_dropping(context, head, numbers)
    if head.revision.chosen_at is None:
        ranges = scaling.widened(ranges, scaling.ranges(evidence, head.definition))
    with context.writing() as writer:
        used = np.unique(new.versions.batches)
        stored = [batch_for(writer, head.base, new.notations[one]) for one in used.tolist()]
        batches = np.array(stored)[np.searchsorted(used, new.versions.batches)]
        draft = Draft(
            action=action,
            reason=reason,
            scaling=ranges,
            chosen_at=head.revision.chosen_at,
            versions=replace(new.versions, batches=batches),
            relabelled=numbers[:0] if real is None else real,
            artificial=False,
            most_classes=classes,
            details=details,
        )
        return write_revision(writer, head.base, head.revision, head.definition_id, draft)


def _checked(head: Head, values: Mapping[str, object]) -> CaseTable:
    """Return the new values as one row, checked as a retained file's would be."""
    columns, definition = json.loads(head.base.columns), head.definition
    given = {_column(name, columns, definition): value for name, value in values.items()}
    if len(given) < max(len(values), 1):
        raise InputError("Give one new value for each column to correct, as COLUMN=VALUE.")
    label = find_column(definition.label, columns) or definition.label
    row = {label: "", **given}
    narrowed = Definition(
        label=label,
        columns={n: kind for n, kind in definition.columns.items() if find_column(n, row)},
        missing={n: marks for n, marks in definition.missing.items() if find_column(n, row)},
    )
    table = formats.admit(
        formats.read_records([row], "the correction", definition.reading), narrowed
    )
    if table.cells.column_names != list(row):
        raise InputError("A new value must be text or a number.")
    return replace(table, cells=table.cells.select(list(given)))


def _column(name: str, columns: list[str], definition: Definition) -> str:
    found = find_column(name, columns)
    if found is None:
        raise InputError(unknown("column", name, columns))
    if definition.id and found == find_column(definition.id, columns):
        raise InputError(
            "An id never changes. Invalidate the case, and retain it under the new id."
        )
    return found


def _differing(old: Snapshot, correction: CaseTable) -> Mask:
    cells, new = old.versions.cells, correction.cells
    differs = [np.asarray(pc.not_equal(cells[name], new[name][0])) for name in new.column_names]
    return np.asarray(np.any(differs, axis=0))


def _corrected(old: Snapshot, correction: CaseTable) -> Snapshot:
    """Set the cells. The others are still read in the notation of the file that they came from."""
    cells, names = old.versions.cells, correction.cells.column_names
    for name in names:
        repeated = pa.repeat(correction.cells[name][0], len(cells))
        cells = cells.set_column(cells.column_names.index(name), name, repeated)
    own: Notation = {name: correction.notations[0].get(name, {}) for name in names}
    notations = {batch: notation | own for batch, notation in old.notations.items()}
    return replace(old, versions=replace(old.versions, cells=cells), notations=notations)
