"""Refusing signal that would give a misleading case."""

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.config.protocol import Limits, Protocol
from maintainer.errors import InputError
from maintainer.signals.recording import Recording, clock, from_fahrenheit

_UNIT_HINT = "If its times are not in seconds, name their unit in the header, as in 'time (ms)'."
_FAR_TOO_SHORT = 1 / 30  # of the protocol's length; minutes read as seconds give 1 / 60
_SWING_STARTS = 10  # seconds between the starts of the minutes whose swing is checked
_FINE_STEP = 0.01  # °C; a sensor with coarser steps may rest longer on one value, in proportion
_TIMES_LONGER = 10  # than the third longest rest, which a sensor that stuck twice leaves short


def check_length(recording: Recording, protocol: Protocol) -> None:
    """Refuse a recording that ends early, or is so long that it cannot follow the protocol."""
    needed = 60 * protocol.minutes
    lengths = f"it lasts {clock(recording.duration)}, and the protocol takes {clock(needed)}"
    if not recording.reaches(needed):
        hint = f" {_UNIT_HINT}" if recording.duration < needed * _FAR_TOO_SHORT else ""
        raise InputError(f"{recording.name} is too short: {lengths}.{hint}")
    if recording.duration - recording.interval > needed + 60 * protocol.limits.spare_minutes:
        raise InputError(
            f"{recording.name} is too long: {lengths}. {_UNIT_HINT} Otherwise cut it to the steps."
        )


def check_stretch(recording: Recording, start: float, end: float, limits: Limits) -> None:
    """Refuse a stretch that is too gappy or implausible."""
    if fault := _gap_fault(recording, start, end, limits):
        raise InputError(f"{recording.name} is too gappy: {fault}.")
    stretch = recording.between(start, end)
    for check in (_range_fault, _jump_fault, _swing_fault, _stuck_fault):
        if fault := check(stretch, limits):
            raise InputError(f"{recording.name} is implausible: {fault}.")


def longest_still(recording: Recording, limits: Limits) -> float:
    """Return the seconds for which this sensor may stay at one value.

    A warm, resting finger hardly changes, and a coarse or smoothing sensor then shows nothing.
    """
    firsts, lengths = _rests(recording)
    if len(firsts) == 1:
        return limits.longest_still
    coarseness = np.abs(np.diff(recording.celsius[firsts])).min() / _FINE_STEP
    long_rest = np.sort(lengths)[-3:][0]
    return float(max(limits.longest_still * max(coarseness, 1), _TIMES_LONGER * long_rest))


def _gap_fault(recording: Recording, start: float, end: float, limits: Limits) -> str | None:
    if not len(recording.between(start, end)):
        return f"it has no signal from {clock(start)} to {clock(end)}"
    gaps = recording.gaps(start, end)
    lengths = gaps[:, 1] - gaps[:, 0]
    if lengths.max(initial=0) > limits.largest_gap:
        since, until = gaps[lengths.argmax()]
        allowed = f"the largest gap allowed is {limits.largest_gap:g} seconds"
        return f"it has no signal from {clock(since)} to {clock(until)}, and {allowed}"
    if (missing := lengths.sum() / (end - start)) > limits.most_missing:
        return f"{missing:.1%} of the signal is missing, and {limits.most_missing:.1%} is allowed"
    return None


def _range_fault(stretch: Recording, limits: Limits) -> str | None:
    celsius, (low, high) = stretch.celsius, limits.plausible
    if not (outside := (celsius < low) | (celsius > high)).any():
        return None
    at = outside.argmax()
    fault = (
        f"it reads {celsius[at]:g} °C at {clock(stretch.seconds[at])}, outside {low:g} to {high:g}"
    )
    if low <= np.median(from_fahrenheit(celsius)) <= high:
        fault += ". If that is Fahrenheit, say so in the header, as in 'temperature (F)'"
    return fault


def _jump_fault(stretch: Recording, limits: Limits) -> str | None:
    seconds, celsius = stretch.seconds, stretch.celsius
    # Over less than a second, the sensor's noise would look like speed.
    speeds = np.abs(np.diff(celsius)) / np.maximum(np.diff(seconds), 1)
    if speeds.max(initial=0) <= limits.fastest_change:
        return None
    at = speeds.argmax()
    jump = f"from {celsius[at]:g} to {celsius[at + 1]:g} °C at {clock(seconds[at + 1])}"
    return f"it jumps {jump}. The sensor may have slipped"


def _swing_fault(stretch: Recording, limits: Limits) -> str | None:
    """A loose sensor nears the room's temperature smoothly, but faster than a finger can."""
    for start in np.arange(stretch.seconds[0], stretch.seconds[-1], _SWING_STARTS):
        minute = stretch.between(start, start + 60)
        if len(minute) and (swing := np.ptp(minute.celsius)) > limits.largest_swing:
            return (
                f"it swings by {swing:.1f} °C from {clock(start)} to {clock(start + 60)}. "
                "The sensor may have come off"
            )
    return None


def _stuck_fault(stretch: Recording, limits: Limits) -> str | None:
    firsts, lengths = _rests(stretch)
    if lengths.max() <= longest_still(stretch, limits):
        return None
    first = firsts[lengths.argmax()]
    since = stretch.seconds[first]
    return (
        f"it stays at exactly {stretch.celsius[first]:g} °C from {clock(since)} to "
        f"{clock(since + lengths.max())}. The sensor may be stuck"
    )


def _rests(recording: Recording) -> tuple[Ints, Floats]:
    """Return the first sample of each run of one value, and the seconds that it lasts."""
    changes = np.flatnonzero(np.diff(recording.celsius))
    firsts, lasts = np.append(0, changes + 1), np.append(changes, len(recording) - 1)
    return firsts, recording.seconds[lasts] - recording.seconds[firsts]
