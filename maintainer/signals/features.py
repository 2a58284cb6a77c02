"""From a recording to a case's features.

After Ahmed, Begum and Funk, "A Hybrid Case-Based System in Clinical Diagnosis and Treatment".
The paper names the features but gives no formulas. Here an angle is the arctangent of a minute's
least-squares slope in °C a minute, in degrees.
"""

import math
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats
from maintainer.config.protocol import Protocol
from maintainer.errors import InputError
from maintainer.signals.quality import check_length, check_stretch
from maintainer.signals.recording import Recording, clock

EDGE = 5  # seconds whose median is the start or end temperature
LEAST_SPAN = 20  # seconds that a minute's samples must span to give a slope


@dataclass(frozen=True)
class Slope:
    """The line fitted to one minute."""

    start: float  # seconds
    celsius: float  # at `start`
    per_minute: float

    @property
    def angle(self) -> float:
        """In degrees; below zero where the temperature falls."""
        return rounded(math.degrees(math.atan(self.per_minute)))


@dataclass(frozen=True, eq=False)
class Profile:
    """A recording that passed its protocol's checks, and the case that it gives."""

    recording: Recording  # cut to the protocol's length
    protocol: Protocol
    slopes: dict[str, Slope]  # by column
    features: dict[str, float]  # by column: the angles, and then five temperatures
    gaps: Floats  # the start and end of each, in seconds


def measure(recording: Recording, protocol: Protocol) -> Profile:
    """Return a recording's features, or raise InputError with the reason why it has none."""
    end = 60 * protocol.minutes
    check_length(recording, protocol)
    check_stretch(recording, 0, end, protocol.limits)
    used = recording.between(0, end)
    slopes = {name: fit_minute(used, 60 * minute) for name, minute in protocol.angles.items()}
    first, last = edges(used)
    least, greatest = rounded(float(used.celsius.min())), rounded(float(used.celsius.max()))
    features = {name: slope.angle for name, slope in slopes.items()} | {
        "start_temperature": rounded(first),
        "end_temperature": rounded(last),
        "least_temperature": least,
        "greatest_temperature": greatest,
        "temperature_range": rounded(greatest - least),
    }
    return Profile(used, protocol, slopes, features, recording.gaps(0, end))


def fit_minute(recording: Recording, start: float) -> Slope:
    """Fit a line to the minute from `start`. Gaps are left out, never filled in."""
    minute = recording.between(start, start + 60)
    if not len(minute) or np.ptp(minute.seconds) < LEAST_SPAN:
        raise InputError(
            f"{recording.name} has too few samples for a slope "
            f"from {clock(start)} to {clock(start + 60)}."
        )
    minutes = (minute.seconds - start) / 60
    centred, mean = minutes - minutes.mean(), minute.celsius.mean()
    slope = centred @ (minute.celsius - mean) / (centred @ centred)
    return Slope(start, float(mean - slope * minutes.mean()), float(slope))


def edges(stretch: Recording) -> tuple[float, float]:
    """Return the start and end temperature, which no one noisy sample decides."""
    first, last = float(stretch.seconds[0]), float(stretch.seconds[-1])
    head, tail = stretch.between(first, first + EDGE), stretch.between(last - EDGE, last)
    return float(np.median(head.celsius)), float(np.median(tail.celsius))


def rounded(value: float) -> float:
    """Round a feature to two places, with no negative zero."""
    return round(float(value), 2) + 0.0
