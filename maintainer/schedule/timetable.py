"""When a cron expression fires, in a time zone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from cronsim import CronSim
from tzlocal import get_localzone

from maintainer.config.schedule import OFF, Schedule
from maintainer.errors import SettingsError
from maintainer.wording import count

CLOCK_SKEW = timedelta(hours=1)  # work dated further ahead was stamped by a wrong clock


@dataclass(frozen=True)
class Timetable:
    """A fixed time fires once on the night that repeats it, and after the gap that skips it."""

    expression: str
    zone: tzinfo

    def next_after(self, moment: datetime) -> datetime | None:
        """Return the first time after `moment`, in UTC, or None if there is none."""
        if self.expression == OFF:
            return None
        # Started inside the repeated hour, cronsim first yields times that have passed.
        times = (time.astimezone(UTC) for time in self._from(moment))
        return next((time for time in times if time > moment), None)

    def is_due(self, last: datetime | None, now: datetime) -> bool:
        """Tell whether work that last began at `last`, or never, has had a turn since."""
        if last is None or last > now + CLOCK_SKEW:
            return self.expression != OFF
        turn = self.next_after(last)
        return turn is not None and turn <= now

    def __str__(self) -> str:
        if self.expression == OFF:
            return "Not by the clock"
        return f"{self._from(datetime.now(UTC)).explain()} ({self.zone})"

    def _from(self, moment: datetime) -> CronSim:
        return CronSim(self.expression, moment.astimezone(self.zone))


def scans_of(schedule: Schedule) -> Timetable:
    """Return when a schedule scans."""
    return Timetable(schedule.scan, zone_of(schedule))


def backups_of(schedule: Schedule) -> Timetable:
    """Return when a schedule backs up: never, until it names a folder."""
    return Timetable(schedule.backup if schedule.backup_folder else OFF, zone_of(schedule))


def zone_of(schedule: Schedule) -> tzinfo:
    """Return the schedule's time zone, or the machine's."""
    try:
        return ZoneInfo(schedule.timezone) if schedule.timezone else get_localzone()
    except LookupError, ValueError:
        raise SettingsError(
            "The machine's time zone has no IANA name. Set timezone under [schedule]."
        ) from None


def in_words(schedule: Schedule) -> str:
    """Say when a schedule scans, as in "At 02:00 every day (Europe/Berlin)"."""
    enough = schedule.after_retaining
    retained = count(enough, "new case")
    if schedule.scan == OFF:
        return f"After {retained}" if enough else "Only when asked"
    return f"{scans_of(schedule)}, and after {retained}" if enough else str(scans_of(schedule))
