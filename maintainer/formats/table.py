"""Cases as text: as a file holds them, and as a base stores them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Ints, Mask
from maintainer.config import Reading
from maintainer.formats.cells.columns import TEXT, Column, as_text

_PACKED_ID = 8


class ColumnNotation(TypedDict, total=False):
    """What one file declares of a column, and how it spells numbers and dates there."""

    # "native" is a column in which the format itself stores numbers, perhaps among words.
    type: Literal["number", "native", "category", "date", "text", "boolean", "key", "weight"]
    categories: list[str]
    exact: bool  # the declared categories differ only in spelling, as AA and Aa do
    pattern: str  # an ARFF date's
    decimal: str  # "." or ",", or "?" where the file leaves 1.234 open
    dates: str  # "day-first" or "month-first"


Notation = dict[str, ColumnNotation]  # by column; plain JSON, and free of case values


@dataclass(frozen=True, eq=False)
class CaseFile:
    """A file's cells, not yet checked. `admit` reports `faults` together with its own."""

    name: str
    cells: pa.Table
    lines: Ints  # where each row starts in the file, from 1
    unit: str = "line"  # what `lines` counts: line, row or case
    declared: Notation = field(default_factory=dict)
    label: str | None = None  # where the format names one
    key: str | None = None  # the column that the format keys its cases by
    separator: str | None = None
    notes: tuple[str, ...] = ()  # worded guesses about the layout
    faults: tuple[tuple[int, str], ...] = ()  # rows that could not be read, by line
    reading: Reading = field(default_factory=Reading)
    width: int = 0  # of a sheet or delimited file, with its empty columns
    text_lines: dict[str, Ints] = field(default_factory=dict)  # of text among stored numbers
    units: dict[str, str] = field(default_factory=dict)  # by column, from a row under the header

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The columns by name, in the file's order."""
        return _columns_of(self.cells)


@dataclass(frozen=True, eq=False)
class CaseTable:
    """Cases as typed, with their ids. Rows may come from several files, in any order."""

    ids: pa.Array  # strings; Arrow string arrays of either width, chunked or not, will do
    cells: pa.Table  # every column of the base as strings, the id column too if it has one
    notations: Sequence[Notation] = ({},)  # one for each file that the rows came from
    batches: Ints | None = None  # each row's place in `notations`; None if all use the first
    notes: tuple[str, ...] = ()  # from `admit`: what it and the reader left out or guessed

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def of_columns(
        cls, ids: pa.Array, columns: dict[str, Column], notation: Notation, notes: tuple[str, ...]
    ) -> CaseTable:
        """Return one file's cases, keeping the work that was done on its columns."""
        cells = pa.table({name: column.cells for name, column in columns.items()})
        table = cls(ids, cells, [notation], notes=notes)
        vars(table)["columns"] = columns
        return table

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The columns by name, in the base's order."""
        return _columns_of(self.cells)

    def take(self, rows: Ints | Mask) -> CaseTable:
        """Return some of the rows."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        batches = None if self.batches is None else self.batches[rows]
        return CaseTable(self.ids.take(rows), self.cells.take(rows), self.notations, batches)

    def id_order(self) -> Ints:
        """Return the rows in order of id: by length, then by text."""
        ids = as_text(self.ids)
        longest = pc.max(pc.binary_length(ids)).as_py()
        if longest and longest <= _PACKED_ID and pc.all(pc.string_is_ascii(ids)).as_py():
            # Short ids sort several times faster as whole numbers. None holds a NUL.
            padded = pc.ascii_lpad(ids, _PACKED_ID, "\0").buffers()[2]
            return np.argsort(np.frombuffer(padded, ">u8", len(ids)).astype(np.uint64))
        keys = pa.table({"length": pc.utf8_length(ids), "text": ids})
        order = pc.sort_indices(keys, [("length", "ascending"), ("text", "ascending")])
        return np.asarray(order, np.int64)


def text_table(names: Sequence[str], columns: Sequence[Sequence[str]]) -> pa.Table:
    """Return columns of Python strings as cells."""
    return pa.table([pa.array(column, TEXT) for column in columns], names=list(names))


def _columns_of(cells: pa.Table) -> dict[str, Column]:
    return {name: Column(cells[name]) for name in cells.column_names}
