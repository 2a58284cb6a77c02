"""Reading and writing CSV, TSV and other text with a separator between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from maintainer.errors import InputError
from maintainer.formats.cells.columns import TEXT, as_text, matching
from maintainer.formats.cells.numbers import NUMBER
from maintainer.formats.filetypes.text import outside_quotes
from maintainer.formats.limits import MAX_CELL, MAX_COLUMNS, check_shape, long_cell
from maintainer.formats.rows.first_rows import HEAD_ROWS, title_rows
from maintainer.formats.rows.header import stacked, title_notes, with_header
from maintainer.formats.table import CaseFile

_SEPARATORS = "\t;|,"  # on a tie the first wins: a comma is the likeliest to be part of a value
_HINT = re.compile(rb'"?sep=([,;:|\t])"?[\r\n]')
_WRITTEN_ROWS = 100_000
_SHEET_COLUMNS = 16_384

Row = tuple[int, list[str]]


def read_delimited(data: bytes, name: str, header: bool | None) -> CaseFile:
    """Read UTF-8 text as a table."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    hint = _HINT.match(data)
    separator = hint[1].decode("latin-1") if hint else _separator(data, name)
    head = list(_head(data, separator, name))[bool(hint) :]
    titles = title_rows([cells for _, cells in head], header)
    if not head:
        raise InputError(f"{name} holds no cases.")
    _check_row_names([cells for _, cells in head[titles:] if cells], name)
    start, width = head[titles][0], max(len(head[titles][1]), 1)
    # A spreadsheet may save all its columns, though most are empty.
    check_shape(name, columns=width if width > _SHEET_COLUMNS else sum(map(bool, head[titles][1])))
    notes = title_notes("line", (line for line, cells in head[:titles] if "".join(cells).strip()))
    faults: list[tuple[int, str]] = []
    cells = _read_regular(data, separator, start, width)
    if cells is None:
        starts: list[int] = []
        rows = (row for row in _rows(data, separator, name) if row[0] >= start)
        cells = stacked(_fitted(rows, head[titles][1], starts, faults), width)
        lines = np.array(starts, np.int64)
    else:
        lines = np.arange(start, start + len(cells))
    grid = CaseFile(name, cells, lines, separator=separator, notes=notes, faults=tuple(faults))
    return with_header(grid, header)


def write_delimited(path: Path, cells: pa.Table, separator: str = ",", start: bytes = b"") -> None:
    """Write UTF-8 lines, quoting only the cells that need it."""
    names = pa.table([pa.array([name], TEXT) for name in cells.column_names], cells.column_names)
    parts = [cells[at : at + _WRITTEN_ROWS] for at in range(0, len(cells), _WRITTEN_ROWS)]
    with path.open("wb") as stream:
        stream.write(start)
        for part in (names, *parts):
            stream.write(joined_lines([_quoted(as_text(c)) for c in part.columns], separator))


def joined_lines(columns: list[pa.Array], separator: str) -> pa.Buffer:
    """Return the bytes of one line for each row."""
    rows = pc.binary_join_element_wise(*columns, pa.scalar(separator, TEXT))
    lines = pc.binary_join_element_wise(rows, pa.scalar("", TEXT), pa.scalar("\n", TEXT))
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines), min_count=0).as_py()]


def _quoted(cells: pa.Array) -> pa.Array:
    text = bytes(cells.buffers()[2] or b"")
    if not any(mark in text for mark in f'{_SEPARATORS}"\r\n'.encode()):
        return cells
    quote = pa.scalar('"', TEXT)
    doubled = pc.replace_substring(cells, '"', '""')
    quoted = pc.binary_join_element_wise(quote, doubled, quote, pa.scalar("", TEXT))
    return pc.if_else(pc.match_substring_regex(cells, f'[{_SEPARATORS}"\r\n]'), quoted, cells)


def _check_row_names(rows: list[list[str]], name: str) -> None:
    if len(rows) > 1 and all(len(row) == len(rows[0]) + 1 and row[-1].strip() for row in rows[1:]):
        raise InputError(
            f"{name}: each row has one cell more than the header. If the first holds row names, "
            "as R writes them, give it a heading or save with row.names = FALSE."
        )


