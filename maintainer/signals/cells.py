"""Times and temperatures as people and loggers write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Mask
from maintainer.formats.cells.columns import Column, matching
from maintainer.formats.cells.dates import DATE, parse_dates
from maintainer.formats.cells.quantities import quantities
from maintainer.formats.table import ColumnNotation

_CLOCK = (
    r"(?:0 days )?(?:(?P<h>\d\d?):)?(?P<m>\d{1,3}):(?P<s>[0-5]\d(?:\.\d+)?)(?: ?[AaPp]\.?[Mm]\.?)?"
)
_HOUR, _DAY = 3600, 86400


def parse_times(column: Column, notation: ColumnNotation, seconds_per_unit: float) -> Floats:
    """Return each row's time in seconds from any origin, or NaN where it cannot be read."""
    if column.simple_numbers is None:
        texts = pc.replace_substring_regex(column.texts, r"(:\d\d),(\d)", r"\1.\2")
        if 2 * matching(texts, _CLOCK).sum() > len(texts):
            return _clock_times(texts.take(column.codes))
        if notation.get("pattern") or 2 * matching(texts, DATE).sum() > len(texts):
            return _timestamps(texts, notation)[column.codes]
    return quantities(column, "number", notation)[0][column.codes] * seconds_per_unit


def parse_temperatures(column: Column) -> tuple[Floats, Mask]:
    """Return each row's number, NaN where it has none, and which rows are faults."""
    # No temperature runs into thousands, so the mark in 31,250 is decimal.
    pointed = Column(pc.replace_substring(column.texts, ",", "."))
    values, faulty = quantities(pointed, "number", {"decimal": "."})
    rows = pointed.codes[column.codes]
    return values[rows], faulty[rows]


def _clock_times(texts: pa.Array) -> Floats:
    """Read mm:ss or hh:mm:ss. A clock may pass the hour, noon or midnight and start again."""
    hours, minutes, rest = (
        np.asarray(pc.if_else(pc.equal(part, ""), None, part).cast(pa.float64()))
        for part in pc.extract_regex(texts, f"^{_CLOCK}$").flatten()
    )
    seconds = np.nan_to_num(hours) * _HOUR + minutes * 60 + rest
    known = ~np.isnan(seconds)
    seconds[known] = np.unwrap(seconds[known], period=_HOUR if np.isnan(hours).all() else _DAY / 2)
    return np.asarray(seconds)


def _timestamps(texts: pa.Array, notation: ColumnNotation) -> Floats:
    """Where 01/02 could be either day, take the order that makes the recording shortest."""
    orders = [notation["dates"]] if "dates" in notation else ["day-first", "month-first"]
    readings = [parse_dates(texts, order, notation.get("pattern")) for order in orders]
    days = min(readings, key=lambda days: float(np.nansum(np.abs(np.diff(days)))))
    return (days * _DAY).round(3)
