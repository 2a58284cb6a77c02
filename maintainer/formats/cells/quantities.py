"""Typing a column of numbers or dates, and wording the cells that are neither."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Mask
from maintainer.formats.cells.columns import MISSING_QUANTITY, TEXT, Column, matching, tidy
from maintainer.formats.cells.dates import SHORT_YEAR, ambiguous_dates, parse_dates
from maintainer.formats.cells.numbers import WITH_UNIT, is_ambiguous, parse_numbers
from maintainer.formats.table import ColumnNotation

SHOWN_LENGTH = 40


def quantities(
    column: Column, kind: str, notation: ColumnNotation, missing: Sequence[str] = ()
) -> tuple[Floats, Mask]:
    """Return the value of each of a column's texts, NaN if it has none, and which are faults."""
    simple = _simple(column, notation.get("decimal", ".")) if kind == "number" else None
    if simple is not None:
        values, faulty = simple, np.zeros(len(simple), bool)
    else:
        values = _parsed(column.texts, kind, notation)
        faulty = np.isnan(values) & ~column.holds(MISSING_QUANTITY)
    if missing:
        marks = tidy(pa.array(missing, TEXT))
        marked = column.holds(pc.utf8_lower(marks).to_pylist())
        marked |= np.isin(values, _parsed(marks, kind, {}))
        values, faulty = np.where(marked, np.nan, values), faulty & ~marked
    return values + 0.0, faulty  # the sum turns -0 into 0


def fault_in(text: str, kind: str) -> str:
    """Say why a cell is not a number or date, and what to do."""
    texts = pa.array([text], TEXT)
    if kind == "number" and is_ambiguous(text):
        return (
            f"{text!r} is ambiguous: its mark may be decimal or set thousands apart. "
            "Write the column with one decimal mark, and name it (--decimal . or --decimal ,)"
        )
    if kind == "date" and ambiguous_dates(texts)[0]:
        return f"{text!r} is ambiguous. Give the order (--dates day-first or --dates month-first)"
    if kind == "date" and not np.isnan(parse_dates(texts, None)[0]):
        return (
            f"{text!r} has day and month in another order than its column, its declared "
            "pattern or --dates. Write the column in one order"
        )
    if kind == "date" and matching(texts, SHORT_YEAR)[0]:
        return f"{text!r} is ambiguous: its year has no century. Write the year in four digits"
    if kind == "date" and matching(texts, r"\d{5}(?:[.,]\d+)?")[0]:
        return f"{text!r} is not a date. If it is a spreadsheet's, format the column as dates"
    if kind == "number" and matching(texts, WITH_UNIT)[0]:
        return (
            f"{shown(text)} is not a number. Move any unit to the column's name, "
            "or give the column another type in the definition"
        )
    return (
        f"{shown(text)} is not a {kind}. Correct it, list it under [missing], "
        "or give the column another type in the definition"
    )


def shown(text: str) -> str:
    """Quote a cell for a message."""
    return repr(text if len(text) <= SHOWN_LENGTH else f"{text[:SHOWN_LENGTH]}...")


def _parsed(texts: pa.Array, kind: str, notation: ColumnNotation) -> Floats:
    if kind == "date":
        return parse_dates(texts, notation.get("dates"), notation.get("pattern"))
    return parse_numbers(texts, notation.get("decimal"))


def _simple(column: Column, decimal: str) -> Floats | None:
    """Return the numbers of a column that needs no respelling, which is many times faster."""
    if decimal == ".":
        return column.plain_numbers
    return column.comma_numbers if decimal == "," else None
