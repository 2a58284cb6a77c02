"""Finger-temperature recordings: from a file or a live stream to cases.

Diagnosis, where a recording that is too short, gappy or implausible raises InputError:

    protocol = load_protocol(path)                  # with no path, the shipped one
    recording = read_recording(path, protocol)      # print recording.notes
    profile = measure(recording, protocol)          # profile.features is the case, by column
    maintainer.render.recording.recording_svg(profile)

Training, where `advise` takes a case's features and returns whatever retrieval finds:

    samples = stream_samples(lines, protocol)       # or read_recording(...).samples()
    for feedback in biofeedback(samples, Levels.of(profile), advise, protocol):
        ...                                         # feedback.advice, or else feedback.fault

`maintainer.signals.simulation` makes the recordings behind the example bases.
"""

from maintainer.config.protocol import load_protocol
from maintainer.signals.features import Profile, Slope, measure
from maintainer.signals.reading import read_recording
from maintainer.signals.recording import Recording, Sample
from maintainer.signals.stream import stream_samples
from maintainer.signals.training import Feedback, Levels, biofeedback

__all__ = [
    "Feedback",
    "Levels",
    "Profile",
    "Recording",
    "Sample",
    "Slope",
    "biofeedback",
    "load_protocol",
    "measure",
    "read_recording",
    "stream_samples",
]
