"""What a base checks of arriving cases, whether a person retains them or a source does."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer import formats
from maintainer.arrays import Ints, Mask
from maintainer.config import Definition
from maintainer.errors import InputError, LimitError
from maintainer.formats import CaseFile, CaseTable, arrivals
from maintainer.formats.cells.columns import as_text
from maintainer.formats.features import category_codes
from maintainer.formats.limits import MAX_CLASSES
from maintainer.formats.naming import respelled
from maintainer.store.tombstones import Tombstones
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.cases.origins import origins_of, without_origins
from maintainer.workflow.context import Context

UNKNOWN = -1

_SAMPLED_RUNS, _RUN_LENGTH = 8, 500
_LARGE_BASE = 4 * _SAMPLED_RUNS * _RUN_LENGTH


def admitted(head: Head, file: CaseFile, taken: pa.Array | None = None) -> CaseTable:
    """Check a file against the base's columns. To bring a `taken` id is a fault."""
    if not head.definition.simulated and origins_of(file).simulated.any():
        raise InputError(f"{file.name} holds simulated cases, and {head.base.name} is real.")
    file = without_origins(file)
    columns, last_id = json.loads(head.base.columns), head.revision.cases
    definition = head.definition
    table = formats.admit(file, definition, columns=columns, last_id=last_id, taken=taken)
    # A condition may test an ignored column. A cell that it cannot read would stop every scan.
    conditions = [*definition.protect, *definition.master_symptoms]
    formats.evaluate_conditions(table, definition, conditions)
    return table


def arrival_warnings(context: Context, head: Head, arriving: CaseTable) -> list[str]:
    """Say what admitted cases bring that the base has not seen. Call it before storing them.

    The lines quote values, so keep them out of the trail, reports and logs.
    """
    ranges = scaling.carried(context, head), scaling.ranges(arriving, head.definition)
    return [
        *_novelties(context, head, arriving),
        *arrivals.unlabelled(arriving, head.definition),
        *arrivals.flattened_ranges(*ranges),
    ]


def _novelties(context: Context, head: Head, arriving: CaseTable) -> list[str]:
    """Compare with a sample first: a large base is loaded only if that leaves a doubt."""

    def beside(numbers: Ints | None) -> list[str]:
        known = head.snapshot(context, numbers).in_evidence().table
        return arrivals.novelties(known, arriving, head.definition)

    if head.revision.cases > _LARGE_BASE:
        starts = np.linspace(1, head.revision.cases - _RUN_LENGTH, _SAMPLED_RUNS, dtype=np.int64)
        if not beside(np.add.outer(starts, np.arange(_RUN_LENGTH)).ravel()):
            return []
    return beside(None)


def places_in(known: pa.Array, ids: pa.Array) -> Ints:
    """Return each id's place among the known ones, or UNKNOWN."""
    return np.asarray(pc.index_in(as_text(ids), as_text(known)).fill_null(UNKNOWN), np.int64)


def subjects_of(table: CaseTable, definition: Definition) -> tuple[Ints, list[str]]:
    """Return each row's subject, -1 if it has none, and the subjects as they are compared."""
    definition = respelled(definition, table.cells.column_names)
    if not definition.subject:
        return np.full(len(table), -1), []
    return category_codes(table.columns[definition.subject], definition.subject, definition)


def once_erased(context: Context, head: Head, table: CaseTable, is_new: Mask) -> Mask:
    """Tell which rows bring an erased id or subject. Only a new id can be an erased one."""
    with context.store.reading() as session:
        tombstones = Tombstones(session, head.base.id)
    if not tombstones:
        return np.zeros(len(table), bool)
    codes, subjects = subjects_of(table, head.definition)
    erased = np.array([*(tombstones.holds("subject", one) for one in subjects), False])[codes]
    new_ids = table.ids.filter(is_new).to_pylist()
    erased[is_new] |= np.array([tombstones.holds("id", one) for one in new_ids], bool)
    return np.asarray(erased)


def classes_with(
    context: Context, head: Head, table: CaseTable, replaced: Ints | None = None
) -> int:
    """Return a bound on the classes once some cases join, or refuse them past the limit.

    The base's cases are counted only when the last revision's bound leaves no room.
    """
    arriving, revision = class_keys(table, head.definition), head.revision
    is_known = revision.most_classes is not None and revision.definition_id == head.definition_id
    bound = (revision.most_classes or 0 if is_known else revision.cases) + len(arriving)
    if bound <= MAX_CLASSES:
        return bound
    staying = head.snapshot(context).in_evidence()
    if replaced is not None:
        staying = staying.take(~np.isin(staying.versions.numbers, replaced))
    count = len(arriving | class_keys(staying.table, head.definition))
    if count > MAX_CLASSES:
        raise LimitError(
            f"With these cases {head.base.name} would have {count:,} classes, "
            f"past the limit of {MAX_CLASSES:,}."
        )
    return count


def class_keys(table: CaseTable, definition: Definition) -> set[str]:
    """Return a table's classes, spelled as they are compared."""
    definition = respelled(definition, table.cells.column_names)
    return set(category_codes(table.columns[definition.label], definition.label, definition)[1])
