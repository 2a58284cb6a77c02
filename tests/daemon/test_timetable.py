from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer.config import Definition, checked
from maintainer.config.workspace import WorkspaceSettings
from maintainer.daemon.loop import CronTrigger
from maintainer.errors import SettingsError
from maintainer.schedule.timetable import Timetable, in_words, scans_of

BERLIN = ZoneInfo("Europe/Berlin")


def scheduled(**schedule):
    return checked(WorkspaceSettings, {"schedule": schedule}, "maintainer.toml").schedule


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def firings(expression, start, count):
    """Ask the trigger as APScheduler does, and give Berlin's clock times."""
    trigger, previous, found = CronTrigger(Timetable(expression, BERLIN)), None, []
    for _ in range(count):
        previous = trigger.get_next_fire_time(previous, previous or utc(start))
        found.append(f"{previous.astimezone(BERLIN):%a %d %H:%M %Z}")
    return found


def test_a_time_that_the_spring_night_skips_fires_once_after_the_gap():
    assert firings("30 2 * * *", "2030-03-30 00:00", 3) == [
        "Sat 30 02:30 CET",
        "Sun 31 03:00 CEST",
        "Mon 01 02:30 CEST",
    ]


def test_a_time_that_the_autumn_night_repeats_fires_once():
    assert firings("30 2 * * *", "2030-10-26 00:00", 3) == [
        "Sat 26 02:30 CEST",
        "Sun 27 02:30 CEST",
        "Mon 28 02:30 CET",
    ]


def test_a_start_inside_the_repeated_hour_does_not_fire_again():
    assert firings("30 2 * * *", "2030-10-27 01:10", 1) == ["Mon 28 02:30 CET"]


@pytest.mark.parametrize("evening", ["2030-03-30 20:00", "2030-10-26 20:00"])
def test_a_timer_that_looks_every_quarter_hour_scans_once_on_a_daylight_saving_night(evening):
    times, last, scans = Timetable("30 2 * * *", BERLIN), utc(evening), 0
    for now in (utc(evening) + timedelta(minutes=15 * step, seconds=1) for step in range(64)):
        if times.is_due(last, now):
            last, scans = now, scans + 1
    assert scans == 1


@pytest.mark.parametrize(
    ("expression", "days"),
    [
        ("0 2 * * 1-5", ["Fri 03", "Mon 06"]),
        ("0 2 * * 0", ["Sun 05", "Sun 12"]),
        ("0 2 * * 7", ["Sun 05", "Sun 12"]),
        ("0 2 4 * mon", ["Sat 04", "Mon 06"]),
    ],
)
def test_days_mean_what_they_mean_to_cron(expression, days):
    assert [time[:6] for time in firings(expression, "2030-05-02 12:00", 2)] == days


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["0 2 * * *", "*/20 * * * *", "15 1-3 * * *", "45 * * * *"]),
    st.sampled_from(["2030-03-31", "2030-10-27"]),
    st.integers(-7200, 14400),
)
def test_a_scan_is_due_from_its_next_time_and_no_sooner(expression, night, seconds):
    times, last = Timetable(expression, BERLIN), utc(night) + timedelta(seconds=seconds)
    turn = times.next_after(last)
    assert last < turn <= last + timedelta(hours=25)
    assert times.is_due(last, turn)
    assert not times.is_due(last, turn - timedelta(seconds=1))


def test_a_scan_stamped_by_a_clock_that_ran_years_ahead_does_not_end_the_schedule():
    assert Timetable("0 2 * * *", BERLIN).is_due(utc("2099-01-01"), utc("2030-01-01"))


def test_a_base_overrides_only_what_it_sets():
    workspace = scheduled(timezone="Europe/Berlin", after_retaining=500)
    own = workspace.overridden_by(Definition(label="dx", schedule={"scan": "@Daily"}).schedule)

    assert scans_of(workspace).next_after(utc("2030-01-01 12:00")) == utc("2030-01-02 01:00")
    assert scans_of(own).next_after(utc("2030-01-01 12:00")) == utc("2030-01-01 23:00")
    assert in_words(own) == "At 00:00 every day (Europe/Berlin), and after 500 new cases"


def test_a_schedule_that_is_off_has_no_next_run_and_no_first_one():
    assert scans_of(scheduled(scan="off")).next_after(utc("2030-01-01")) is None
    assert in_words(scheduled(scan="off")) == "Only when asked"
    assert not Timetable("off", BERLIN).is_due(None, utc("2030-01-01"))


@pytest.mark.parametrize(
    ("setting", "given", "message"),
    [
        ("scan", "02:00", "five fields"),
        ("scan", "0 0 2 * * *", "five fields"),
        ("scan", "0 25 * * *", "Bad hour"),
        ("scan", "0 2 30 2 *", "Bad day-of-month"),
        ("backup", "*/0 * * * *", "Bad minute"),
        ("timezone", "Europe/Berln", "Did you mean 'Europe/Berlin'"),
        ("timezone", "Europe", "Unknown time zone"),
        ("timezone", "", "Unknown time zone"),
        ("time_limit_minutes", 0, "greater than 0"),
        ("backups_kept", 0, "greater than or equal to 1"),
    ],
)
def test_a_faulty_schedule_is_an_error_that_names_the_setting(setting, given, message):
    with pytest.raises(SettingsError, match=f"schedule.{setting}: .*{message}"):
        scheduled(**{setting: given})
