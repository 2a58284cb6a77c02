"""Cells from formats that store each value with a type of its own: workbooks and JSON."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from maintainer.arrays import Ints
from maintainer.formats.table import CaseFile, Notation, text_table


class Digits(str):
    """A JSON number, kept as it was typed."""

    __slots__ = ()


def from_values(
    name: str,
    columns: Mapping[str, Sequence[object]],
    lines: Ints,
    unit: str,
    spell: Callable[[object], str],
) -> CaseFile:
    """Spell values as text, and record which were text already among stored numbers."""
    declared: Notation = {}
    text_lines = {}
    for column, values in columns.items():
        types = set(map(type, values)) - {type(None)}
        if types == {bool}:
            declared[column] = {"type": "boolean"}
        elif types & {Digits, int, float}:
            declared[column] = {"type": "native"}
            if str in types:
                text_lines[column] = lines[np.array([type(value) is str for value in values])]
    cells = text_table(list(columns), [list(map(spell, values)) for values in columns.values()])
    return CaseFile(name, cells, lines, unit, declared, text_lines=text_lines)
