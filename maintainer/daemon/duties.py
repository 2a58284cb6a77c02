"""What the service does. The daemon, the timer and the crontab line all come through here."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from maintainer.config.schedule import Schedule
from maintainer.daemon.backoff import Backoff
from maintainer.daemon.destinations import Destination
from maintainer.daemon.setup import Setup
from maintainer.daemon.stopping import Stop
from maintainer.daemon.turns import turn
from maintainer.schedule.children import Action, StoppedError, Task, TaskResult, in_child
from maintainer.schedule.due import LastScan
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.publishing import is_behind
from maintainer.workflow.failures import safely_worded
from maintainer.workflow.record import notifications
from maintainer.workflow.record.notifications import Notification
from maintainer.workflow.scans.due import Request

_log = logging.getLogger(__name__)


class Duties:
    """The service's work. Each duty takes a lock, checks that it is due, and never raises."""

    def __init__(self, folder: Path, stop: Stop) -> None:
        self.stop = stop
        self.setup = Setup.read(folder.absolute())
        self.setup.log_changes(None)
        self.has_failed = False
        self._backoff = Backoff()

    @property
    def context(self) -> Context:
        return self.setup.workspace.context

    def reload(self) -> None:
        """Take up changed settings. These may mend what failed, so it is tried again."""
        earlier = self.setup
        self.setup = Setup.read(earlier.workspace.folder, earlier)
        self.setup.log_changes(earlier)
        if self.setup.workspace is not earlier.workspace:
            self._backoff.forget()

    def reason_to_scan(self, name: str) -> str | None:
        """Say why a base is due, if it is."""
        base = self.context.base(name)
        with self.context.store.reading() as session:
            last = LastScan.of(session, base)
        return last.reason_to_scan(self.setup.schedules[name], datetime.now(UTC))

    def backup_is_due(self) -> bool:
        """Tell whether the newest backup is older than the schedule allows."""
        return self.setup.backups.is_due(datetime.now(UTC))

    def scan(self, name: str) -> None:
        """Run `scan --if-due` on a base, and then notify."""
        self._in_turn(f"scan-{name}", f"{name}: Scanning", partial(self._scan, name))

    def back_up(self) -> None:
        """Make a backup, and only then delete the oldest."""
        self._in_turn("backup", "Backing up", self._back_up)

    def publish(self) -> None:
        """Publish each base whose target is behind."""
        self._in_turn("publish", "Publishing", self._publish)

    def notify(self) -> None:
        """Send each destination the notifications that it has not had."""
        self._in_turn("notify", "Notifying", self._notify)

    def guarded(self, doing: str, work: Callable[[], None]) -> None:
        """Do some work, and log any failure. Work that failed is not tried again for a while."""
        if self.stop.asked or not self._backoff.allows(doing):
            return
        try:
            work()
        except StoppedError:
            _log.info("%s was stopped, and stays due.", doing)
        except Exception as error:
            self._report(doing, f"{doing} failed. {safely_worded(error)}", failed=True)
        else:
            self._backoff.note(doing, failed=False)

    def _in_turn(self, name: str, doing: str, work: Callable[[], None]) -> None:
        def unless_taken() -> None:
            with turn(self.context, name) as is_ours:
                if is_ours:
                    work()

        self.guarded(doing, unless_taken)

    def _scan(self, name: str) -> None:
        if (reason := self.reason_to_scan(name)) is None:
            return
        _log.info("%s: Scanning, because %s.", name, reason)
        self._run("scan", name, self.setup.schedules[name], work=f"scan/{name}")
        self.notify()

    def _back_up(self) -> None:
        if not (self._backoff.allows("backup") and self.backup_is_due()):
            return
        backups = self.setup.backups
        place = backups.place_at(datetime.now(UTC))
        failed = self._run("backup", str(place), backups.schedule, work="backup").failed
        notifications.note_failing(self.context, "backup", failed=failed)
        if not failed:
            backups.prune(datetime.now(UTC))

    def _publish(self) -> None:
        for name, schedule in self.setup.schedules.items():
            work = f"publish/{name}"
            if not is_behind(self.context, name):
                notifications.note_failing(self.context, work, failed=False)
            elif self._backoff.allows(work):
                failed = self._run("publish", name, schedule, work=work).failed
                notifications.note_failing(self.context, work, failed=failed)

    def _notify(self) -> None:
        # The log too, so that tokens are not forgotten where no destination is set.
        about_tokens = notifications.about_tokens(self.context)
        for one in notifications.unsent(self.context, "log", about_tokens):
            _log.warning("%s. %s", one.title, one.body)
            notifications.mark_sent(self.context, "log", one)
        if self.setup.destinations:
            standing = notifications.standing(self.context, list(self.setup.faults))
            for destination in self.setup.destinations:
                self._send(destination, standing)

    def _send(self, destination: Destination, standing: list[Notification]) -> None:
        for notification in notifications.unsent(self.context, destination.key, standing):
            if self.stop.asked or not self._backoff.allows(destination.key):
                return
            if sent := destination.send(notification):
                notifications.mark_sent(self.context, destination.key, notification)
            how = "Sent" if sent else "Could not send"
            summary = f'{how} "{notification.title}" to {destination.name}.'
            self._report(destination.key, summary, failed=not sent)

    def _run(self, action: Action, subject: str, schedule: Schedule, *, work: str) -> TaskResult:
        workspace, request = self.setup.workspace, Request(if_due=True, cluster=schedule.cluster)
        context = workspace.context
        task = Task(action, subject, workspace.folder, context.actor, workspace.values, request)
        result = in_child(context, task, schedule.time_limit_minutes, lambda: self.stop.asked)
        self._report(work, result.summary, failed=result.failed)
        return result

    def _report(self, work: str, summary: str, *, failed: bool) -> None:
        """Log how some work went. `work` names it for the backoff."""
        _log.log(logging.ERROR if failed else logging.INFO, "%s", summary)
        self._backoff.note(work, failed=failed)
        if failed:
            self.has_failed = True
