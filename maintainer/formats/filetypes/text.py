"""From a text file, gzipped or not, to UTF-8."""

import gzip
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from maintainer.errors import InputError, LimitError
from maintainer.formats.limits import MAX_CASES, MAX_COLUMNS, MAX_LINE, check_shape, check_unpacked

_CHUNK = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OPENING = 100  # characters; binary files and UTF-16 without its mark show NULs there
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
        text = data.decode(encoding) if encoding else _decoded(data)
        if text is None or text.count("\0", 0, _OPENING) > 1:
            raise InputError(
                f"{path.name} is not text in UTF-8, UTF-16 with a byte-order mark, or "
                "Windows-1252. Give --encoding or, if it is gzipped, a workbook or a Parquet "
                "file, its usual extension."
            )
        text = text.lstrip("\ufeff").removesuffix("\x1a")
        is_unchanged = not encoding and text.isascii() and len(text) == len(data)
        return data if is_unchanged else text.encode()  # spares a copy of the whole file
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {path.name} as {encoding}: {error}.") from None


def outside_quotes(data: bytes, quoted: int = 0) -> list[bytes]:
    """Return the stretches of text that no quotes enclose. `quoted` is 1 if it starts in one."""
    return data.split(b'"')[quoted::2]


def _decoded(data: bytes) -> str | None:
    # With more of a sample to judge by, it takes valid UTF-8 such as "≥5 °C" for Windows-1252.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=np.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def _opened(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _chunks(path: Path) -> Iterator[bytes]:
    with _opened(path) as stream:
        while chunk := stream.read(_CHUNK):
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
        bare = b'"'.join(outside_quotes(chunk, quoted)).replace(b"\0", b"")
        outside = np.frombuffer(bare, np.uint8)
        quoted = (quoted + chunk.count(b'"')) % 2
        is_end = (outside == ord(ends[0])) | (outside == ord(ends[-1]))
        count += int(np.count_nonzero(is_end[1:] & ~is_end[:-1]))
        check_shape(path.name, cases=count - _HEADER_LINES)