def _separator(data: bytes, name: str) -> str:
    """Choose the separator that splits the most rows, the header among them, equally."""

    @cache
    def split(separator: str) -> list[list[str]]:
        rows = []
        with suppress(InputError):  # the rows before an open quote still count
            for _, cells in _head(data, separator, name):
                rows += [cells] if any(cells) else []
        return rows

    def fit(separator: str) -> tuple[int, bool]:
        rows = split(separator)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        clean = not any(cell.count('"') % 2 for cells in rows for cell in cells)
        return widths.total() + max(widths.values(), default=0), clean

    present = [mark for mark in _SEPARATORS if mark.encode() in data[: 4 * MAX_CELL]]
    fits = {mark: fit(mark) for mark in present}
    best = max(fits, key=fits.__getitem__, default=",")
    spaced = fit(" ")[0] > 2 * fits.get(best, (0,))[0] and not name.lower().endswith(".csv")
    if best == "," and fit(" ")[0] >= fit(",")[0] > 0:  # are all the commas decimal?
        with_commas = [cell for cells in split(" ") for cell in cells if "," in cell]
        spaced |= bool(matching(pa.array(with_commas, TEXT), NUMBER).all())
    return " " if spaced else best


def _head(data: bytes, separator: str, name: str) -> Iterator[Row]:
    size = 0
    for row in islice(_rows(data, separator, name), HEAD_ROWS):
        yield row
        if (size := size + len(row[1])) > HEAD_ROWS * MAX_COLUMNS:
            return


def _spaced_quotes(data: bytes, separator: str) -> bool:
    """Tell if quoted cells follow a space, as in `1, "a, b"`, other than inside quotes."""
    quotes = data[: data.rfind(b'"') + 1]
    if f'{separator} "'.encode() not in quotes:
        return False
    return any(part.endswith(f"{separator} ".encode()) for part in outside_quotes(quotes[:-1]))


def _rows(data: bytes, separator: str, name: str) -> Iterator[Row]:
    """Yield each row with the line that it starts on."""
    skip_spaces = separator == " " or _spaced_quotes(data, separator)
    stream = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    held: list[str] = []

    def lines() -> Iterator[str]:
        for text in stream:
            held.append(text)
            yield text.replace("\t", " ") if separator == " " else text

    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=skip_spaces):
            if len(held) > 1 or (cells and cells[-1].endswith("\n")):
                _check_quotes(held, len(cells), separator, f"{name}, line {line}")
            yield line, cells
            line += len(held)
            held.clear()
    except csv.Error:
        raise long_cell(f"{name}, line {line}, has a quote that is never closed, or") from None


def _check_quotes(lines: list[str], width: int, separator: str, place: str) -> None:
    """Refuse a row that runs over several lines only because of stray quotes."""
    ends = [[cell.strip() for cell in line.split(separator)] for line in (lines[0], lines[-1])]
    if len(lines) > 1 and all(len(cells) == width and '"' in cells for cells in ends):
        raise InputError(f'{place}, has a ditto mark ("). Write out the value that it stands for.')
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f"{place}, has a quote that is never closed. Close or remove it."
        ) from None


def _read_regular(data: bytes, separator: str, start: int, width: int) -> pa.Table | None:
    """Read at Arrow's speed, if each line from `start` on is one row of the right width."""
    if separator == " " or _spaced_quotes(data, separator):
        return None
    names, quotes = [str(place) for place in range(width)], b'"' in data
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=start - 1, block_size=2**22),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quotes, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if quotes:
        texts = (bytes(part.buffers()[2] or b"") for c in cells.columns for part in c.chunks)
        if any(b"\n" in text or b"\r" in text for text in texts):
            return None
    return cells


def _fitted(
    rows: Iterator[Row], first: list[str], lines: list[int], faults: list[tuple[int, str]]
) -> Iterator[list[str]]:
    """Yield the rows that are as wide as the first, but for empty cells at the end."""
    width = max(len(first), 1)
    named = max((place for place, cell in enumerate(first, 1) if cell.strip()), default=0)
    for line, cells in rows:
        if len(cells) != width:
            if not any(map(str.strip, cells)):
                continue
            if len(cells) < named or any(map(str.strip, cells[width:])):
                hint = ". If it is a note and no case, delete it" if len(cells) == 1 else ""
                faults.append((line, f"expected {named} cells, found {len(cells)}{hint}"))
                continue
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        yield cells
