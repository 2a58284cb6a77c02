"""Reading workbooks, and writing Excel's."""

import datetime
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
lazy import xlsxwriter
lazy from xlsxwriter.exceptions import FileCreateError

from maintainer.config import Reading
from maintainer.errors import InputError, LimitError, unknown
from maintainer.formats.cells.columns import find_column
from maintainer.formats.filetypes.excel_checks import check_workbook
from maintainer.formats.filetypes.export import SCALING, Export
from maintainer.formats.filetypes.native_values import from_values
from maintainer.formats.limits import check_shape
from maintainer.formats.rows.first_rows import HEAD_ROWS, title_rows
from maintainer.formats.rows.header import title_notes, with_header
from maintainer.formats.table import CaseFile

_MAX_ROWS = 2**20
_MAX_TEXT = 32_767
_SHORT_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")


def read_excel(path: Path, reading: Reading) -> CaseFile:
    """Read one sheet: the one named, or else the only visible one that holds a table."""
    try:
        check_workbook(path)
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheet = _chosen(book, reading.sheet, path)
    except (CalamineError, zipfile.BadZipFile, RuntimeError) as error:  # zipfile raises the last
        raise InputError(f"Cannot read {path.name} as a workbook: {error}.") from None
    check_shape(path.name, columns=sheet.width)
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    if not rows:
        raise InputError(f"{path.name} holds no cases.")
    titles = title_rows([list(map(_text, row)) for row in rows[:HEAD_ROWS]], reading.header)
    merged = [
        (first - top, last - top, column - left, right - left)
        for (first, column), (last, right) in ([] if _is_ods(path) else sheet.merged_cell_ranges)
        if first >= top and 0 <= column - left < len(rows[0])
    ]
    titles += reading.header is not False and _joins_header_rows(rows, titles, merged)
    for first, last, column, _ in merged:
        if first != titles and last >= titles:
            for row in rows[first + 1 : last + 1]:  # a merged cell serves each row
                row[column] = rows[first][column]
    notes = (f"Sheet: {sheet.name}.",) if len(book.sheet_names) > 1 else ()
    titled = title_notes("row", (top + 1 + row for row in range(titles) if any(rows[row])))
    columns = {str(place): cells for place, cells in enumerate(zip(*rows[titles:], strict=True))}
    grid = from_values(path.name, columns, np.arange(titles, len(rows)) + top + 1, "row", _text)
    return with_header(replace(grid, notes=(*notes, *titled)), reading.header)


def _joins_header_rows(
    rows: list[list[Any]], header: int, merged: list[tuple[int, int, int, int]]
) -> bool:
    """Where a heading spans columns that the next row names, complete that row's names."""
    spans = [(left, right) for first, _, left, right in merged if first == header and right > left]
    below = rows[header + 1] if header + 1 < len(rows) else []
    named = all(cell for left, right in spans for cell in below[left : right + 1])
    if not (spans and below and named and all(isinstance(cell, str) for cell in below)):
        return False
    rows[header + 1] = [own or above for own, above in zip(below, rows[header], strict=True)]
    return True


def write_excel(path: Path, export: Export) -> None:
    """Write a number where that gives the cell back exactly, and all else as text."""
    cells = export.cells(native=True)
    if len(cells) >= _MAX_ROWS:
        raise LimitError(f"A sheet holds {_MAX_ROWS - 1:,} cases. Write CSV or Parquet instead.")
    numeric = [export.is_numeric(name) for name in cells.column_names]
    book = xlsxwriter.Workbook(path, {"use_zip64": True})
    sheet = book.add_worksheet("cases")
    sheet.freeze_panes(1, 0)
    for place, name in enumerate(cells.column_names):
        for row, text in enumerate([name, *cells[name].to_pylist()]):
            if len(text) > _MAX_TEXT:
                raise LimitError(
                    f"Column {name!r} has a cell past Excel's limit of {_MAX_TEXT:,} characters. "
                    "Write CSV or Parquet instead."
                )
            _write_cell(sheet, row, place, text, is_numeric=row > 0 and numeric[place])
    if export.scaling is not None:
        scaling = book.add_worksheet(SCALING)
        scaling.write_row(0, 0, ["feature", "least", "greatest"])
        for row, (name, bounds) in enumerate(export.scaling.items(), 1):
            scaling.write_string(row, 0, name)
            scaling.write_row(row, 1, bounds)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(str(error)) from None


def _write_cell(sheet: Any, row: int, place: int, text: str, *, is_numeric: bool) -> None:
    if is_numeric and _SHORT_NUMBER.fullmatch(text) and _text(float(text)) == text:
        sheet.write_number(row, place, float(text))
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:])
    elif text:
        sheet.write_string(row, place, text)


def _chosen(book: CalamineWorkbook, wanted: str | None, path: Path) -> CalamineSheet:
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if (sheet.visible, sheet.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
        and sheet.name != SCALING
    ]
    if wanted is not None:
        if (name := find_column(wanted, book.sheet_names)) is None:
            raise InputError(f"{path.name}: {unknown('sheet', wanted, book.sheet_names)}")
        names = [name]
    if not names:
        raise InputError(f"{path.name} has no visible sheet. Give --sheet.")
    sheets = [book.get_sheet_by_name(name, load_merged_cells=not _is_ods(path)) for name in names]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        listed = ", ".join(repr(sheet.name) for sheet in tables)
        raise InputError(f"{path.name} has several sheets with tables: {listed}. Give --sheet.")
    return (tables or sheets)[0]


def _is_ods(path: Path) -> bool:
    return path.suffix.lower() == ".ods"


def _text(value: object) -> str:
    """Spell a value as Excel shows it: to 15 digits, which hides the noise of its sums."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
