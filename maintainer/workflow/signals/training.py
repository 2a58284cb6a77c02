"""Biofeedback: one query for the person, and then one for each period of their training."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from maintainer.signals import Feedback, Levels, biofeedback, read_recording, stream_samples
from maintainer.signals.training import training_protocol
from maintainer.workflow.queries.answers import Answer
from maintainer.workflow.signals.recordings import Measured

Ask = Callable[[Mapping[str, object]], Answer]


@dataclass(frozen=True)
class Biofeedback:
    """A person's diagnosis, and their training. Iterating over `periods` reads the signal."""

    diagnosis: Answer
    levels: Levels
    periods: Iterator[Feedback[Answer]]
    notes: list[str]  # how the files were read, and the first recording's gaps


def train(
    first: Measured, signal: Path | Iterable[str], classify: Ask, advise: Ask, minutes: int | None
) -> Biofeedback:
    """Classify a person by their first recording, and judge their training by its levels."""
    levels, protocol = Levels.of(first.profile), training_protocol(first.profile)
    notes = [f"{first.profile.recording.name}: {note}" for note in first.notes]
    if isinstance(signal, Path):
        recording = read_recording(signal, protocol)
        samples = recording.samples()
        notes += [f"{recording.name}: {note}" for note in recording.notes]
    else:
        samples = stream_samples(signal, protocol)
    periods = biofeedback(samples, levels, advise, protocol, minutes)
    return Biofeedback(classify(first.case), levels, periods, notes)
