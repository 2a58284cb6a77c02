"""What the service does. The daemon, the timer and the crontab line all come through here."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from maintainer.config.schedule import Schedule
from maintainer.daemon.backoff import Backoff
from maintainer.daemon.setup import Setup
from maintainer.daemon.stopping import Stop
from maintainer.daemon.turns import turn
from maintainer.schedule.children import Action, Outcome, StoppedError, Task, in_child
from maintainer.schedule.due import LastScan
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.publishing import is_behind
from maintainer.workflow.failures import safely_worded
from maintainer.workflow.record import notices
from maintainer.workflow.scans.due import Request

_log = logging.getLogger(__name__)


class Duties:
    """Each duty checks, in its turn, that it is still due. None raises."""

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
        """Run `scan --if-due` on a base, and send the news."""
        self._in_turn(f"scan-{name}", f"{name}: Scanning", partial(self._scan, name))

    def back_up(self) -> None:
        """Make a backup, and only then delete the oldest."""
        self._in_turn("backup", "Backing up", self._back_up)

    def publish(self) -> None:
        """Publish each base whose target is behind."""
        self._in_turn("publish", "Publishing", self._publish)

    def tell(self) -> None:
        """Send each destination the notices that it has not had."""
        self._in_turn("notify", "Notifying", self._tell)

    def guarded(self, doing: str, work: Callable[[], None]) -> None:
        """Log a failure and carry on. Work that failed rests for a while."""
        if self.stop.asked or not self._backoff.allows(doing):
            return
        try:
            work()
        except StoppedError:
            _log.info("%s was stopped, and stays due.", doing)
        except Exception as error:
            self._report(doing, Outcome(True, f"{doing} failed. {safely_worded(error)}"))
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
        self._report(f"scan of {name}", self._outcome_of("scan", name, self.setup.schedules[name]))
        self.tell()

    def _back_up(self) -> None:
        if not (self._backoff.allows("backup") and self.backup_is_due()):
            return
        backups = self.setup.backups
        backups.delete_drafts()
        place = backups.place_at(datetime.now(UTC))
        outcome = self._outcome_of("backup", str(place), backups.schedule)
        self._report("backup", outcome)
        notices.note_outcome(self.context, "backup", failed=outcome.failed)
        if not outcome.failed:
            backups.prune(datetime.now(UTC))

    def _publish(self) -> None:
        for name, schedule in self.setup.schedules.items():
            work = f"publish/{name}"
            if not is_behind(self.context, name):
                notices.note_outcome(self.context, work, failed=False)
            elif self._backoff.allows(work):
                outcome = self._outcome_of("publish", name, schedule)
                self._report(work, outcome)
                notices.note_outcome(self.context, work, failed=outcome.failed)

    def _tell(self) -> None:
        setup = self.setup
        if not setup.channels:
            return
        standing = notices.standing(self.context, list(setup.faults))
        for channel in setup.channels:
            for notice in notices.untold(self.context, channel.key, standing):
                if self.stop.asked or not self._backoff.allows(channel.key):
                    break
                if sent := channel.send(notice):
                    notices.mark_told(self.context, channel.key, notice)
                how = "Sent" if sent else "Could not send"
                words = f'{how} "{notice.title}" to {channel.name}.'
                self._report(channel.key, Outcome(not sent, words))

    def _outcome_of(self, action: Action, subject: str, schedule: Schedule) -> Outcome:
        workspace, request = self.setup.workspace, Request(if_due=True, cluster=schedule.cluster)
        context = workspace.context
        task = Task(action, subject, workspace.folder, context.actor, workspace.values, request)
        return in_child(context, task, schedule.time_limit_minutes, lambda: self.stop.asked)

    def _report(self, work: str, outcome: Outcome) -> None:
        _log.log(logging.ERROR if outcome.failed else logging.INFO, "%s", outcome.words)
        self._backoff.note(work, failed=outcome.failed)
        if outcome.failed:
            self.has_failed = True
