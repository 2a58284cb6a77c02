"""Workbooks."""

import datetime
import re
import zipfile
from pathlib import Path

import numpy as np
import xlsxwriter
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.exceptions import FileCreateError

from maintainer.config import Reading
from maintainer.errors import InputError, LimitError, unknown
from maintainer.formats.columns import find_column
from maintainer.formats.export import SCALING, Export
from maintainer.formats.grid import HEAD_ROWS, stacked, title_rows, with_header
from maintainer.formats.limits import check_shape, check_unpacked
from maintainer.formats.table import CaseFile, Notation

_MAX_ROWS = 2**20
_MAX_TEXT = 32_767
_SHORT_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")


def read_excel(path: Path, reading: Reading) -> CaseFile:
    """Read one sheet: the one named, or else the only visible one that holds a table."""
    try:
        with path.open("rb") as stream:
            if zipfile.is_zipfile(stream):
                check_unpacked(
                    path.name, sum(p.file_size for p in zipfile.ZipFile(stream).infolist())
                )
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
        sheet = _chosen(book, reading.sheet, path.name)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path.name} as a workbook: {error}.") from None
    check_shape(path.name, columns=sheet.width)
    rows, top = sheet.to_python(), (sheet.start or (0, 0))[0] + 1
    if not rows:
        raise InputError(f"{path.name} holds no cases.")
    titles = title_rows([list(map(_text, row)) for row in rows[:HEAD_ROWS]])
    notes = [f"Sheet: {sheet.name}."] * (len(book.sheet_names) > 1)
    notes += [
        f"Row {top + i} is taken for a title, and left out." for i in range(titles) if any(rows[i])
    ]
    declared: Notation = {
        str(place): {"type": "native"}
        for place in range(len(rows[0]))
        if any(type(row[place]) in (int, float) for row in rows[titles:])
    }
    cells = stacked((list(map(_text, row)) for row in rows[titles:]), len(rows[0]))
    lines = np.arange(titles, len(rows)) + top
    return with_header(
        CaseFile(path.name, cells, lines, "row", declared, notes=tuple(notes)), reading.header
    )


def write_excel(path: Path, export: Export) -> None:
    """Write a number where that gives the cell back exactly, and all else as text."""
    cells = export.cells()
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
            if (
                row
                and numeric[place]
                and _SHORT_NUMBER.fullmatch(text)
                and _text(float(text)) == text
            ):
                sheet.write_number(row, place, float(text))
            elif text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and write it unescaped.
                sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:])
            elif text:
                sheet.write_string(row, place, text)
    if export.scaling:
        scaling = book.add_worksheet(SCALING)
        scaling.write_row(0, 0, ["feature", "least", "greatest"])
        for row, (name, bounds) in enumerate(export.scaling.items(), 1):
            scaling.write_string(row, 0, name)
            scaling.write_row(row, 1, bounds)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(str(error)) from None


def _chosen(book: CalamineWorkbook, wanted: str | None, source: str) -> CalamineSheet:
    if wanted is not None:
        if (name := find_column(wanted, book.sheet_names)) is None:
            raise InputError(f"{source}: {unknown('sheet', wanted, book.sheet_names)}")
        return book.get_sheet_by_name(name)
    sheets = [
        book.get_sheet_by_name(sheet.name)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.name != SCALING
    ]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        names = ", ".join(repr(sheet.name) for sheet in tables)
        raise InputError(f"{source} has several sheets with tables: {names}. Name the sheet.")
    return next(iter(tables or sheets), None) or book.get_sheet_by_index(0)


def _text(value: object) -> str:
    """Spell a value as Excel shows it: to 15 digits, which hides the noise of its sums."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
