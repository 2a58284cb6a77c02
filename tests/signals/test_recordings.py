"""Reading recordings, measuring them, and refusing the unfit."""

from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer.config.protocol import Limits, Sensor
from maintainer.errors import InputError, SettingsError
from maintainer.render.recording import recording_svg
from maintainer.signals import Recording, load_protocol, measure, read_recording, stream_samples
from maintainer.signals.simulation import simulate_person

PROTOCOL = load_protocol()
SECONDS = np.arange(0, 900, 3.0)
CELSIUS = 30 + SECONDS / 300
LATE = datetime(2026, 2, 1, 23, 55, tzinfo=UTC)


def at(form, start=LATE):
    return lambda seconds: (start + timedelta(seconds=seconds)).strftime(form)


def saved(tmp_path, lines):
    (tmp_path / "finger.csv").write_text("\n".join(lines), "utf-8")
    return tmp_path / "finger.csv"


def rows(time=str, heat="{:.3f}".format, mark=","):
    return [f"{time(s)}{mark}{heat(c)}" for s, c in zip(SECONDS, CELSIUS, strict=True)]


def fahrenheit(celsius):
    return f"{celsius * 1.8 + 32:.3f}"


def commas(value):
    return f"{value:.3f}".replace(".", ",")


FORMS = {
    "seconds": ["time,temperature", *rows()],
    "no header": rows(),
    "minutes": ["Time (min),Temp", *rows(lambda s: s / 60)],
    "milliseconds": ["time_ms,temp", *rows(lambda s: int(s * 1000))],
    "epoch": ["timestamp,temp", *rows(lambda s: s + 1.8e9)],
    "mm:ss past the hour": ["time,temp", *rows(at("%M:%S"))],
    "clock past midnight": ["time,temp", *rows(at("%H:%M:%S.%f"))],
    "12-hour clock": ["time,temp", *rows(at("%I:%M:%S %p", LATE + timedelta(hours=1)))],
    "Fahrenheit": ["time,Finger (°F)", *rows(heat=fahrenheit)],
    "decimal commas": ["Zeit;Temperatur", *rows(commas, commas, ";")],
    "other columns": ["room temp,time,finger temp", *(f"21,{row}" for row in rows())],
    "timestamps": ["time,temp", *rows(at("%Y-%m-%dT%H:%M:%SZ"))],
    "day first": ["time,temp", *rows(at("%d/%m/%Y %H:%M:%S", LATE + timedelta(days=1)))],
    "month first": ["time,temp", *rows(at("%m/%d/%Y %H:%M:%S"))],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_writing_a_recording_gives_the_same_samples(tmp_path, form):
    recording = read_recording(saved(tmp_path, FORMS[form]), PROTOCOL)

    assert recording.seconds == pytest.approx(SECONDS)
    assert recording.celsius == pytest.approx(CELSIUS)


@pytest.mark.parametrize("form", FORMS)
def test_a_stream_reads_as_a_file_does(form):
    headed = form != "no header"
    lines = FORMS[form][:headed] + FORMS[form][headed + 99 : headed + 102]

    seconds, celsius = zip(*stream_samples(lines, PROTOCOL), strict=True)

    assert seconds == pytest.approx([0, 3, 6])
    assert celsius == pytest.approx(CELSIUS[99:102])


def test_a_file_may_put_the_newest_first_and_miss_temperatures(tmp_path):
    lines = ["time,temp", *rows()[:0:-1], "0,"]

    assert read_recording(saved(tmp_path, lines), PROTOCOL).seconds.tolist() == [*SECONDS[1:]]


def test_a_workbook_may_hold_times_of_day(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "finger.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["time", "temp"])
        sheet.write_column(1, 0, 0.5 + SECONDS / 86400, book.add_format({"num_format": "h:mm:ss"}))
        sheet.write_column(1, 1, CELSIUS)

    assert read_recording(tmp_path / "finger.xlsx", PROTOCOL).seconds == pytest.approx(SECONDS)


def test_the_protocol_may_declare_a_unit_but_not_contradict_the_header(tmp_path):
    protocol = PROTOCOL.model_copy(update={"sensor": Sensor(temperature_unit="fahrenheit")})

    path = saved(tmp_path, rows(heat=fahrenheit))
    assert read_recording(path, protocol).celsius == pytest.approx(CELSIUS)
    with pytest.raises(InputError, match="in celsius, but the protocol says fahrenheit"):
        read_recording(saved(tmp_path, ["time,temp_c", *rows()]), protocol)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["time,temp", *rows()[:200]], "too short: it lasts 10:00"),
        (["time,temp", *rows(lambda s: s / 60)], "too short.*name their unit"),
        (["time,temp", *rows(lambda s: s * 4)], "too long"),
        (["time,temp", *rows()[:100], *rows()[110:]], "no signal from 5:00 to 5:30"),
        (["time,temp", *(r for n, r in enumerate(rows()) if n % 5 != 2)], "20.0% of the signal"),
        (["time,temp", *rows(heat=fahrenheit)], "implausible.*Fahrenheit"),
        (["time,temp", *rows()[:-1], "897,-127"], "reads -127 °C at 14:57"),
        (["time,temp", *rows()[:-1], "897,22"], "jumps from 32.98 to 22"),
        (["time,temp", *rows(heat=lambda _: 30)], "stuck"),
        (["time,temp", *rows(), *rows()], "line 302: the time is out of order"),
        (["time,temp", *rows(), "900,warm"], "line 302: 'warm' is not a temperature"),
        (["time,temp", *rows(), "soon,31"], "line 302: 'soon' is not a time"),
        (["time,temp", *rows(heat=lambda _: "NA")], "holds no temperatures"),
        (["sample,temp", *rows()], "needs one column of times"),
        (["time,room temp", *rows()], "one of finger temperatures"),
        (["time,humidity", *rows()], "one of finger temperatures"),
        (["time,temp,skin level", *(f"{row},30" for row in rows())], "temperature_column"),
        (["time,temp 1,temp 2", *(f"{row},30" for row in rows())], "temperature_column"),
        (["time,temp", *rows()[::40], "900,33"], "too few samples for a slope"),
    ],
)
def test_an_unfit_recording_is_refused_with_the_reason(tmp_path, lines, reason):
    with pytest.raises(InputError, match=reason):
        measure(read_recording(saved(tmp_path, lines), PROTOCOL), PROTOCOL)


