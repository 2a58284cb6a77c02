"""The training loop."""

from itertools import count, islice

import pytest

from maintainer.errors import InputError, SettingsError
from maintainer.signals import Levels, biofeedback, load_protocol, measure, stream_samples
from maintainer.signals.simulation import simulate_person, simulate_training
from maintainer.signals.training import period_features

PROTOCOL = load_protocol()
LEVELS = Levels(floor=28, ceiling=32)


def warming(seconds):
    return ((float(second), 28 + second / 240) for second in seconds)


def train(samples, minutes=None):
    return biofeedback(samples, LEVELS, lambda case: f"at {case['end_level']}", PROTOCOL, minutes)


def test_advice_comes_with_the_sample_that_completes_two_minutes():
    seconds = count()
    lines = (f"{time} {celsius}\n" for time, celsius in warming(seconds))

    first = next(train(stream_samples(lines, PROTOCOL)))

    assert next(seconds) == 121
    assert first.features == {"part1": 14.04, "part2": 14.04, "start_level": 0, "end_level": 0.12}
    assert (first.start, first.end, first.advice) == (0, 120, "at 0.12")


@pytest.mark.parametrize(("minutes", "periods"), [(None, 10), (6, 3)])
def test_training_on_an_endless_stream_ends_on_time(minutes, periods):
    assert len(list(train(warming(count()), minutes))) == periods


@pytest.mark.parametrize("minutes", [0, 4, 7, 22])
def test_training_takes_six_to_twenty_minutes_in_whole_periods(minutes):
    with pytest.raises(SettingsError, match="6 to 20 minutes"):
        next(train(warming(count()), minutes))


def test_a_signal_that_ends_early_is_reported_after_its_advice():
    training = train(warming(range(300)))

    assert [feedback.end for feedback in islice(training, 2)] == [120, 240]
    with pytest.raises(InputError, match="too short"):
        next(training)


def test_a_period_without_signal_gets_no_advice_and_training_goes_on():
    given = list(train(warming([*range(110), *range(260, 480)])))

    assert [feedback.advice is not None for feedback in given] == [True, False, False, True]
    assert "no signal from 2:00 to 4:00" in given[1].fault


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("0,30", "out of order after 0:05"),
        ("6,hot", "line 3: 'hot' is not a temperature"),
        (",30", "line 3: '' is not a time"),
        ("6,30,5", "line 3: expected 2 cells"),
    ],
)
def test_a_broken_stream_is_refused_with_the_reason(line, reason):
    with pytest.raises(InputError, match=reason):
        list(train(stream_samples(["1,30", "6,30", line], PROTOCOL)))


def test_a_replayed_file_gives_the_cases_that_the_training_base_is_made_of():
    profile = measure(simulate_person("normal", seed=1).recording, PROTOCOL)
    levels = Levels.of(profile)
    recording, _ = simulate_training(levels, periods=3, seed=1)

    given = biofeedback(recording.samples(), levels, lambda case: case, PROTOCOL)

    expected = [period_features(recording, start, levels, PROTOCOL) for start in (0, 120, 240)]
    assert [feedback.advice for feedback in given] == expected
    assert (levels.floor, levels.ceiling) == (
        min(profile.recording.celsius),
        max(profile.recording.celsius),
    )
