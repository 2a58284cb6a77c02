"""A recording as values, in seconds and degrees Celsius."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats

Sample = tuple[float, float]  # seconds, and Celsius or NaN
JITTER = 1.0  # seconds by which a sample may be late without leaving a gap


@dataclass(frozen=True, eq=False)
class Recording:
    """Samples in order of time, counted from the start. A missed sample is simply absent."""

    name: str
    seconds: Floats
    celsius: Floats
    notes: tuple[str, ...] = ()  # what the reader guessed or left out

    def __len__(self) -> int:
        return len(self.seconds)

    @cached_property
    def interval(self) -> float:
        """The usual time between samples. Those that share a time count as one."""
        steps = np.diff(self.seconds)
        return float(np.median(steps[steps > 0])) if steps.any() else 0.0

    @property
    def duration(self) -> float:
        """The time covered, of which the last sample stands for one interval."""
        return float(self.seconds[-1]) + self.interval if len(self) else 0.0

    def reaches(self, seconds: float) -> bool:
        """Tell if it lasts that long, give or take a late sample."""
        return self.duration + JITTER >= seconds

    def between(self, start: float, end: float) -> Recording:
        """Return the samples from `start` to `end`, both included."""
        rows = slice(self.seconds.searchsorted(start), self.seconds.searchsorted(end, "right"))
        return replace(self, seconds=self.seconds[rows], celsius=self.celsius[rows])

    def gaps(self, start: float, end: float) -> Floats:
        """Return a row for each stretch without its samples: when it starts, and when it ends."""
        seconds = self.between(start, end).seconds
        due, came = np.append(start, seconds + self.interval), np.append(seconds, end)
        missed = came - due > max(JITTER, self.interval / 2)
        return np.column_stack([due[missed], came[missed]])

    def samples(self) -> Iterator[Sample]:
        """Replay it as a stream."""
        yield 0.0, np.nan  # marks the start, in case the first samples were missed
        yield from zip(self.seconds.tolist(), self.celsius.tolist(), strict=True)


def clock(seconds: float) -> str:
    """Spell a time into a recording as minutes and seconds."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def from_fahrenheit(degrees: Floats) -> Floats:
    """Convert to Celsius, without the rounding error that would show in messages."""
    return ((degrees - 32) / 1.8).round(6)
