"""Checking a file's cells against a definition, before any of them is stored."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Mask
from maintainer.config import Definition
from maintainer.errors import LISTED_FAULTS, InputError, list_faults, unknown
from maintainer.formats.cells.columns import (
    BLANK,
    ERROR_VALUE,
    TEXT,
    Column,
    as_text,
    find_column,
    mask,
    matching,
)
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.numbers import decimal_proofs, is_ambiguous
from maintainer.formats.cells.quantities import fault_in, quantities, shown
from maintainer.formats.features import (
    category_names,
    category_places,
    class_codes,
    compared_names,
    quantity_names,
)
from maintainer.formats.ids import assign_ids, read_ids
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseFile, CaseTable, Notation

_SPREADSHEET_ERROR = "is a spreadsheet's error. Correct it, or list it under [missing]"
_TWO_ENCODINGS = "is garbled. Save all of the file in one encoding"
_GARBLED = r".*(?:[ÂÃ][^\x00-\x7f]|â€).*"  # UTF-8 that was read as Windows-1252


def admit(
    file: CaseFile,
    definition: Definition,
    *,
    columns: Sequence[str] | None = None,
    last_id: int = 0,
    taken: pa.Array | None = None,
) -> CaseTable:
    """Return a file's cases ready to store, in its row order, or name all its faults at once.

    To add to a base, pass its `columns`, which the result follows in spelling and order, and
    either the `last_id` that it assigned or, if it has an id column, the ids that are `taken`.
    The result has one notation, which must be stored with the cases.
    """
    names = list(columns or file.columns)
    definition = respelled(definition, names)
    sources = _sources(file, names, definition)
    blank = Column(pa.repeat(pa.scalar("", TEXT), len(file)))
    cells = {name: file.columns[sources[name]] if name in sources else blank for name in names}
    settled = settle_notation(file)
    notation = {name: settled[own] for name, own in sources.items() if own in settled}
    faults = Faults(file)
    values = _checked_quantities(cells, notation, definition, faults)
    _check_categories(cells, definition, faults)
    ids = (
        _checked_ids(cells[definition.id], definition.id, taken, faults) if definition.id else None
    )
    faults.refuse()
    labels, _ = class_codes(cells[definition.label], definition)
    if ids is None:
        ids = assign_ids(cells, values, labels, definition, last_id)
    extra = [own for own in file.columns if own not in sources.values()]
    notes = (*file.notes, *(f"Left out: {own} (the base has no such column)." for own in extra))
    return CaseTable.of_columns(ids, cells, notation, notes)


class Faults:
    """A file's faults by line. Only those that a message can show are worded."""

    def __init__(self, file: CaseFile) -> None:
        self.file = file
        self.worded = [(line, f": {fault}") for line, fault in file.faults]
        self.count = len(self.worded)

    def add(self, name: str, faulty: Mask, word: Callable[[int], str]) -> None:
        """Record the faulty rows of one column."""
        rows = np.flatnonzero(faulty)
        self.count += len(rows)
        for row in rows[:LISTED_FAULTS].tolist():
            self.worded.append((int(self.file.lines[row]), f", column {name!r}: {word(row)}"))

    def refuse(self) -> None:
        """Raise an InputError if there is any fault."""
        if self.count:
            first = sorted(self.worded)[:LISTED_FAULTS]
            lines = [f"{self.file.unit} {line}{fault}." for line, fault in first]
            unlisted = [""] * (self.count - len(lines))
            raise InputError(list_faults(f"Fix {self.file.name}", lines + unlisted))


def _sources(file: CaseFile, names: list[str], definition: Definition) -> dict[str, str]:
    """Return the file's name for each of the base's columns.

    The file may lack unused columns or have further ones, but not both: that is a misspelling.
    """
    sources: dict[str, str] = {}
    faults, strangers = [], []
    for own in file.columns:
        name = find_column(own, names)
        if name is None and own == file.key:
            if definition.id and not find_column(definition.id, file.columns):
                sources[definition.id] = own
        elif name is None:
            strangers.append(own)
        elif sources.setdefault(name, own) != own:
            faults.append(f"Both {sources[name]!r} and {own!r} stand for column {name!r}.")
    if absent := [name for name in names if name not in sources]:
        faults += [unknown("column", own, absent) for own in strangers]
    needed = {definition.label, definition.id, definition.subject, *compared_names(definition)}
    needed |= {condition.column for condition in (*definition.protect, *definition.master_symptoms)}
    faults += [f"Column {name!r} is missing." for name in absent if name in needed]
    if faults:
        raise InputError(list_faults(f"The columns of {file.name} are not the base's", faults))
    return sources


def _checked_quantities(
    cells: dict[str, Column], notation: Notation, definition: Definition, faults: Faults
) -> dict[str, Floats]:
    values = {}
    for name in quantity_names(definition):
        kind, missing = definition.columns[name], definition.missing.get(name, ())
        values[name], faulty = quantities(cells[name], kind, notation.get(name, {}), missing)
        if faulty.any():
            faults.add(name, faulty[cells[name].codes], _wording(cells[name], kind, faults.file))
    return values


def _wording(column: Column, kind: str, file: CaseFile) -> Callable[[int], str]:
    """Word a faulty cell. Beside an ambiguous number, show the cells that settle their mark."""
    proofs = [only[column.codes] for only in decimal_proofs(column.texts).values() if only.any()]
    beside = " and ".join(
        f"{file.unit} {file.lines[row]} has {shown(column.cells[row].as_py())}"
        for row in (int(only.argmax()) for only in proofs)
    )

    def word(row: int) -> str:
        text = column.texts[column.codes[row]].as_py()
        fault = fault_in(text, kind)
        return f"{fault}: {beside}" if beside and is_ambiguous(text) else fault

    return word


def _check_categories(cells: dict[str, Column], definition: Definition, faults: Faults) -> None:
    for name in filter(None, (definition.label, definition.subject, *category_names(definition))):
        column = cells[name]
        if (broken := matching(column.texts, ERROR_VALUE)).any():
            broken &= category_places(column, name, definition)[0] >= 0
            faults.add(name, broken[column.codes], partial(_quoting, column, _SPREADSHEET_ERROR))
        # Beside sound accents, garbled ones would split a class or a category in two.
        garbled = matching(column.texts, _GARBLED)
        if garbled.any() and (~garbled & ~mask(pc.string_is_ascii(column.texts))).any():
            faults.add(name, garbled[column.codes], partial(_quoting, column, _TWO_ENCODINGS))


def _quoting(column: Column, fault: str, row: int) -> str:
    return f"{shown(column.texts[column.codes[row]].as_py())} {fault}"


def _checked_ids(column: Column, name: str, taken: pa.Array | None, faults: Faults) -> pa.Array:
    ids, file = read_ids(column), faults.file
    absent = mask(pc.is_in(ids, pa.array(BLANK, TEXT)))
    faults.add(name, absent, lambda _: "the id is missing")
    codes = np.asarray(ids.dictionary_encode().indices)
    if codes.max() + 1 < len(ids):
        first = np.unique(codes, return_index=True)[1][codes]
        faults.add(
            name,
            (first != np.arange(len(ids))) & ~absent,
            lambda row: (
                f"the id {shown(ids[row].as_py())} is also in {file.unit} {file.lines[first[row]]}"
                ". If the column names a patient with several cases, make it the --subject"
            ),
        )
    if taken is not None:
        clashes = as_text(taken).filter(pc.is_in(as_text(taken), ids))
        faults.add(
            name,
            mask(pc.is_in(ids, clashes)),
            lambda row: f"the base already has a case {shown(ids[row].as_py())}",
        )
    return ids