def test_the_shipped_protocol_gives_twelve_angles_and_five_temperatures():
    seconds = np.arange(3600) / 4
    celsius = np.interp(seconds / 60, [0, 3, 4, 5, 6, 15], [30, 30, 31, 31, 30.5, 30.5])
    noiseless = PROTOCOL.model_copy(update={"limits": Limits(longest_still=600)})

    features = measure(Recording("made", seconds, celsius), noiseless).features

    assert list(features.values()) == [45, 0, -26.57, *[0] * 9, 30, 30.5, 30, 31, 1]
    assert list(features)[:3] == ["step2_part1", "step2_part2", "step3_part1"]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    slope=st.floats(0.01, 0.5) | st.floats(-0.5, -0.01),
    interval=st.sampled_from([0.05, 0.25, 0.7, 1, 5, 30, 60]),
    gap=st.floats(10, 800),
)
def test_angles_depend_on_neither_the_rate_nor_a_short_gap(slope, interval, gap):
    seconds = np.arange(0, 901, interval)
    seconds = seconds[(seconds < gap) | (seconds > gap + 8) | (interval > 5)]

    profile = measure(Recording("made", seconds, 30 + slope * seconds / 60), PROTOCOL)

    angles = [fitted.angle for fitted in profile.slopes.values()]
    assert angles == pytest.approx([np.degrees(np.arctan(slope))] * 12, abs=0.006)
    assert len(profile.gaps) == (interval <= 5)


def test_a_protocol_says_which_minutes_give_angles(tmp_path):
    step = '[[steps]]\nname = "Rest"\nminutes = 3\n'
    (tmp_path / "own.toml").write_text(f"{step}baseline = true\n{step}angles = [3, 1]")
    assert load_protocol(tmp_path / "own.toml").angles == {"step2_part1": 3, "step2_part3": 5}

    (tmp_path / "own.toml").write_text(f"{step}angles = [4]\n[limits]\nlargest_gaps = 3")
    with pytest.raises(SettingsError, match=r"(?s)from 1 to 3.*mean 'largest_gap'"):
        load_protocol(tmp_path / "own.toml")


