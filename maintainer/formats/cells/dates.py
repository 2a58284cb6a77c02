"""Dates as people write them, read as days since 1970 in UTC."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from maintainer.arrays import Floats, Ints, Mask
from maintainer.formats.cells.columns import TEXT, matching

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_TIME = rf"(?:(?:T|,? +){_CLOCK}(?: ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?))?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR_FIRST = rf"\d{{4}}(?:-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d?{_TIME}"
_YEAR_LAST = r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})"
_NAMED = rf"(?:{_DAY}[-. /]+{_MONTH}|{_MONTH} {_DAY}),?[- /]"
SHORT_YEAR = rf"(?:\d\d?(?:/\d\d?/|\.\d\d\.|-\d\d-)|{_NAMED})\d\d{_TIME}"
DATE = rf"{_YEAR_FIRST}|{_YEAR_LAST}{_TIME}|{_NAMED}\d{{4}}{_TIME}"
DOTTED = rf"\d\d?\. ?\d\d?\. ?\d{{4}}{_TIME}"

_JAVA_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M"},
    **{"ss": "%S", "SSS": "%f", "a": "%p", "EEE": "%a", "EEEE": "%A", "Z": "%z", "XXX": "%z"},
}


def date_orders(texts: pa.Array, counts: Ints) -> Counter[str]:
    """Count the cells that can only be read in each order of day and month."""
    first, second = _leading_pair(texts)
    dotted = matching(texts, DOTTED)
    proofs = {
        "day-first": ((first > 12) | dotted) & (second <= 12),
        "month-first": (second > 12) & (first <= 12),
    }
    return +Counter({order: int(counts[proof].sum()) for order, proof in proofs.items()})


def ambiguous_dates(texts: pa.Array) -> Mask:
    """Tell which texts are like 01/02/2024: in January, or in February."""
    first, second = _leading_pair(texts)
    both_months = (np.minimum(first, second) >= 1) & (np.maximum(first, second) <= 12)
    return np.asarray(both_months & (first != second))


def parse_dates(texts: pa.Array, order: str | None, pattern: str | None = None) -> Floats:
    """Return each text's day, or NaN where it has none or two. `pattern` is an ARFF file's."""
    first, second = _leading_pair(texts)
    if pattern and pattern.startswith(("d", "M")):
        order = "day-first" if pattern.startswith("d") else "month-first"
    day_first = (first > 12) | ((second <= 12) & (order == "day-first"))
    turned = [
        pc.replace_substring_regex(texts, f"^{_YEAR_LAST}", to) for to in (r"\3-\2-\1", r"\3-\1-\2")
    ]
    known = matching(texts, DATE) & ~(ambiguous_dates(texts) & (order is None))
    if order:
        known &= ~((second if order == "day-first" else first) > 12)
    given = pc.if_else(known, pc.if_else(day_first, *turned), None)
    days = _days(texts, _strptime(pattern)) if pattern else np.full(len(texts), np.nan)
    named = matching(texts, f"{_NAMED}.*")
    # Left to itself, the lenient parser would read 2024-13-01 as the 13th of January.
    lenient = named | (matching(given.fill_null(""), r"\d{4}[-/.](?:0?\d|1[0-2])[-/.].*"))
    for form, wanted in (("ISO8601", known & ~named), ("mixed", known & lenient)):
        rest = np.flatnonzero(np.isnan(days) & wanted)
        days[rest] = _days(given.take(rest), form)
    return days


def iso_dates(days: Floats) -> pa.Array:
    """Spell days in the ISO way, with the time if any has one, and null for NaN."""
    moments = np.round(np.nan_to_num(days) * 86400).astype("datetime64[s]")
    texts = np.datetime_as_string(moments, "s" if np.nansum(days % 1) else "D")
    return pa.array(texts, TEXT, mask=np.isnan(days))


def _leading_pair(texts: pa.Array) -> tuple[Floats, Floats]:
    parts = pc.extract_regex(texts, r"^(?P<a>\d\d?)[-/.] ?(?P<b>\d\d?)[-/.] ?\d{4}")
    first, second = (np.asarray(part.cast(pa.float64())) for part in parts.flatten())
    return first, second


def _strptime(pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        return part[1] if part[1] is not None else _JAVA_FIELDS.get(part[0], part[0])

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, pattern.replace("%", "%%"))


def _days(texts: pa.Array, form: str) -> Floats:
    try:
        moments = pd.to_datetime(texts.to_pandas(), format=form, errors="coerce", utc=True)
    except ValueError, re.error:  # a declared pattern that makes no sense
        return np.full(len(texts), np.nan)
    naive = moments.dt.tz_localize(None).to_numpy("datetime64[ms]")
    return np.array((naive - np.datetime64(0, "ms")) / np.timedelta64(1, "D"))
