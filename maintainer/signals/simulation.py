"""Simulated people, for examples and tests. Nothing here is fitted to clinical data.

A finger cools under stress and warms at rest. A person's strain, which is their level plus
noise, sets how strongly; so neighbouring levels overlap.
"""

from dataclasses import dataclass, replace

import numpy as np

from maintainer.arrays import Floats
from maintainer.signals.recording import Recording
from maintainer.signals.training import Levels

LEVELS = ("very relaxed", "relaxed", "normal", "stressed", "very stressed")
RATINGS = ("tension", "worry", "tiredness", "poor_sleep", "workload")  # each from 0 to 10
RATE = 4  # samples a second

# °C a minute at middling strain, for each minute of the shipped protocol.
_COURSE = (0.05, 0, 0, 0.12, 0.18, -0.2, -0.25, -0.05, 0.08, 0.2, 0.15, -0.25, -0.15, 0.1, 0.2)
# What a person in training does: °C a minute, and the advice that suits it.
_STATES = {
    "tensing": (-0.35, "Pause: loosen your shoulders and breathe out slowly"),
    "stalled": (0.0, "Slow your breathing and think of warm hands"),
    "warming": (0.3, "Your hands are warming: carry on"),
    "settled": (0.02, "You have reached your warm level: rest there"),
}
_PHRASES = (
    ("Sleeps well and wakes rested", "Sleep is uneven", "Lies awake and wakes exhausted"),
    ("Work is calm", "Work is busy at times", "Deadlines at work cause constant pressure"),
    ("Walks or swims most days", "Exercises now and then", "Has no time for exercise"),
    ("Feels cheerful", "Feels restless some evenings", "Feels anxious and irritable"),
    ("Reports no pain", "Has a stiff neck", "Has frequent headaches and cold hands"),
)


@dataclass(frozen=True, eq=False)
class Person:
    """A simulated person. `level` is what the simulator was asked for, and nobody's judgement."""

    level: str
    recording: Recording
    ratings: dict[str, int]
    history: str


def simulate_person(level: str, seed: int) -> Person:
    """Simulate someone at one of `LEVELS` who follows the shipped protocol."""
    random = np.random.default_rng([seed, LEVELS.index(level)])
    strain = LEVELS.index(level) - 2 + random.normal(0, 0.3)
    slopes = random.normal(_COURSE, 0.09) - 0.1 * strain
    slopes[:3] *= 0.3
    start = np.clip(random.normal(30.5 - 0.6 * strain, 1.2), 26, 33)
    recording = _recorded(start, slopes * random.lognormal(0, 0.2), random)
    scores = np.clip(random.normal(5 + 1.5 * strain, 1.5, len(RATINGS)), 0, 10).round()
    topics = np.sort(random.permutation(len(_PHRASES))[:3])
    tones = np.digitize(random.normal(strain, 0.8, 3), [-0.7, 0.7])
    history = " ".join(f"{_PHRASES[t][tone]}." for t, tone in zip(topics, tones, strict=True))
    ratings = dict(zip(RATINGS, map(int, scores), strict=True))
    return Person(level, _with_dropout(recording, random), ratings, history)


def simulate_training(levels: Levels, periods: int, seed: int) -> tuple[Recording, list[str]]:
    """Simulate training in 2-minute periods, with the advice for each one's hidden state."""
    random = np.random.default_rng(seed)
    start = celsius = random.uniform(levels.floor, levels.ceiling)
    slopes, advice = [], []
    for _ in range(periods):
        warm = levels.level(celsius) > 0.9
        odds = [0.3, 0, 0, 0.7] if warm else [0.2, 0.3, 0.5, 0]
        slope, words = list(_STATES.values())[random.choice(len(_STATES), p=odds)]
        slopes.append(random.normal(slope, 0.16, 2))
        advice.append(words)
        celsius += slopes[-1].sum()
    return _recorded(start, np.concatenate(slopes), random), advice


def _recorded(start: float, slopes: Floats, random: np.random.Generator) -> Recording:
    """Follow a slope a minute, with soft bends, a slow ripple and the sensor's noise."""
    seconds = np.arange(60 * RATE * len(slopes)) / RATE
    turns = (60 * np.arange(len(slopes))[:, None] + [10, 50]).ravel()
    course = start + np.cumsum(np.interp(seconds, turns, np.repeat(slopes, 2))) / (60 * RATE)
    course = np.minimum(course, 35 + 1.5 * np.tanh(np.maximum(course - 35, 0) / 1.5))  # blood heat
    ripple = 0.015 * np.sin(seconds / random.uniform(3, 6) + random.uniform(0, 2 * np.pi))
    celsius = course + ripple + random.normal(0, 0.008, len(seconds))
    return Recording("A simulated recording", seconds, celsius.round(2))


def _with_dropout(recording: Recording, random: np.random.Generator) -> Recording:
    since, length = random.uniform(30, recording.duration - 30), random.uniform(0, 12)
    kept = (recording.seconds < since) | (recording.seconds > since + length)
    return replace(recording, seconds=recording.seconds[kept], celsius=recording.celsius[kept])
