"""Which of a user's files a command may replace: an empty one, or our own earlier output."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from maintainer import formats
from maintainer.errors import InputError
from maintainer.formats.filetypes.arff_writer import digest_line
from maintainer.formats.filetypes.export import DIGEST, SCALING
from maintainer.formats.filetypes.parquet import is_as_written

_COPYING_SECONDS = 5  # a folder's files are copied in any order; nobody edits one so soon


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
    """Tell a case file that is still as we wrote it. Its content decides, so a copy counts too."""
    try:
        return _CHECKS.get(file.suffix.lower(), _matches_scaling_file)(file)
    except OSError, ValueError, KeyError, zipfile.BadZipFile, pa.ArrowException:
        return False  # it has no scaling file, is damaged, or is not what its extension says


def is_unchanged_since(file: Path, companion: Path) -> bool:
    """Tell whether a file still has the companion that we write after it, and is as old."""
    if not companion.is_file():
        return False
    return file.stat().st_mtime <= companion.stat().st_mtime + _COPYING_SECONDS


def _matches_scaling_file(file: Path) -> bool:
    about = json.loads(formats.scaling_file(file).read_bytes())
    with file.open("rb") as opened:
        digest = hashlib.file_digest(opened, DIGEST).hexdigest()
    return isinstance(about, dict) and about.get(DIGEST) == digest


def _matches_first_line(file: Path) -> bool:
    with file.open("rb") as opened:
        first = opened.readline()
        return first == digest_line(hashlib.file_digest(opened, DIGEST).hexdigest())


def _workbook_holds_scaling(file: Path) -> bool:
    """A workbook that someone has saved since keeps the sheet, but has a later date of change."""
    with zipfile.ZipFile(file) as parts:
        dates = re.findall(rb"<dcterms:\w+[^>]*>([^<]+)", parts.read("docProps/core.xml"))
        return len(set(dates)) == 1 and SCALING.encode() in parts.read("xl/workbook.xml")


_CHECKS = {
    ".arff": _matches_first_line,
    ".parquet": is_as_written,
    ".xlsx": _workbook_holds_scaling,
}
