"""The column by which a file says that its cases are artificial or simulated.

A base never stores it. It is added on the way out and taken off on the way in, so that such cases
cannot become real by way of a file.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from maintainer.arrays import Mask
from maintainer.config import Definition
from maintainer.errors import InputError, unknown
from maintainer.formats import CaseFile, CaseTable
from maintainer.formats.cells.columns import TEXT, find_column

ORIGIN = "maintainer_origin"
_WORDS = ("real", "artificial", "simulated", "simulated-artificial")
_ARTIFICIAL, _SIMULATED = 1, 2  # the bits of a place in _WORDS


@dataclass(frozen=True, eq=False)
class Origins:
    """What is said of each of a file's rows."""

    artificial: Mask
    simulated: Mask

    def cells(self) -> pa.Array:
        """Return the column that says it."""
        places = self.artificial * _ARTIFICIAL + self.simulated * _SIMULATED
        return pa.array(_WORDS, TEXT).take(places)


def origins_of(file: CaseFile) -> Origins:
    """Read a file's origins. Without the column, or where its cell is empty, a case is real."""
    if (name := find_column(ORIGIN, file.columns)) is None:
        return Origins(np.zeros(len(file), bool), np.zeros(len(file), bool))
    column = file.columns[name]
    words = [text.casefold() or _WORDS[0] for text in column.texts.to_pylist()]
    for code, word in enumerate(words):
        if word not in _WORDS:
            place = f"{file.name}, {file.unit} {file.lines[column.codes == code][0]}"
            raise InputError(f"{place}, column {name!r}: {unknown('origin', word, _WORDS)}")
    places = np.array([_WORDS.index(word) for word in words])[column.codes]
    return Origins(places & _ARTIFICIAL > 0, places & _SIMULATED > 0)


def without_origins(file: CaseFile) -> CaseFile:
    """Return a file's own columns."""
    name = find_column(ORIGIN, file.columns)
    return file if name is None else without_column(file, name)


def without_column(file: CaseFile, name: str) -> CaseFile:
    """Drop a column, and what the file knows of it."""
    return replace(
        file,
        cells=file.cells.drop_columns([name]),
        declared={own: said for own, said in file.declared.items() if own != name},
        text_lines={own: lines for own, lines in file.text_lines.items() if own != name},
    )


def with_origins(
    table: CaseTable, definition: Definition, artificial: Mask
) -> tuple[CaseTable, Definition]:
    """Put the column first, unless every case is real. Other tools look for the label last."""
    if not (definition.simulated or artificial.any()):
        return table, definition
    said = Origins(artificial, np.full(len(table), definition.simulated)).cells()
    typed = definition.model_copy(update={"columns": {ORIGIN: "category", **definition.columns}})
    return replace(table, cells=table.cells.add_column(0, ORIGIN, said)), typed
