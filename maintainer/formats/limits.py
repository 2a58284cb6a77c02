"""The sizes past which input is refused."""

import pyarrow as pa
import pyarrow.compute as pc

from maintainer.errors import LimitError

MAX_CASES = 10_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 1_000
MAX_CELL = 2**20
MAX_LINE = 64 * 2**20
MAX_UNPACKED = 8 * 2**30


def check_shape(source: str, *, cases: int = 0, columns: int = 0) -> None:
    """Refuse too many cases or columns."""
    for count, limit, what in ((cases, MAX_CASES, "cases"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise LimitError(f"{source} goes past the limit of {limit:,} {what}.")


def check_classes(count: int, label: str) -> None:
    """Refuse too many classes."""
    if count > MAX_CLASSES:
        raise LimitError(
            f"The label {label!r} has {count:,} classes, past the limit of {MAX_CLASSES:,}. "
            "If it is not the label, name the column that is (--label)."
        )


def check_unpacked(source: str, size: int) -> None:
    """Refuse a compressed file that unpacks to too much."""
    if size > MAX_UNPACKED:
        raise LimitError(f"{source} goes past the limit of 8 GB unpacked.")


def first_long_cell(cells: pa.ChunkedArray) -> int | None:
    """Return the first row whose cell is too long."""
    row = pc.index(pc.greater(pc.binary_length(cells), MAX_CELL), True).as_py()
    return None if row < 0 else int(row)


def long_cell(place: str) -> LimitError:
    """Return the refusal of a cell that is too long."""
    return LimitError(f"{place} goes past the limit of 1 MB in a cell.")
