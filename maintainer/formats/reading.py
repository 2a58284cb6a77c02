"""Reading a file in the format that its name gives."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc

from maintainer.config import Reading
from maintainer.errors import InputError, LimitError, list_faults
from maintainer.formats.cells.columns import split_together
from maintainer.formats.cells.notation import with_stored_numbers_safe
from maintainer.formats.filetypes.arff_reader import is_arff, read_arff
from maintainer.formats.filetypes.delimited import read_delimited
from maintainer.formats.filetypes.excel import read_excel
from maintainer.formats.filetypes.json_cases import from_records, read_json
from maintainer.formats.filetypes.parquet import read_parquet
from maintainer.formats.filetypes.text import load_text, suffix_of
from maintainer.formats.limits import check_shape, first_long_cell, long_cell
from maintainer.formats.rows.summaries import without_summaries
from maintainer.formats.table import CaseFile

_READERS: dict[str, Callable[[Path, Reading], CaseFile]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_excel),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
}


def read_file(path: Path, reading: Reading | None = None) -> CaseFile:
    """Read a file's cells as text, exactly as typed.

    A name that gives no other format is read as ARFF if the file starts like one, and else
    as delimited text. Rows that cannot be read are left for `admit` to report.
    """
    reading = reading or Reading()
    with _worded_errors(str(path)):
        return checked_file(_READERS.get(suffix_of(path), _read_text)(path, reading), reading)


def read_records(
    records: Sequence[Mapping[str, object]], name: str = "the cases", reading: Reading | None = None
) -> CaseFile:
    """Take cases given as Python values, such as a request's JSON, as if from a file."""
    with _worded_errors(name):
        return checked_file(from_records(records, name), reading or Reading())


@contextmanager
def _worded_errors(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {source}: {reason}.") from None
    except UnicodeError:
        raise InputError(f"Cannot read {source}: it holds half of a Unicode character.") from None
    except MemoryError:
        raise LimitError(f"Cannot read {source}: it does not fit in memory.") from None


def _read_text(path: Path, reading: Reading) -> CaseFile:
    data = load_text(path, reading.encoding)
    if suffix_of(path) == ".arff" or is_arff(data):
        return read_arff(data, path.name)
    return read_delimited(data, path.name, reading.header)


def checked_file(file: CaseFile, reading: Reading) -> CaseFile:
    """Hold cells from any reader, such as a query, to the limits that files are held to."""
    check_shape(file.name, cases=len(file), columns=file.cells.num_columns)
    if not len(file) or not file.cells.num_columns:
        faults = [f"{file.unit} {line}: {fault}." for line, fault in file.faults]
        message = list_faults(f"Fix {file.name}", faults)
        raise InputError(message if faults else f"{file.name} holds no cases.")
    for name, cells in zip(file.cells.column_names, file.cells.columns, strict=True):
        if (row := first_long_cell(cells)) is not None:
            raise long_cell(f"{file.name}, {file.unit} {file.lines[row]}, column {name!r},")
        if any(b"\0" in bytes(chunk.buffers()[2] or b"") for chunk in cells.chunks):
            row = pc.index(pc.match_substring(cells, "\0"), True).as_py()
            if row >= 0:
                place = f"{file.unit} {file.lines[row]}, column {name!r}"
                raise InputError(f"{file.name}, {place}, holds a NUL character. Remove it.")
    file = replace(file, reading=reading)
    split_together(file.columns.values())
    return with_stored_numbers_safe(without_summaries(file) if file.width else file)
