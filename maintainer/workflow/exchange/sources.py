"""Reading a base's source, which is never written to."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from maintainer import formats
from maintainer.config import Reading
from maintainer.config.links import Source
from maintainer.errors import InputError
from maintainer.formats import CaseFile, Notation
from maintainer.formats.cells.columns import TEXT
from maintainer.formats.limits import MAX_CASES
from maintainer.formats.rows.header import check_names
from maintainer.store.addresses import Address
from maintainer.store.outside import LinkError, run_query
from maintainer.workflow.exchange.links import place_of
from maintainer.workflow.layout import Layout

_QUERY = "the source's query"


@dataclass(frozen=True)
class Fetched:
    """A source's rows. A text file with no final line break may end in half a row."""

    file: CaseFile
    may_be_cut: bool = False


def fetch(layout: Layout, source: Source, reading: Reading) -> Fetched | None:
    """Read a source. Return None if its query gives no row."""
    place = place_of(layout, source)
    if source.query:
        return _fetch_query(place, source.query, reading)
    return _fetch_file(Path(str(place)), reading)


def _fetch_file(path: Path, reading: Reading) -> Fetched:
    try:
        before = path.stat()
        file = formats.read_file(path, reading)
        with path.open("rb") as opened:
            opened.seek(max(before.st_size - 2, 0))
            ending = opened.read(2).rstrip(b"\0")
        after = path.stat()
    except OSError as error:
        raise LinkError(f"Cannot read the source {path}: {error.strerror}.") from None
    if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
        raise LinkError(f"The source {path} was being written. Scan again when it is whole.")
    return Fetched(file, file.unit == "line" and not ending.endswith((b"\n", b"\r")))


def _fetch_query(address: Address, query: str, reading: Reading) -> Fetched | None:
    names, numeric, rows = run_query(address, query, MAX_CASES + 1)
    if not names:
        raise InputError("The source's query gives no columns. Give one SELECT.")
    if not rows:
        return None
    check_names(names, _QUERY)
    columns = [pa.array(map(_text, values), TEXT) for values in zip(*rows, strict=True)]
    declared: Notation = {
        name: {"type": "native"}
        for name, is_number in zip(names, numeric, strict=True)
        if is_number
    }
    lines = np.arange(1, len(rows) + 1)
    file = CaseFile(_QUERY, pa.table(columns, names), lines, "row", declared)
    return Fetched(formats.checked_file(file, reading))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else value.hex() if isinstance(value, bytes) else str(value).lower()
