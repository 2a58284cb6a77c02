"""What must be known of a workbook before it is loaded, read from its XML as a stream."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from maintainer.errors import InputError, LimitError
from maintainer.formats.limits import MAX_CELL, check_shape, check_unpacked, long_cell

# The loader holds the whole rectangle around a sheet's values, at 32 bytes a cell.
MAX_AREA = 50_000_000
_CHUNK = 2**22
_LONGEST_ESCAPE = 7  # _x000D_
_FILLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>(?!</c>)')
_UNCALCULATED = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v ?/>|<v></v>)?</c>")


def check_workbook(path: Path) -> None:
    """Refuse a workbook that is past a limit, or whose formulas have no saved results."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as book:
        check_unpacked(path.name, sum(part.file_size for part in book.infolist()))
        for name in book.namelist():
            if name.startswith(("xl/worksheets/", "xl/sharedStrings")) and name.endswith(".xml"):
                _check_part(_pieces(book, name, path.name), path.name)


def _pieces(book: zipfile.ZipFile, name: str, source: str) -> Iterator[bytes]:
    """Yield a part's XML in pieces that end between cells."""
    rest = b""
    with book.open(name) as stream:
        while chunk := stream.read(_CHUNK):
            text = rest + chunk
            cut = max(text.rfind(b"<c "), text.rfind(b"<si>"), 0) or max(text.rfind(b"<"), 0)
            yield text[:cut]
            rest = text[cut:]
            if len(rest) > _LONGEST_ESCAPE * MAX_CELL:
                raise long_cell(source)
    yield rest


def _check_part(pieces: Iterator[bytes], source: str) -> None:
    width = height = 0
    for piece in pieces:
        if filled := _FILLED.findall(piece):
            width = max(width, *map(_column_number, {letters for letters, _ in filled}))
            height = max(height, int(filled[-1][1]))
        check_shape(source, columns=width)
        if width * height > MAX_AREA:
            raise LimitError(
                f"{source} has values as far as row {height:,} and column {width:,}, past the "
                f"limit of {MAX_AREA:,} cells in a sheet. Clear stray cells, or save it as CSV."
            )
        for formula in _UNCALCULATED.finditer(piece):
            tag = piece[piece.rfind(b"<c ", 0, formula.start()) : formula.start()].split(b">")[0]
            if b't="str"' not in tag:  # that is a formula whose result is empty text
                cell = re.sub(rb'.* r="(\w+)".*', rb"\1", tag).decode()
                raise InputError(
                    f"{source}, cell {cell}, has a formula that was never calculated. "
                    "Open the workbook in a spreadsheet and save it."
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
