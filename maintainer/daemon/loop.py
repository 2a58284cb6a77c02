"""The daemon's two ways to run: until it is stopped, or for one round."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from maintainer.daemon.duties import Duties
from maintainer.daemon.stopping import Stop
from maintainer.errors import MaintainerError
from maintainer.schedule.timetable import Timetable, backups_of, in_words, scans_of
lazy from maintainer.web import start

LOOK_SECONDS = 2  # for changed settings, new cases and missed runs
CHORE_SECONDS = 10  # for targets that are behind, and news from other processes
_log = logging.getLogger(__name__)


def run_once(folder: Path, stop: Stop) -> bool:
    """Do whatever is due, and tell whether all of it went well."""
    duties = Duties(folder, stop)
    duties.back_up()
    for name in duties.setup.schedules:
        duties.scan(name)
    duties.publish()
    duties.notify()
    return not (duties.has_failed or duties.setup.faults)


def run_until_stopped(folder: Path, stop: Stop, *, web: bool, port: int | None = None) -> None:
    """Keep to the schedule, and serve the review app."""
    duties = Duties(folder, stop)
    with ExitStack() as running:
        server = None
        if web:
            server = start(folder, port)
            running.callback(server.stop)
            _log.info("The review app is at %s", server.url)
        jobs = _Jobs(duties)
        running.callback(jobs.scheduler.shutdown)
        running.callback(setattr, stop, "asked", True)
        _log.info("Started on %s.", duties.setup.workspace.folder)
        while not stop.asked:
            if server and not server.is_running:
                raise MaintainerError("The review app has stopped. The log says why.")
            duties.guarded("Looking for work", jobs.look)
            _pause(stop)
    _log.info("Stopped.")


def _pause(stop: Stop) -> None:
    end = time.monotonic() + LOOK_SECONDS
    while not stop.asked and time.monotonic() < end:
        time.sleep(0.1)


class CronTrigger(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own misreads weekdays, and fires twice on the night that repeats an hour."""

    def __init__(self, timetable: Timetable) -> None:
        self.timetable = timetable

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        """Skip the times that passed while the machine slept: one run makes up for all."""
        return self.timetable.next_after(max(previous or now, now))


class _Jobs:
    """The scheduler's jobs. Only the main thread changes them, for `shutdown` locks them."""

    def __init__(self, duties: Duties) -> None:
        self.duties = duties
        self.timetables: dict[str, Timetable] = {}
        self.announced: dict[str, str] = {}
        logging.getLogger("apscheduler").setLevel(logging.ERROR)  # a busy job's turn is no news
        self.scheduler = BackgroundScheduler(
            # One scan takes all the cores, so they queue.
            executors={"scan": ThreadPoolExecutor(1), "default": ThreadPoolExecutor(4)},
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1},
            timezone=UTC,
        )
        for chore in (duties.publish, duties.notify):
            self.scheduler.add_job(
                chore, "interval", seconds=CHORE_SECONDS, next_run_time=datetime.now(UTC)
            )
        self.scheduler.start()

    def look(self) -> None:
        """Follow the settings, and start what is due without the clock's having said so."""
        duties = self.duties
        duties.reload()
        for name, schedule in duties.setup.schedules.items():
            if self.announced.get(name) != (words := in_words(schedule)):
                _log.info("%s: Scans: %s.", name, words)
                self.announced[name] = words
            is_due = bool(duties.reason_to_scan(name))
            self._keep(f"scan {name}", partial(duties.scan, name), scans_of(schedule), is_due)
        backups = backups_of(duties.setup.settings.schedule)
        self._keep("backup", duties.back_up, backups, duties.backup_is_due())

    def _keep(self, job: str, work: Callable[[], None], times: Timetable, is_due: bool) -> None:
        queue = "default" if job == "backup" else "scan"
        add = partial(self.scheduler.add_job, work, executor=queue, replace_existing=True)
        if self.timetables.get(job) != times:
            add(CronTrigger(times), id=job)
            self.timetables[job] = times
        if is_due:
            add(id=f"{job}, at once")
