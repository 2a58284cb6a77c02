"""Finding the table in a sheet of cells: title rows, the header, empty rows and columns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.errors import InputError
from maintainer.formats.columns import MISSING_QUANTITY, TEXT, Column, mask, matching, name_key
from maintainer.formats.dates import DATE
from maintainer.formats.numbers import NUMBER
from maintainer.formats.table import CaseFile, text_table

HEAD_ROWS = 60
_BATCH_CELLS = 500_000


def stacked(rows: Iterable[Sequence[str]], width: int) -> pa.Table:
    """Return rows of equal width as columns, holding few of them as Python strings at once."""
    names, rows = [str(place) for place in range(width)], iter(rows)
    parts = [text_table(names, [[]] * width)]
    while batch := list(islice(rows, _BATCH_CELLS // width)):
        parts.append(text_table(names, list(zip(*batch, strict=True))))
    return pa.concat_tables(parts)


def title_rows(rows: Sequence[Sequence[str]]) -> int:
    """Count the rows above the table: the empty ones, comments, and those with few cells."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    counts = Counter(count for count in filled if count)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    widest = max(filled, default=0)
    for place, (row, count) in enumerate(zip(rows, filled, strict=True)):
        if count and row[0].startswith("#") and count < usual:
            continue
        set_apart = place + 1 < len(rows) and not filled[place + 1]
        below = next((other for other in filled[place + 1 :] if other), 0)
        heading = (
            count < below and (set_apart or count < below - 1) and _is_header(rows[place + 1 :])
        )
        if count >= min(2, widest) and 2 * count > usual and not heading:
            return place
    return 0


def with_header(grid: CaseFile, header: bool | None) -> CaseFile:
    """Name a grid's columns by its first row, or by place if that row is a case."""
    grid = _without_empty_rows(grid)
    if not len(grid):
        return grid
    first = [column[0].as_py() for column in grid.cells.columns]
    if header is False or (header is None and _starts_with_a_case(grid.cells, first)):
        first = [""] * len(first)
        note = f"No header: {grid.unit} {grid.lines[0]} is a case, and columns are named by place."
        grid = replace(grid, notes=(*grid.notes, note))
    else:
        grid = replace(grid, cells=grid.cells[1:], lines=grid.lines[1:])
    return _named(grid, [name.strip() for name in first])


def check_names(names: Sequence[str], source: str) -> None:
    """Refuse columns that cannot be told apart by name."""
    counts = Counter(map(name_key, names))
    if repeated := sorted({name for name in names if counts[name_key(name)] > 1}):
        listed = ", ".join(map(repr, repeated[:10]))
        raise InputError(
            f"{source} has more than one column named {listed}. Rename them or, if its first "
            "row is a case, say that it has no header (header = false)."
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
    check_names(given, grid.name)
    declared = {
        n: grid.declared[str(p)]
        for p, n in zip(kept, given, strict=True)
        if str(p) in grid.declared
    }
    cells = cells.select(kept).rename_columns(given)
    return replace(grid, cells=cells, declared=declared, faults=tuple(faults))


def _blank(cells: pa.ChunkedArray) -> np.ndarray:
    return mask(pc.equal(pc.binary_length(pc.utf8_trim_whitespace(cells)), 0))


def _without_empty_rows(grid: CaseFile) -> CaseFile:
    empty = np.ones(len(grid), bool)
    for cells in grid.cells.columns:
        empty &= _blank(cells)
        if not empty.any():
            return grid
    return replace(grid, cells=grid.cells.filter(~empty), lines=grid.lines[~empty])


def _is_header(rows: Sequence[Sequence[str]]) -> bool:
    """Tell if the first row that is not empty could name columns: different words only."""
    row = next(row for row in rows if any(cell.strip() for cell in row))
    words = [cell.strip() for cell in row if cell.strip()]
    quantities = matching(pa.array(words, TEXT), f"{NUMBER}|{DATE}")
    return len(set(words)) == len(words) and not quantities.any()


def _starts_with_a_case(cells: pa.Table, first: list[str]) -> bool:
    """Tell a first row that is like the rest from one that names them."""
    if [name for name in first if name][:3] == ["0", "1", "2"] and len(set(first)) == len(first):
        return False  # the names that pandas gives
    for_case = against = 0
    for column in (Column(column[:5000]) for column in cells.columns):
        absent = column.holds(MISSING_QUANTITY)
        quantity, own = matching(column.texts, f"{NUMBER}|{DATE}"), column.codes[0]
        if absent[own]:
            continue
        if quantity[own] or column.counts[own] > 1:
            for_case += 1
        elif (
            column.counts[quantity].sum() > column.counts[~absent].sum() / 2 - 1 and quantity.any()
        ):
            return False
        elif column.counts.max() > 1:
            against += 1
    return for_case > against
