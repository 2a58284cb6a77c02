"""Writing a revision's cases to a file."""

from datetime import datetime
from pathlib import Path

import numpy as np

from maintainer import formats
from maintainer.errors import InputError
from maintainer.store import records
from maintainer.store.tables import State
from maintainer.workflow import scaling, settings
from maintainer.workflow.context import Context
from maintainer.workflow.results import Exported
from maintainer.workflow.snapshot import load_snapshot


def export(
    context: Context, name: str, target: Path, number: int | None, at: datetime | None
) -> Exported:
    """Write the cases that were active at a revision or moment, in the order they came."""
    formats.check_target(target)
    if context.layout.holds(target):
        raise InputError(f"Cannot write {target}: that place is the workspace's own.")
    if number is not None and at is not None:
        raise InputError("Give a revision or a date, not both.")
    if at is not None and at.tzinfo is None:
        raise InputError("Give the moment with its time zone.")
    context.progress(f"Exporting {name}", 0, 0)
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = (
            records.revision_at(session, base, at)
            if at
            else records.revision_of(session, base, number)
        )
        definition = settings.stored_definition(session, revision.definition_id)
        snapshot = load_snapshot(session, base, revision, definition)
    active = np.flatnonzero(snapshot.states == State.ACTIVE)
    table = snapshot.take(active[np.argsort(snapshot.versions.positions[active])]).table
    ranges = scaling.served(revision, definition, table.cells.column_names)
    written = formats.write_table(target, table, definition, ranges)
    return Exported(name, revision.number, len(table), target, written[-1])
