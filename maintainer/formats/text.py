"""From a text file, gzipped or not, to UTF-8."""

import gzip
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from maintainer.errors import InputError, LimitError
from maintainer.formats.limits import MAX_CASES, MAX_COLUMNS, MAX_LINE, check_shape, check_unpacked

CHUNK = 2**22
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
_HEADER_LINES = 2 * MAX_COLUMNS


def suffix_of(path: Path) -> str:
    """Return the extension that names the format, passing over `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def load_text(path: Path, encoding: str | None, *, json: bool = False) -> bytes:
    """Return a file's text as UTF-8. Its size is checked before any of it is held in memory."""
    _check_size(path, json)
    with _opened(path) as stream:
        data = stream.read()
    try:
        text = data.decode(encoding) if encoding else _decoded(data, path.name)
        if text.count("\0", 0, 100) > 1:
            raise _not_text(path.name)
        return text.lstrip("\ufeff").removesuffix("\x1a").encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {path.name} as {encoding}: {error}.") from None


def _decoded(data: bytes, name: str) -> str:
    # Left to rank them, the library reads some valid UTF-8, such as "≥5 °C", as Windows-1252.
    valid = from_bytes(data, cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
    first = min(valid, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if first is None:
        raise _not_text(name)
    return str(first)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Give "
        "--encoding or, if it is a workbook or Parquet file, its usual extension."
    )


def _opened(path: Path) -> BufferedIOBase:
    with path.open("rb") as stream:
        packed = stream.read(2) == b"\x1f\x8b"
    return gzip.open(path) if packed else path.open("rb")


def _chunks(path: Path) -> Iterator[bytes]:
    with _opened(path) as stream:
        while chunk := stream.read(CHUNK):
            yield chunk


def _check_size(path: Path, json: bool) -> None:
    """Count the ends of cases: closing braces in JSON, line ends in the rest."""
    ends = (b"}",) if json else (b"\n", b"\r")
    size = unbroken = count = 0
    counted_closely = False
    for chunk in _chunks(path):
        size += len(chunk)
        check_unpacked(path.name, size)
        end = next((end for end in ends if end in chunk), None)
        unbroken = 0 if end else unbroken + len(chunk)
        if unbroken > MAX_LINE:
            raise LimitError(
                f"{path.name} has a case of over 64 MB. The limits are 1 MB in a cell, "
                f"{MAX_COLUMNS:,} columns and 64 MB in a case."
            )
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(end or b"\n")))
        if count > MAX_CASES + _HEADER_LINES and not counted_closely:
            _check_cases(path, ends)
            counted_closely = True


def _check_cases(path: Path, ends: tuple[bytes, ...]) -> None:
    """Count again, without empty lines and line breaks inside quotes."""
    count = quoted = 0
    for chunk in _chunks(path):
        parts = chunk.split(b'"')
        outside = np.frombuffer(b'"'.join(parts[quoted::2]).replace(b"\0", b""), np.uint8)
        quoted = (quoted + len(parts) - 1) % 2
        is_end = (outside == ord(ends[0])) | (outside == ord(ends[-1]))
        count += int(np.count_nonzero(is_end[1:] & ~is_end[:-1]))
        check_shape(path.name, cases=count - _HEADER_LINES)
