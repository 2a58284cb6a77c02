"""Refusing signal that would give a misleading case."""

import numpy as np

from maintainer.config.protocol import Limits, Protocol
from maintainer.errors import InputError
from maintainer.signals.recording import Recording, clock, from_fahrenheit

_UNIT_HINT = "If its times are not in seconds, name their unit in the header, as in 'time (ms)'."
_FAR_TOO_SHORT = 1 / 30  # of the protocol's length; minutes read as seconds give 1 / 60
_SWING_STARTS = 10  # seconds between the starts of the minutes whose swing is checked
# A sensor whose steps are coarser than this, in °C, may rest longer on one value in proportion.
_FINE_STEP, _MOST_COARSENESS = 0.02, 5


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
    seconds, celsius = stretch.seconds, stretch.celsius
    steps = np.abs(np.diff(celsius))
    changes = np.flatnonzero(steps)
    firsts, lasts = np.append(0, changes + 1), np.append(changes, len(steps))
    longest = (seconds[lasts] - seconds[firsts]).argmax()
    since, until = seconds[firsts[longest]], seconds[lasts[longest]]
    allowed = 0.0  # where it never changes
    if len(changes):
        coarseness = np.clip(steps[changes].min() / _FINE_STEP, 1, _MOST_COARSENESS)
        allowed = limits.longest_still * coarseness
    if until - since <= allowed:
        return None
    return (
        f"it stays at exactly {celsius[firsts[longest]]:g} °C from {clock(since)} to "
        f"{clock(until)}. The sensor may be stuck"
    )
