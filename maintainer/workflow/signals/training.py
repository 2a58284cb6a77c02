"""Biofeedback: one query for the person, and then one for each period of their training."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from maintainer.config.protocol import Protocol
from maintainer.signals import Feedback, Levels, Sample, biofeedback, read_recording, stream_samples
from maintainer.workflow.queries.answers import Answer
from maintainer.workflow.signals.recordings import Measured

Ask = Callable[[Mapping[str, object]], Answer]


@dataclass(frozen=True)
class Training:
    """A person's diagnosis. `periods` reads the signal as it is iterated."""

    diagnosis: Answer
    levels: Levels
    periods: Iterator[Feedback[Answer]]


def train(
    first: Measured, signal: Path | Iterable[str], classify: Ask, advise: Ask, minutes: int | None
) -> Training:
    """Classify a person by their first recording, and judge their training by its levels."""
    levels, protocol = Levels.of(first.profile), first.profile.protocol
    periods = biofeedback(_samples(signal, protocol), levels, advise, protocol, minutes)
    return Training(classify(first.case), levels, periods)


def _samples(signal: Path | Iterable[str], protocol: Protocol) -> Iterator[Sample]:
    if isinstance(signal, Path):
        return read_recording(signal, protocol).samples()
    return stream_samples(signal, protocol)
