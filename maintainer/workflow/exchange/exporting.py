"""A revision's active cases on their way out: to a file, or as a table's rows."""

from datetime import MAXYEAR, MINYEAR, datetime
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from maintainer import formats
from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats import CaseTable
from maintainer.formats.cells.columns import find_column
from maintainer.formats.features import quantity_values
from maintainer.formats.filetypes.export import Export
from maintainer.formats.naming import respelled
from maintainer.plan.proposal import Scaling
from maintainer.store import records
from maintainer.store.outside import Rows
from maintainer.store.tables import Base, Revision, State
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.snapshot import load_snapshot
from maintainer.workflow.cases.origins import with_origins
from maintainer.workflow.context import Context
from maintainer.workflow.exchange import links
from maintainer.workflow.exchange.overwriting import is_export, require_replaceable
from maintainer.workflow.results import Exported


def export(
    context: Context,
    name: str,
    target: Path,
    number: int | None,
    at: datetime | None,
    *,
    overwrite: bool,
) -> Exported:
    """Write the cases that were active at a revision or moment."""
    formats.check_target(target)
    links.require_writable(context, target)
    require_replaceable(target, is_export, overwrite=overwrite)
    if number is not None and at is not None:
        raise InputError("Give a revision or a date, not both.")
    if at is not None and at.tzinfo is None:
        raise InputError("Give the moment with its time zone.")
    if at is not None and not MINYEAR < at.year < MAXYEAR:  # it may not convert to UTC
        raise InputError(f"Give a year from {MINYEAR + 1} to {MAXYEAR - 1}.")
    context.progress(f"Exporting {name}", 0, 0)
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = (
            records.revision_at(session, base, at)
            if at
            else records.revision_of(session, base, number)
        )
    table, definition, ranges = served_cases(context, base, revision)
    written = formats.write_table(target, table, definition, ranges)
    return Exported(name, revision.number, len(table), target, written[-1])


def served_cases(
    context: Context, base: Base, revision: Revision
) -> tuple[CaseTable, Definition, Scaling]:
    """Return a revision's active cases in the order they came, its definition and its scaling."""
    with context.store.reading() as session:
        definition = settings.stored_definition(session, revision.definition_id)
        snapshot = load_snapshot(session, base, revision, definition)
    active = np.flatnonzero(snapshot.states == State.ACTIVE)
    served = snapshot.take(active[np.argsort(snapshot.versions.positions[active])])
    ranges = scaling.served(revision, definition, served.table.cells.column_names)
    return *with_origins(served.table, definition, served.artificial), ranges


def as_sql_rows(table: CaseTable, definition: Definition) -> tuple[dict[str, str], Rows]:
    """Return each column's SQL type, and the rows. Assigned ids become a first column."""
    definition = respelled(definition, table.cells.column_names)
    export, types, columns = Export("", table, definition, None), {}, []
    if not definition.id:
        names = (f"{'_' * marks}case_id" for marks in range(len(table.columns) + 1))
        types[next(name for name in names if not find_column(name, table.columns))] = "TEXT"
        columns.append(table.ids)
    cells = export.cells()
    for name in cells.column_names:
        is_number = definition.columns.get(name) == "number" and name != definition.label
        types[name] = "NUMERIC" if is_number else "TEXT"
        if is_number:
            is_missing = np.isnan(quantity_values(table, name, "number", definition))
            columns.append(pc.if_else(is_missing, None, export.plain_numbers(name)))
        else:
            columns.append(pc.if_else(pc.equal(cells[name], ""), None, cells[name]))
    return types, list(zip(*(column.to_pylist() for column in columns), strict=True))
