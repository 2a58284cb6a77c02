"""When scans and backups run, and who hears of them."""

from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, Field, SecretStr, field_validator

from maintainer.config.loading import Settings
from maintainer.errors import unknown

OFF = "off"
_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_HINT = 'Give minute, hour, day, month and weekday, as in "0 2 * * *", or "@daily" or "off".'


def _in_five_fields(given: str) -> str:
    expression = " ".join(given.lower().split())
    expression = _ALIASES.get(expression, expression)
    if expression == OFF:
        return OFF
    # cronsim would read the first of six fields as seconds, where other programs put them last.
    if len(expression.split()) != 5:
        raise ValueError(f"{given!r} is not a cron expression of five fields. {_HINT}")
    try:
        next(CronSim(expression, datetime.now(UTC)))
    except CronSimError as error:
        raise ValueError(f"{given!r} is not a cron expression: {error}. {_HINT}") from None
    except StopIteration:
        raise ValueError(f"{given!r} names a day that never comes.") from None
    return expression


def _known_zone(given: str) -> str:
    try:
        return ZoneInfo(given).key
    except LookupError, ValueError, OSError:
        zones = sorted(available_timezones())
        message = unknown("time zone", given, zones)
        raise ValueError(f'{message} Give an IANA name, such as "Europe/Berlin".') from None


Cron = Annotated[str, AfterValidator(_in_five_fields)]
Zone = Annotated[str, AfterValidator(_known_zone)]
Count = Annotated[int, Field(ge=0, strict=True)]
Minutes = Annotated[float, Field(gt=0, le=7 * 24 * 60, strict=True)]
Scheduler = Annotated[str, Field(min_length=1)]  # a Dask scheduler's address


class BaseSchedule(Settings):
    """A base's own schedule. What is left out is the workspace's."""

    scan: Cron | None = None
    timezone: Zone | None = None
    after_retaining: Count | None = None
    time_limit_minutes: Minutes | None = None
    cluster: Scheduler | None = None


class Schedule(Settings):
    """A workspace's schedule. With no time zone, it follows the machine's."""

    scan: Cron = "0 2 * * *"
    timezone: Zone | None = None
    after_retaining: Count = 0
    time_limit_minutes: Minutes = 240
    cluster: Scheduler | None = None
    backup: Cron = "0 1 * * *"
    backup_folder: str | None = Field(default=None, min_length=1)
    backups_kept: int = Field(default=14, ge=1, strict=True)

    def overridden_by(self, own: BaseSchedule) -> Schedule:
        """Return the schedule that holds for one base."""
        return self.model_copy(update=own.model_dump(exclude_none=True))


class Notify(Settings):
    """Where messages go, as Apprise URLs. These often hold passwords."""

    urls: tuple[SecretStr, ...] = ()

    @field_validator("urls", mode="before")
    @classmethod
    def _is_a_list(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given


TEMPLATE = """
[schedule]
# When `maintainer daemon` works. A base can set the first five in its own [schedule].
scan = "0 2 * * *"  # minute, hour, day, month, weekday; or "off"
# timezone = "Europe/Berlin"  # by default the machine's
# after_retaining = 500  # also scan once this many new cases have come
# time_limit_minutes = 240  # for one base's scan
# cluster = "tls://10.0.0.5:8786"  # a Dask scheduler that does the scans' work
# backup_folder = "/var/backups/maintainer"  # naming one turns backups on
# backup = "0 1 * * *"
# backups_kept = 14

# Who hears that a plan waits or that something failed. Try it with `maintainer notify`.
[notify]
# urls = ["mailtos://user:password@mail.example.org?to=team@example.org"]
"""
