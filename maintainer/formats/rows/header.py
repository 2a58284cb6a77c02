"""From a grid of cells to named columns of cases."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Mask
from maintainer.errors import InputError
from maintainer.formats.cells.columns import find_column, mask
from maintainer.formats.rows.first_rows import (
    could_be_header,
    is_numbered,
    is_units_row,
    names_a_role,
    starts_with_a_case,
)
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
    grid = _without_empty_rows(replace(grid, width=grid.cells.num_columns))
    if not len(grid):
        return grid
    first = [column[0].as_py() for column in grid.cells.columns]
    headerless = _is_headerless(grid, first) if header is None else not header
    if first == placed_names(len(first)):
        headerless = False  # the export of a base that had no header
    if headerless is None:
        raise InputError(
            f"{grid.name}: {grid.unit} {grid.lines[0]} could be the header or a case. "
            "Say which (--header or --no-header)."
        )
    if headerless:
        note = f"No header: {grid.unit} {grid.lines[0]} is a case, and columns are named by place."
        return _named(replace(grid, notes=(*grid.notes, note)), [""] * len(first))
    grid = _without_repeats(replace(grid, cells=grid.cells[1:], lines=grid.lines[1:]), first)
    if header is None and is_numbered(first):
        note = "Header: the first row, 0, 1, 2 and so on. If it is a case, give --no-header."
        grid = replace(grid, notes=(*grid.notes, note))
    if len(grid) > 2 and is_units_row(grid.cells, first):
        grid = without_units(grid)
    elif header is None and len(grid) > 1 and could_be_header(grid.cells, first):
        raise InputError(
            f"{grid.name}: {grid.unit} {grid.lines[0]} could be a case, or the header under a "
            "title. Delete the title or, if it is a case, give --header."
        )
    return _named(grid, [name.strip() for name in first])


def placed_names(count: int) -> list[str]:
    """Return the names of columns that have none of their own."""
    return [f"column_{number}" for number in range(1, count + 1)]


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


def _is_headerless(grid: CaseFile, first: list[str]) -> bool | None:
    """Judge the first row. That it comes again shows nothing: files get joined end to end."""
    if not (verdict := starts_with_a_case(grid.cells, first)):
        return verdict
    rest = _without_repeats(replace(grid, cells=grid.cells[1:], lines=grid.lines[1:]), first)
    if not len(rest) or starts_with_a_case(pa.concat_tables([grid.cells[:1], rest.cells]), first):
        return True
    return False if any(map(names_a_role, first)) else None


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
    if kept and not any(names):
        kept = list(range(kept[-1] + 1))  # the next file may fill what this one leaves empty
    by_place = placed_names(len(names))
    given = [names[place] or by_place[place] for place in kept]
    if any(names) and kept and not names[kept[0]] and not find_column(INDEX, names):
        given[0] = INDEX  # pandas and R leave their row names without a heading
    check_names(given, grid.name)
    renamed = dict(zip(map(str, kept), given, strict=True))
    return replace(
        grid,
        cells=cells.select(kept).rename_columns(given),
        declared={renamed[p]: own for p, own in grid.declared.items() if p in renamed},
        text_lines={renamed[p]: own for p, own in grid.text_lines.items() if p in renamed},
        units={renamed[p]: own for p, own in grid.units.items() if p in renamed},
        faults=tuple(faults),
    )


def _blank(cells: pa.ChunkedArray) -> Mask:
    return mask(pc.equal(pc.binary_length(pc.utf8_trim_whitespace(cells)), 0))


def _without_empty_rows(grid: CaseFile) -> CaseFile:
    empty = np.ones(len(grid), bool)
    for cells in grid.cells.columns:
        empty &= _blank(cells)
        if not empty.any():
            return grid
    return without_rows(grid, empty)


def _without_repeats(grid: CaseFile, header: list[str]) -> CaseFile:
    """Leave out the headers inside files that were joined end to end."""
    repeats, exact, most = np.ones(len(grid), bool), np.ones(len(grid), bool), 0
    for cells, name in zip(grid.cells.columns, header, strict=True):
        pattern = rf'^[\s\x{{feff}}"]*{re.escape(name.strip())}[\s"]*$'
        alike = mask(pc.match_substring_regex(cells, pattern, ignore_case=True))
        repeats &= alike
        if not repeats.any():
            return grid
        exact &= mask(pc.equal(cells, name))
        most = max(most, int(alike.sum()) if name else 0)
    # Where cases hold `fever` under `Fever`, only the very same spelling is the header.
    return without_rows(grid, exact if most > repeats.sum() else repeats, "the header again")


def without_rows(grid: CaseFile, rows: Mask, taken_for: str = "") -> CaseFile:
    """Leave some rows out and, given what they were taken for, say so."""
    notes = [_left_out(grid.unit, line, taken_for) for line in grid.lines[rows] if taken_for]
    cells, lines = grid.cells.filter(~rows), grid.lines[~rows]
    return replace(grid, cells=cells, lines=lines, notes=(*grid.notes, *notes))


def without_units(grid: CaseFile) -> CaseFile:
    """Take the first row for the columns' units."""
    [units] = grid.cells[:1].to_pylist()
    return replace(without_rows(grid, np.arange(len(grid)) == 0, "units"), units=units)


def _left_out(unit: str, line: int, taken_for: str) -> str:
    return f"Left out: {unit} {line} (taken for {taken_for})."
