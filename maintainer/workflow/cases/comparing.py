"""Whether two tables hold the same cases, however each spells its numbers and dates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Mask
from maintainer.config import Definition
from maintainer.formats import CaseTable
from maintainer.formats.cells.columns import BLANK, MISSING, MISSING_QUANTITY, TEXT, as_text, mask
from maintainer.formats.features import feature_names, quantity_values, unused_dates
from maintainer.formats.naming import respelled


def differing_cells(one: CaseTable, other: CaseTable, definition: Definition) -> dict[str, Mask]:
    """Compare two tables row by row, and tell for each column but the id where they differ."""
    definition = respelled(definition, one.cells.column_names)
    kinds: dict[str, str] = {name: definition.columns[name] for name in feature_names(definition)}
    if dates := set(unused_dates(one, definition)):
        kinds |= dict.fromkeys(dates.intersection(unused_dates(other, definition)), "date")
    return {
        name: _values_differ(one, other, name, kinds[name], definition)
        if kinds.get(name) in ("number", "date")
        else _texts_differ(one.cells[name], other.cells[name])
        for name in one.cells.column_names
        if name != definition.id
    }


def differing_rows(one: CaseTable, other: CaseTable, definition: Definition) -> Mask:
    """Tell which rows differ in any column."""
    return np.asarray(np.any([*differing_cells(one, other, definition).values()], axis=0))


def replaced_values(old: CaseTable, new: CaseTable, definition: Definition) -> dict[str, Mask]:
    """Tell for each column that the base uses where a value, and not a gap, gives way."""
    definition = respelled(definition, old.cells.column_names)
    conditions = (*definition.protect, *definition.master_symptoms)
    referred_to = {*definition.set_aside, *(condition.column for condition in conditions)}
    replaced = {}
    for name, differs in differing_cells(old, new, definition).items():
        kind, column = definition.columns.get(name), old.columns[name]
        if kind != "ignore" or name in referred_to:
            marks = MISSING_QUANTITY if kind in ("number", "date") else MISSING
            gaps = column.holds([*marks, *map(str.lower, definition.missing.get(name, ()))])
            replaced[name] = differs & ~gaps[column.codes]
    return replaced


def _values_differ(
    one: CaseTable, other: CaseTable, name: str, kind: str, definition: Definition
) -> Mask:
    first, second = (quantity_values(table, name, kind, definition) for table in (one, other))
    return np.asarray((first != second) & ~(np.isnan(first) & np.isnan(second)))


def _texts_differ(first: pa.ChunkedArray, second: pa.ChunkedArray) -> Mask:
    differ = mask(pc.not_equal(as_text(first), as_text(second)))
    if not differ.any():
        return differ
    blank = [mask(pc.is_in(as_text(cells), pa.array(BLANK, TEXT))) for cells in (first, second)]
    return differ & ~(blank[0] & blank[1])
