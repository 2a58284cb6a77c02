"""Which columns hold the time and the temperature, and in what units."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from maintainer.arrays import Floats
from maintainer.config.protocol import Sensor
from maintainer.errors import InputError, unknown
from maintainer.formats.cells.columns import find_column
from maintainer.formats.guessing.column_types import words_of
from maintainer.signals.recording import from_fahrenheit

_TIME_UNITS = {
    "milliseconds": r"ms|msecs?|millis|milliseconds?",
    "seconds": r"s|secs?|seconds?",
    "minutes": r"mins?|minutes?",
}
_TEMPERATURE_UNITS = {"celsius": r"(?:deg)?c|celsius", "fahrenheit": r"(?:deg)?f|fahrenheit"}
_SECONDS_IN = {"milliseconds": 0.001, "seconds": 1.0, "minutes": 60.0}
# The likeliest words first: "finger temp" wins over "room temp", and "time" over "date".
_TIME_WORDS = (r"elapsed", r"time|timestamp|datetime|clock", "|".join(_TIME_UNITS.values()), "date")
_TEMPERATURE_WORDS = (r"finger|skin|ft", r"temp\w*", "|".join(_TEMPERATURE_UNITS.values()))
_ANY_TEMPERATURE = "|".join(_TEMPERATURE_WORDS[1:])
_OTHER_SIGNAL = r"room|ambient|air|humidity|conductance|resistance|gsr|eda|pulse|ppg|bpm"
_COUNTER = r"samples?|index|rows?|count|counter|n|no|nr|#|id"
_LISTED_COLUMNS = 20


@dataclass(frozen=True)
class Header:
    """The places of the two columns, and how to convert their numbers."""

    time: int
    temperature: int
    seconds_per_unit: float
    fahrenheit: bool

    def celsius(self, values: Floats) -> Floats:
        """Convert the temperature column's numbers."""
        return from_fahrenheit(values) if self.fahrenheit else values


def read_header(
    names: Sequence[str], sensor: Sensor, source: str, units: Sequence[str] = ()
) -> Header:
    """Find the two columns and their units. `units` is any row of units under the names."""
    time, temperature = _places(names, sensor, source)
    below = units or [""] * len(names)
    time_unit = _unit(names[time], below[time], _TIME_UNITS, sensor.time_unit, source)
    degrees = _unit(
        names[temperature], below[temperature], _TEMPERATURE_UNITS, sensor.temperature_unit, source
    )
    return Header(time, temperature, _SECONDS_IN[time_unit or "seconds"], degrees == "fahrenheit")


def is_units(cells: Sequence[str]) -> bool:
    """Tell if a row under the names holds a unit that a recording may have, and no number."""
    known = "|".join([*_TIME_UNITS.values(), *_TEMPERATURE_UNITS.values()])
    return any(_says(cell, known) for cell in cells) and not re.search(r"\d", "".join(cells))


def _says(name: str, pattern: str) -> bool:
    words = words_of(unicodedata.normalize("NFKC", name.replace("º", "°"))).split()
    return any(re.fullmatch(pattern, word) for word in words)


def _places(names: Sequence[str], sensor: Sensor, source: str) -> tuple[int, int]:
    """Find the time and the temperature by name. Of two unknown columns, the first is the time."""
    time = _declared(sensor.time_column, names, source)
    time = _likeliest(names, _TIME_WORDS) if time is None else time
    others = ["" if at == time or _says(n, _OTHER_SIGNAL) else n for at, n in enumerate(names)]
    temperature = _declared(sensor.temperature_column, names, source)
    temperature = _likeliest_temperature(others) if temperature is None else temperature
    if len(names) == 2:
        spare = 0 if temperature is None else 1 - temperature
        if time is None and not _says(names[spare], _COUNTER):  # counting says nothing of the rate
            time = spare
        if temperature is None and time is not None and others[1 - time]:
            temperature = 1 - time
    if time is None or temperature is None or time == temperature:
        raise InputError(
            f"{source} needs one column of times and one of finger temperatures, and has "
            f"{', '.join(map(repr, names[:_LISTED_COLUMNS]))}. Name them 'time' and 'temperature', "
            "or set time_column and temperature_column under [sensor] in the protocol."
        )
    return time, temperature


def _declared(given: str | None, names: Sequence[str], source: str) -> int | None:
    if given is None:
        return None
    if (name := find_column(given, names)) is None:
        raise InputError(f"{source}: {unknown('column', given, names)}")
    return names.index(name)


def _likeliest(names: Sequence[str], patterns: Sequence[str]) -> int | None:
    """Narrow the columns by each pattern that leaves some, and return the place of a sole one."""
    found: list[int] = []
    for pattern in patterns:
        places = found or range(len(names))
        found = [at for at in places if _says(names[at], pattern)] or found
    return found[0] if len(found) == 1 else None


def _likeliest_temperature(names: Sequence[str]) -> int | None:
    """Beside a "temp", a "skin" may be the finger's temperature or another signal: pick neither."""
    place = _likeliest(names, _TEMPERATURE_WORDS)
    stated = [at for at, name in enumerate(names) if _says(name, _ANY_TEMPERATURE)]
    return place if place in stated or not stated else None


def _unit(
    name: str, below: str, units: dict[str, str], declared: str | None, source: str
) -> str | None:
    named = [unit for unit, pattern in units.items() if _says(name, pattern)]
    if below.strip() and ":" not in below:  # as in hh:mm:ss, which the times show themselves
        stated = [unit for unit, pattern in units.items() if _says(below, pattern)]
        if len(stated) != 1 or (named and stated[0] not in named):
            choices = " or ".join(named or units)
            raise InputError(
                f"{source}: the unit under {name!r} is {below.strip()!r}, and must be {choices}."
            )
        named = stated
    if declared and named and declared not in named:
        raise InputError(
            f"{source}: column {name!r} is in {named[0]}, but the protocol says {declared}."
        )
    return declared or (named[0] if len(named) == 1 else None)
