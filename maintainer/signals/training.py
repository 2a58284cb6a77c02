"""Biofeedback training: a case, and its advice, for each period of signal."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from maintainer.config.protocol import Protocol
from maintainer.errors import InputError, LimitError, SettingsError
from maintainer.signals.features import Profile, edges, fit_minute, rounded
from maintainer.signals.quality import check_stretch, longest_still
from maintainer.signals.recording import Recording, Sample, clock

LEAST_RANGE = 1.0  # °C; a narrower range would blow noise up into large changes of level
MOST_SAMPLES = 1_000_000  # in one period


@dataclass(frozen=True)
class Levels:
    """A person's own cold and warm temperature, against which training is judged."""

    floor: float
    ceiling: float

    @classmethod
    def of(cls, profile: Profile) -> Levels:
        """Take the levels from the person's first recording."""
        return cls(profile.features["least_temperature"], profile.features["greatest_temperature"])

    def level(self, celsius: float) -> float:
        """Place a temperature: 1 at the ceiling, and 0 one range below it."""
        return rounded(1 - (self.ceiling - celsius) / max(self.ceiling - self.floor, LEAST_RANGE))


@dataclass(frozen=True)
class Feedback[Advice]:
    """One period: its case and advice or, where the signal was unfit, only the `fault`."""

    start: int  # seconds into the training
    end: int
    features: dict[str, float] | None = None
    advice: Advice | None = None
    fault: str | None = None


def training_protocol(first: Profile) -> Protocol:
    """Allow for the sensor as the first recording shows it, since a still period shows nothing."""
    limits = first.protocol.limits
    limits = limits.model_copy(update={"longest_still": longest_still(first.recording, limits)})
    return first.protocol.model_copy(update={"limits": limits})


def biofeedback[Advice](
    samples: Iterable[Sample],
    levels: Levels,
    advise: Callable[[dict[str, float]], Advice],
    protocol: Protocol,
    minutes: int | None = None,
) -> Iterator[Feedback[Advice]]:
    """Yield feedback as soon as each period is complete, by the samples' own times.

    Training ends after `minutes`, by default the protocol's longest, or with the samples. If they
    end before its shortest, InputError follows the feedback so far. An unfit period ends nothing.
    """
    plan = protocol.training
    minutes = plan.longest if minutes is None else minutes
    if not plan.shortest <= minutes <= plan.longest or minutes % plan.period:
        raise SettingsError(
            f"Training takes {plan.shortest} to {plan.longest} minutes, "
            f"in periods of {plan.period}, and not {minutes}."
        )
    end = 0
    for stretch in _periods(samples, 60 * plan.period):
        start, end = end, end + 60 * plan.period
        try:
            features = period_features(stretch, start, levels, protocol)
        except InputError as error:
            yield Feedback(start, end, fault=str(error))
        else:
            yield Feedback(start, end, features, advise(features))
        if end == 60 * minutes:
            return
    if end < 60 * plan.shortest:
        raise InputError(
            f"The training is too short: its whole periods come to {clock(end)}, "
            f"and it takes at least {plan.shortest} minutes."
        )


def period_features(
    recording: Recording, start: int, levels: Levels, protocol: Protocol
) -> dict[str, float]:
    """Return the period from `start` as a case: an angle a minute, its first and last level."""
    end = start + 60 * protocol.training.period
    check_stretch(recording, start, end, protocol.limits)
    slopes = [fit_minute(recording, since) for since in range(start, end, 60)]
    first, last = edges(recording.between(start, end))
    angles = {f"part{number}": slope.angle for number, slope in enumerate(slopes, 1)}
    return angles | {"start_level": levels.level(first), "end_level": levels.level(last)}


def _periods(samples: Iterable[Sample], length: int) -> Iterator[Recording]:
    """Yield the samples of each period. One on a boundary belongs to both sides."""
    held: list[Sample] = []
    end, latest, origin = length, 0.0, None
    for time, celsius in samples:
        origin = time if origin is None else origin
        if not (math.isfinite(time) and time - origin >= latest):
            raise InputError(f"The signal's time goes out of order after {clock(latest)}.")
        latest = time - origin
        if not math.isnan(celsius):
            held.append((latest, celsius))
        if len(held) > MOST_SAMPLES:
            raise LimitError(f"The signal has over {MOST_SAMPLES:,} samples in one period.")
        while latest >= end:
            yield _recording(held).between(end - length, end)
            held = [sample for sample in held if sample[0] >= end]
            end += length
    if (rest := _recording(held)).reaches(end):
        yield rest


def _recording(samples: list[Sample]) -> Recording:
    seconds, celsius = np.array(samples, float).reshape(-1, 2).T
    return Recording("The signal", seconds, celsius)
