"""Refusing signal that would give a misleading case."""

import numpy as np

from maintainer.config.protocol import Limits, Protocol
from maintainer.errors import InputError
from maintainer.signals.recording import Recording, clock

_UNIT_HINT = "If its times are not in seconds, name their unit in the header, as in 'time (ms)'."


def check_length(recording: Recording, protocol: Protocol) -> None:
    """Refuse a recording that ends early, or is so long that it cannot follow the protocol."""
    needed = 60 * protocol.minutes
    lengths = f"it lasts {clock(recording.duration)}, and the protocol takes {clock(needed)}"
    if not recording.reaches(needed):
        hint = f" {_UNIT_HINT}" if recording.duration < needed / 30 else ""
        raise InputError(f"{recording.name} is too short: {lengths}.{hint}")
    if recording.duration - recording.interval > needed + 60 * protocol.limits.spare_minutes:
        raise InputError(
            f"{recording.name} is too long: {lengths}. {_UNIT_HINT} Otherwise cut it to the steps."
        )


def check_stretch(recording: Recording, start: float, end: float, limits: Limits) -> None:
    """Refuse a stretch that is too gappy or implausible."""
    if fault := _gap_fault(recording, start, end, limits):
        raise InputError(f"{recording.name} is too gappy: {fault}.")
    if fault := _value_fault(recording.between(start, end), limits):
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


def _value_fault(stretch: Recording, limits: Limits) -> str | None:
    seconds, celsius, (low, high) = stretch.seconds, stretch.celsius, limits.plausible
    if (outside := (celsius < low) | (celsius > high)).any():
        at = outside.argmax()
        fault = f"it reads {celsius[at]:g} °C at {clock(seconds[at])}, outside {low:g} to {high:g}"
        if low <= (np.median(celsius) - 32) / 1.8 <= high:
            fault += ". If that is Fahrenheit, say so in the header, as in 'temperature (F)'"
        return fault
    # Over less than a second, the sensor's noise would look like speed.
    speeds = np.abs(np.diff(celsius)) / np.maximum(np.diff(seconds), 1)
    if speeds.max(initial=0) > limits.fastest_change:
        at = speeds.argmax()
        jump = f"from {celsius[at]:g} to {celsius[at + 1]:g} °C at {clock(seconds[at + 1])}"
        return f"it jumps {jump}. The sensor may have slipped"
    if len(celsius) > 1 and not np.ptp(celsius):
        return f"it stays at exactly {celsius[0]:g} °C. The sensor may be stuck"
    return None