def test_the_plot_shows_steps_gaps_and_angles_and_keeps_a_name_as_text():
    kept = (SECONDS < 300) | (SECONDS > 309)
    recording = Recording("<b>$x$\x01.csv", SECONDS[kept], CELSIUS[kept])

    svg = ElementTree.fromstring(recording_svg(measure(recording, PROTOCOL)))

    texts = [text.text for text in svg.findall(".//{*}text")]
    assert {"<b>$x$ .csv", "Baseline", "Maths stress", "Gap"} <= set(texts)
    assert texts.count("+11.3°") == 12


def streamed(lines):
    seconds, celsius = np.array(list(stream_samples(lines, PROTOCOL))).T
    return Recording("stream", seconds, celsius)


@pytest.mark.parametrize("units", ["min,°F", "(min),[F]", "minutes,Fahrenheit", "minutes,deg F"])
def test_a_row_of_units_is_followed(tmp_path, units):
    lines = ["# logger 7", "time,temp", units, *rows(lambda s: s / 60, fahrenheit)]

    for found in (read_recording(saved(tmp_path, lines), PROTOCOL), streamed(lines)):
        assert found.seconds == pytest.approx(SECONDS)
        assert found.celsius == pytest.approx(CELSIUS, abs=0.001)


@pytest.mark.parametrize(
    "head", [("time,temp", "h,°C"), ("time (s),temp", "min,°C"), ("t,temp", "s,K")]
)
def test_a_row_of_unknown_or_contrary_units_is_refused(tmp_path, head):
    with pytest.raises(InputError, match="the unit under"):
        read_recording(saved(tmp_path, [*head, *rows()]), PROTOCOL)
    with pytest.raises(InputError, match="the unit under"):
        streamed([*head, *rows()])


def simulated(seed=1):
    recording = simulate_person("normal", seed).recording
    return recording.seconds, recording.celsius.copy()


def test_a_sensor_that_falls_off_and_cools_to_the_room_gives_no_case():
    seconds, celsius = simulated()
    celsius = 22 + (celsius - 22) * np.exp(-(seconds - 600).clip(0) / 30)

    with pytest.raises(InputError, match=r"swings by .* to 10:30. The sensor may have come off"):
        measure(Recording("loose", seconds, celsius), PROTOCOL)


def test_a_sensor_that_sticks_for_two_minutes_gives_no_case():
    seconds, celsius = simulated()
    celsius[seconds >= 780] = celsius[seconds >= 780][0]

    with pytest.raises(InputError, match=r"stays at exactly .* to 15:00. The sensor may be stuck"):
        measure(Recording("stuck", seconds, celsius), PROTOCOL)


def test_a_sensor_that_reads_only_tenths_is_not_taken_for_stuck():
    for seed in range(20):
        seconds, celsius = simulated(seed)
        coarse = Recording("coarse", seconds[::4], celsius[::4].round(1))

        assert len(measure(coarse, PROTOCOL).slopes) == 12


@pytest.mark.parametrize("step", [0.01, 0.0625, 0.1, 0.5])
def test_a_finger_that_warms_and_then_rests_is_no_stuck_sensor(step):
    seconds = np.arange(900.0)
    celsius = np.round((35 - 2 * np.exp(-seconds / 150)) / step) * step

    assert measure(Recording("calm", seconds, celsius), PROTOCOL).features["temperature_range"] > 1


@pytest.mark.parametrize("other", ["skin conductance", "Finger pulse", "Temp (room)"])
def test_another_signal_is_not_taken_for_the_temperature(tmp_path, other):
    lines = [f"{other},time,temperature", *(f"2{n % 9},{row}" for n, row in enumerate(rows()))]

    assert read_recording(saved(tmp_path, lines), PROTOCOL).celsius == pytest.approx(CELSIUS)


def test_a_stream_passes_over_rows_of_empty_cells():
    assert list(stream_samples(["0,30", ",", "1,31"], PROTOCOL)) == [(0, 30), (1, 31)]
