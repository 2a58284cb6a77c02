"""Reading samples from lines of text, as they arrive."""

import csv
import math
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from maintainer.config.protocol import Protocol
from maintainer.errors import InputError
from maintainer.formats.cells.columns import TEXT, Column
from maintainer.formats.cells.quantities import shown
from maintainer.formats.rows.header import placed_names
from maintainer.signals.cells import parse_temperatures, parse_times
from maintainer.signals.header import Header, is_units, read_header
from maintainer.signals.recording import Sample

# Plain numbers skip the column parsers, which are too slow to keep up with a fast sensor.
_PLAIN = re.compile(r"-?\d{1,18}(?:[.,]\d+)?")
_SEPARATORS = "\t;,"  # the first that a line holds wins, for a comma may be decimal
_LONGEST_LINE = 10_000


def stream_samples(
    lines: Iterable[str], protocol: Protocol, name: str = "The stream"
) -> Iterator[Sample]:
    """Yield each line's sample without waiting for the next line.

    A line holds a time and a temperature, set apart by a tab, semicolon, comma or spaces. A
    header and then units may come first, and `#` starts a comment. A line without a temperature
    gives NaN.
    """
    header: Header | None = None
    width, seconds, previous = 0, 0.0, None
    for place, cells in _rows(lines, name):
        if header is None:
            width, named = len(cells), not any(cell[:1].isdigit() for cell in cells)
            names = cells if named else placed_names(width)
            header = read_header(names, protocol.sensor, name)
            if named:
                continue
        if len(cells) != width:
            raise InputError(f"{place}: expected {width} cells, found {len(cells)}.")
        if previous is None and is_units(cells):
            header = read_header(names, protocol.sensor, name, cells)
            continue
        time = cells[header.time]
        seconds = round(seconds + _elapsed(previous or time, time, header, place), 6)
        previous = time
        yield seconds, _celsius(cells[header.temperature], header, place)


def _rows(lines: Iterable[str], name: str) -> Iterator[tuple[str, list[str]]]:
    separator = None
    for number, line in enumerate(lines, 1):
        text, place = line.strip("\ufeff \r\n"), f"{name}, line {number}"
        if len(text) > _LONGEST_LINE or "\r" in text or "\n" in text:
            raise InputError(f"{place}, is not one sample. Send each on a line of its own.")
        if text.strip(f"{_SEPARATORS} ") and not text.startswith("#"):
            separator = separator or next((mark for mark in _SEPARATORS if mark in text), " ")
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            yield place, [cell.strip() for cell in cells]


def _elapsed(since: str, text: str, header: Header, place: str) -> float:
    if _PLAIN.fullmatch(since) and _PLAIN.fullmatch(text):
        seconds = (_number(text) - _number(since)) * header.seconds_per_unit
    else:
        both = Column(pa.array([since, text], TEXT))
        seconds = float(np.diff(parse_times(both, {}, header.seconds_per_unit))[0])
    if math.isnan(seconds):
        raise InputError(f"{place}: {shown(text)} is not a time.")
    return seconds


def _celsius(text: str, header: Header, place: str) -> float:
    if _PLAIN.fullmatch(text):
        return float(header.celsius(np.array([_number(text)]))[0])
    values, faulty = parse_temperatures(Column(pa.array([text], TEXT)))
    if faulty[0]:
        raise InputError(f"{place}: {shown(text)} is not a temperature.")
    return float(header.celsius(values)[0])


def _number(text: str) -> float:
    return float(text.replace(",", "."))
