"""From a grid of cells to named columns of cases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Mask
from maintainer.errors import InputError
from maintainer.formats.columns import find_column, mask
from maintainer.formats.layout import is_summary_row, is_units_row, starts_with_a_case
from maintainer.formats.table import CaseFile, text_table

INDEX = "index"
_BATCH_CELLS = 500_000


def stacked(rows: Iterable[Sequence[str]], width: int) -> pa.Table:
    """Return rows of equal width as columns, holding few of them as Python strings at once."""
    names, rows = [str(place) for place in range(width)], iter(rows)
    parts = [text_table(names, [[]] * width)]
    while batch := list(islice(rows, _BATCH_CELLS // width)):
        parts.append(text_table(names, list(zip(*batch, strict=True))))
    return pa.concat_tables(parts)


def with_header(grid: CaseFile, header: bool | None) -> CaseFile:
    """Name a grid's columns by its first row, or by place if that row is a case."""
    grid = _without_empty_rows(grid)
    if not len(grid):
        return grid
    first = [column[0].as_py() for column in grid.cells.columns]
    headerless = starts_with_a_case(grid.cells, first) if header is None else not header
    if headerless is None:
        raise InputError(
            f"{grid.name}: {grid.unit} {grid.lines[0]} could be the header or a case. "
            "Say which (--header or --no-header)."
        )
    if headerless:
        note = f"No header: {grid.unit} {grid.lines[0]} is a case, and columns are named by place."
        return _named(replace(grid, notes=(*grid.notes, note)), [""] * len(first))
    grid = _without_repeats(replace(grid, cells=grid.cells[1:], lines=grid.lines[1:]), first)
    if len(grid) > 2 and is_units_row(grid.cells):
        grid = _without(grid, np.arange(len(grid)) == 0, "units")
    while len(grid) > 2 and is_summary_row(grid.cells, len(grid) - 1):
        grid = _without(grid, np.arange(len(grid)) == len(grid) - 1, "a summary")
    return _named(grid, [name.strip() for name in first])


def title_notes(unit: str, lines: Iterable[int]) -> tuple[str, ...]:
    """Say that some lines above a table were left out."""
    return tuple(_left_out(unit, line, "a title") for line in lines)


def check_names(names: Sequence[str], source: str) -> None:
    """Refuse columns that cannot be told apart by name."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        listed = ", ".join(map(repr, repeated[:10]))
        raise InputError(
            f"{source} has more than one column named {listed}. Rename them or, if its first "
            "row is a case, say that it has no header (--no-header)."
        )


def _named(grid: CaseFile, names: list[str]) -> CaseFile:
    """Drop empty, nameless columns, and refuse values to the right of the header."""
    cells, faults = grid.cells, list(grid.faults)
    last = max((place for place, name in enumerate(names) if name), default=len(names))
    kept = []
    for place, name in enumerate(names):
        filled = np.arange(0) if name else np.flatnonzero(~_blank(cells.column(place)))
        if place > last:
            fault = f"cell {place + 1} has a value, but the header ends at cell {last + 1}"
            faults += [(line, fault) for line in grid.lines[filled].tolist()]
        elif name or len(filled):
            kept.append(place)
    given = [names[place] or f"column_{number}" for number, place in enumerate(kept, 1)]
    if any(names) and kept and not names[kept[0]] and not find_column(INDEX, names):
        given[0] = INDEX  # pandas and R leave their row names without a heading
    check_names(given, grid.name)
    declared = {
        n: grid.declared[str(p)]
        for p, n in zip(kept, given, strict=True)
        if str(p) in grid.declared
    }
    cells = cells.select(kept).rename_columns(given)
    return replace(grid, cells=cells, declared=declared, faults=tuple(faults))


def _blank(cells: pa.ChunkedArray) -> Mask:
    return mask(pc.equal(pc.binary_length(pc.utf8_trim_whitespace(cells)), 0))


def _without_empty_rows(grid: CaseFile) -> CaseFile:
    empty = np.ones(len(grid), bool)
    for cells in grid.cells.columns:
        empty &= _blank(cells)
        if not empty.any():
            return grid
    return _without(grid, empty)


def _without_repeats(grid: CaseFile, header: list[str]) -> CaseFile:
    """Leave out the headers inside files that were joined end to end."""
    repeats = np.ones(len(grid), bool)
    for cells, name in zip(grid.cells.columns, header, strict=True):
        repeats &= mask(pc.equal(cells, name))
        if not repeats.any():
            return grid
    return _without(grid, repeats, "the header again")


def _without(grid: CaseFile, rows: Mask, taken_for: str = "") -> CaseFile:
    notes = [_left_out(grid.unit, line, taken_for) for line in grid.lines[rows] if taken_for]
    cells, lines = grid.cells.filter(~rows), grid.lines[~rows]
    return replace(grid, cells=cells, lines=lines, notes=(*grid.notes, *notes))


def _left_out(unit: str, line: int, taken_for: str) -> str:
    return f"Left out: {unit} {line} (taken for {taken_for})."
