"""Which columns a definition uses, and their values as it types them."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Ints
from maintainer.config import Definition
from maintainer.errors import LISTED_FAULTS, InputError, list_faults
from maintainer.formats.cells.columns import (
    NULL_MARKS,
    SAMPLE,
    TEXT,
    Column,
    find_column,
    matching,
    name_key,
)
from maintainer.formats.cells.dates import DATE
from maintainer.formats.cells.notation import OPEN
from maintainer.formats.cells.quantities import fault_in, quantities
from maintainer.formats.limits import check_classes
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseTable, ColumnNotation


def feature_names(definition: Definition) -> list[str]:
    """Return the columns of numbers, dates and categories, in canonical order."""
    return _of_types(definition, "number", "date", "category")


def category_names(definition: Definition) -> list[str]:
    """Return the features that are categories, in canonical order."""
    return _of_types(definition, "category")


def quantity_names(definition: Definition) -> list[str]:
    """Return the columns that are read as numbers or dates, whether or not they are features."""
    aside = (find_column(name, definition.columns) for name in definition.set_aside)
    names = dict.fromkeys([*feature_names(definition), *filter(None, aside)])
    return [name for name in names if definition.columns[name] in ("number", "date")]


def compared_names(definition: Definition) -> list[str]:
    """Return the columns that distances are measured on: those, and any text with a weight."""
    weighted = {find_column(name, definition.columns) for name in definition.similarity.weights}
    return feature_names(definition) + [n for n in _of_types(definition, "text") if n in weighted]


def case_texts(table: CaseTable, definition: Definition) -> dict[str, list[str]]:
    """Return each text column's texts, in the table's order, with "" where one is missing."""
    definition = respelled(definition, table.cells.column_names)
    found = {}
    for name in _of_types(definition, "text"):
        codes, keys = category_codes(table.columns[name], name, definition)
        found[name] = np.array([*keys, ""], object)[codes].tolist()
    return found


def _of_types(definition: Definition, *types: str) -> list[str]:
    aside = (find_column(name, definition.columns) for name in definition.set_aside)
    roles = (definition.label, definition.id, definition.subject, *aside)
    used = [n for n, kind in definition.columns.items() if kind in types and n not in roles]
    return sorted(used, key=lambda name: (name_key(name), name))


def category_places(column: Column, name: str, definition: Definition) -> tuple[Ints, list[str]]:
    """Return the category of each of a column's texts, -1 if missing, and the sorted keys."""
    missing, exact = definition.missing.get(name, ()), name in definition.exact
    if name in (definition.label, definition.subject) and not exact:
        # As a class they would vote, and as a subject they would join strangers.
        marks = column.texts.filter(pc.is_in(column.texts, pa.array(NULL_MARKS, TEXT)))
        missing = (*missing, *marks.unique().to_pylist())
    places, keys = column.categories(missing, exact)
    return places, keys.to_pylist()


def category_codes(column: Column, name: str, definition: Definition) -> tuple[Ints, list[str]]:
    """Return each row's category, -1 if missing, and the sorted keys."""
    places, keys = category_places(column, name, definition)
    return places[column.codes], keys


def class_codes(column: Column, definition: Definition) -> tuple[Ints, list[str]]:
    """Return each row's class, -1 if it has none, and each class's commonest spelling."""
    places, keys = category_places(column, definition.label, definition)
    check_classes(len(keys), definition.label)
    return places[column.codes], column.spellings(places)


def quantity_values(table: CaseTable, name: str, kind: str, definition: Definition) -> Floats:
    """Return each row's number or day, read in the notation of the file that it came from."""
    column = table.columns[name]
    values, faulty = np.empty(len(table)), np.zeros(len(table), bool)
    for notation, rows in notations_in(table, name, definition):
        by_text, faults = quantities(column, kind, notation, definition.missing.get(name, ()))
        values[rows], faulty[rows] = by_text[column.codes[rows]], faults[column.codes[rows]]
    if faulty.any():
        worded = [
            f"case {table.ids[row]}: {fault_in(column.texts[column.codes[row]].as_py(), kind)}"
            for row in np.flatnonzero(faulty)[:LISTED_FAULTS]
        ]
        heading = f"Column {name!r} cannot be read as {kind}s in {faulty.sum():,} of the cases"
        raise InputError(list_faults(heading, worded))
    return values


def holds_dates(table: CaseTable, name: str) -> bool:
    """Tell if a column, whatever its type, is declared as dates or starts with some."""
    if any(notation.get(name, {}).get("type") == "date" for notation in table.notations):
        return True
    column = table.columns[name]
    return column.plain_numbers is None and bool(matching(column.texts[:SAMPLE], DATE).any())


def unused_dates(table: CaseTable, definition: Definition) -> list[str]:
    """Return the ignored columns in which every cell is a date or missing."""
    found = []
    for name in _of_types(definition, "ignore"):
        if holds_dates(table, name):
            with suppress(InputError):
                quantity_values(table, name, "date", definition)
                found.append(name)
    return found


def notations_in(
    table: CaseTable, name: str, definition: Definition
) -> Iterator[tuple[ColumnNotation, Ints | slice]]:
    """Yield each way in which a column spells numbers and dates, with the rows that use it."""
    spelled = [_spelling(notation.get(name, {}), definition) for notation in table.notations]
    distinct = list({str(entry): entry for entry in spelled}.values())
    if table.batches is None or len(distinct) <= 1:
        yield distinct[0] if distinct else {}, slice(None)
        return
    by_row = np.array([distinct.index(entry) for entry in spelled])[table.batches]
    for place, entry in enumerate(distinct):
        if len(rows := np.flatnonzero(by_row == place)):
            yield entry, rows


def _spelling(notation: ColumnNotation, definition: Definition) -> ColumnNotation:
    """Keep what bears on values. The definition settles what a file had left open."""
    spelling: ColumnNotation = {}
    if decimal := notation.get("decimal"):
        spelling["decimal"] = (definition.reading.decimal or OPEN) if decimal == OPEN else decimal
    if dates := notation.get("dates", definition.reading.dates):
        spelling["dates"] = dates
    if pattern := notation.get("pattern"):
        spelling["pattern"] = pattern
    return spelling
