"""A source's word on known cases, merged with what people have corrected."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Ints, Mask
from maintainer.formats import CaseTable, Notation
from maintainer.formats.cells.columns import as_text
from maintainer.store import records
from maintainer.store.versions import corrected_between
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.bases.snapshot import Snapshot, load_snapshot
from maintainer.workflow.cases.comparing import differing_cells
from maintainer.workflow.context import Context


def merged(
    context: Context, head: Head, stored: Snapshot, given: CaseTable, columns: set[str]
) -> Snapshot:
    """Return the cases that a source changes, with its new cells in the columns that it has.

    `given` holds the source's row for each stored case. A person's correction of a cell stands
    for as long as the source repeats the value that was corrected.
    """
    differing = differing_cells(stored.table, given, head.definition)
    taken = {name: differs for name, differs in differing.items() if name in columns}
    rows = np.flatnonzero(np.any([*taken.values()], axis=0))
    stored, given = stored.take(rows), given.take(rows)
    if not len(rows):
        return stored
    overruled = _overruled(context, head, stored.versions.numbers, given)
    taken = {name: differs[rows] & ~overruled[name] for name, differs in taken.items()}
    return _with_cells(stored, given, taken).take(np.asarray(np.any([*taken.values()], axis=0)))


def _overruled(context: Context, head: Head, numbers: Ints, given: CaseTable) -> dict[str, Mask]:
    """Tell which of the source's cells a person has corrected since a source last set them."""
    overruled = {name: np.zeros(len(numbers), bool) for name in given.cells.column_names}
    base, definition = head.base, head.definition
    with context.store.reading() as session:
        for revision in records.revisions_by(session, base.id, "revise", "sync"):
            written = corrected_between(session, base.id, revision.number - 1, revision.number)
            if not len(own := np.intersect1d(written, numbers)):
                continue
            earlier = records.revision_of(session, base, revision.number - 1)
            old, new = (
                load_snapshot(session, base, one, definition, own).table
                for one in (earlier, revision)
            )
            rows = np.searchsorted(numbers, own)
            is_news = differing_cells(old, given.take(rows), definition)
            for name, was_set in differing_cells(old, new, definition).items():
                if revision.action == "revise":
                    overruled[name][rows] |= was_set & ~is_news[name]
                else:
                    overruled[name][rows] &= ~was_set
    return overruled


def _with_cells(stored: Snapshot, given: CaseTable, taken: dict[str, Mask]) -> Snapshot:
    """Set some cells. Each cell is still read in the notation of the file that it came from."""
    old = stored.versions.cells
    cells = {name: as_text(old[name]) for name in old.column_names}
    for name, is_taken in taken.items():
        cells[name] = pc.if_else(is_taken, as_text(given.cells[name]), cells[name])
    theirs = given.notations[0]
    at_odds = [
        name
        for name in taken
        if any(own.get(name, {}) != theirs.get(name, {}) for own in stored.notations.values())
    ]
    kinds = np.column_stack([stored.versions.batches, *(taken[name] for name in at_odds)])
    distinct, batches = np.unique(kinds, axis=0, return_inverse=True)
    notations: dict[int, Notation] = {
        place: stored.notations[batch]
        | {name: theirs.get(name, {}) for name, is_new in zip(at_odds, new, strict=True) if is_new}
        for place, (batch, *new) in enumerate(distinct.tolist())
    }
    versions = replace(stored.versions, cells=pa.table(cells), batches=batches.ravel())
    return replace(stored, versions=versions, notations=notations)
