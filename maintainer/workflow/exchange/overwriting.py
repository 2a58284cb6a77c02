"""Which of a user's files a command may replace: an empty one, or our own earlier output."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from maintainer import formats
from maintainer.errors import InputError
from maintainer.formats.filetypes.export import SCALING


def may_replace(file: Path, is_ours: Callable[[Path], bool]) -> bool:
    """Tell whether writing to a path would lose nothing that someone else put there."""
    return not file.exists() or (file.is_file() and (not file.stat().st_size or is_ours(file)))


def require_replaceable(file: Path, is_ours: Callable[[Path], bool], *, overwrite: bool) -> None:
    """Refuse to write over someone else's file, unless the user asked for that."""
    if not (overwrite or may_replace(file, is_ours)):
        raise InputError(
            f"{file} exists and may hold your own work, so it is left alone. "
            "Name another file, or add --overwrite."
        )


def is_export(file: Path) -> bool:
    """Tell a case file that we wrote by its scaling, which is in it or beside it."""
    holds_scaling = _HOLDS_SCALING.get(file.suffix.lower())
    if holds_scaling is None:
        return is_unchanged_since(file, formats.scaling_file(file))
    try:
        return holds_scaling(file)
    except (zipfile.BadZipFile, KeyError, pa.ArrowException):  # not what its extension says
        return False


def is_unchanged_since(file: Path, companion: Path) -> bool:
    """Tell whether a file still has the companion that we write after it, and is no newer."""
    return companion.is_file() and file.stat().st_mtime_ns <= companion.stat().st_mtime_ns


def _arff_holds_scaling(file: Path) -> bool:
    mark = f"% {SCALING}:".encode()
    with file.open("rb") as opened:
        return opened.read(len(mark)) == mark


def _parquet_holds_scaling(file: Path) -> bool:
    import pyarrow.parquet as pq

    return SCALING.encode() in (pq.read_schema(file).metadata or {})


def _workbook_holds_scaling(file: Path) -> bool:
    """A workbook that someone has saved since keeps the sheet, but has a later date of change."""
    with zipfile.ZipFile(file) as parts:
        dates = re.findall(rb"<dcterms:\w+[^>]*>([^<]+)", parts.read("docProps/core.xml"))
        return len(set(dates)) == 1 and SCALING.encode() in parts.read("xl/workbook.xml")


_HOLDS_SCALING = {
    ".arff": _arff_holds_scaling,
    ".parquet": _parquet_holds_scaling,
    ".xlsx": _workbook_holds_scaling,
}
