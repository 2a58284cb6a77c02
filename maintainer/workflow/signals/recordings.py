"""Making a case of a recording. It needs no workspace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from maintainer.config import Reading
from maintainer.errors import InputError
from maintainer.files import replacing
from maintainer.formats.cells.columns import find_column
from maintainer.signals import Profile, Recording, load_protocol, measure, read_recording
from maintainer.signals.recording import JITTER, clock
lazy from maintainer.render.recording import CREATOR, recording_svg
lazy from maintainer.workflow.exchange.overwriting import may_replace


@dataclass(frozen=True, eq=False)
class Measured:
    """A recording's case, and how its file was read."""

    profile: Profile
    case: dict[str, object]  # the features, and then the further values
    notes: list[str]


def measure_file(
    file: Path,
    *,
    protocol: Path | None = None,
    values: Mapping[str, object] | None = None,
    plot: Path | None = None,
    reading: Reading | None = None,
) -> Measured:
    """Return a recording's case with some further `values`, or refuse it with the reason."""
    steps = load_protocol(protocol)
    recording = read_recording(file, steps, reading)
    profile = measure(recording, steps)
    for name in values or ():
        if find_column(name, profile.features):
            raise InputError(f"{name} comes from the recording, and cannot be set.")
    notes = [*recording.notes, *_unmeasured(recording, profile)]
    if plot:
        _write_plot(profile, plot)
        notes.append(f"Plot: {plot}")
    return Measured(profile, {**profile.features, **(values or {})}, notes)


def _unmeasured(recording: Recording, profile: Profile) -> Iterator[str]:
    for since, until in profile.gaps:
        yield f"No signal from {clock(since)} to {clock(until)}."
    end = 60 * profile.protocol.minutes
    if recording.seconds[-1] > end + JITTER:
        yield f"Left out: {clock(end)} to {clock(recording.duration)}, which is past the last step."


def _write_plot(profile: Profile, target: Path) -> None:
    if target.suffix.lower() != ".svg":
        raise InputError(f"The plot is an SVG file, so name it with .svg, not {target.name}.")
    if not may_replace(target, lambda old: f">{CREATOR}<".encode() in old.read_bytes()):
        raise InputError(f"{target} exists and is no earlier plot. Name another file.")
    try:
        with replacing(target) as draft:
            draft.write_bytes(recording_svg(profile))
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from None
