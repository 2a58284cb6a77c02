"""Scans that a request started. Each runs in a child process, so that it holds up no one."""

import logging
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

from maintainer.config import Objective
from maintainer.config.schedule import Schedule
from maintainer.errors import NotFoundError, RefusedError
from maintainer.policy.catalogue import find_policy, load_catalogue
from maintainer.schedule.children import StoppedError, Task, in_child
from maintainer.workflow.bases.settings import definition_on_disk
from maintainer.workflow.context import Context
from maintainer.workflow.failures import safely_worded
from maintainer.workflow.results import Scanned
from maintainer.workflow.scans.due import Request

AT_ONCE = 2
REMEMBERED = 1000
_log = logging.getLogger(__name__)


@dataclass
class QueuedScan:
    """A scan that was asked for. Once it is finished, `result` tells how it went."""

    id: str
    base: str
    policy: str | None
    objective: str | None
    if_due: bool
    state: Literal["waiting", "running", "finished"] = "waiting"
    result: Scanned | None = None


class ScanQueue:
    """The scans under way, one a base at most, and the latest that have finished."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings  # as the app started with, so that a child opens the same store
        self._known: dict[str, QueuedScan] = {}
        self._workers = ThreadPoolExecutor(AT_ONCE, "scan")
        self._lock = threading.Lock()
        self._is_stopped = False

    def start(
        self, context: Context, base: str, policy: str | None, objective: str | None, if_due: bool
    ) -> QueuedScan:
        """Queue a scan. Asking again for one that is under way returns that one."""
        context.base(base)
        if policy is not None:
            find_policy(load_catalogue(context.layout.policies), policy)
        if objective is not None:
            objective = str(Objective.parse(objective))
        own = definition_on_disk(context.layout, base).schedule
        schedule = context.layout.read_settings().schedule.overridden_by(own)
        with self._lock:
            if other := self.under_way().get(base):
                if (other.policy, other.objective, other.if_due) != (policy, objective, if_due):
                    raise RefusedError(f"Another scan of {base} is under way. Wait for its end.")
                return other
            scan = QueuedScan(secrets.token_hex(8), base, policy, objective, if_due)
            finished = [key for key, one in self._known.items() if one.result]
            for key in finished[:-REMEMBERED]:
                del self._known[key]
            self._known[scan.id] = scan
            self._workers.submit(self._run, context, scan, schedule)
        return scan

    def find(self, scan_id: str) -> QueuedScan:
        """Return a scan that this process still remembers."""
        if scan := self._known.get(scan_id):
            return scan
        raise NotFoundError(
            "This scan is unknown, or from before a restart. The base's status tells of its last."
        )

    def under_way(self) -> dict[str, QueuedScan]:
        """Return the unfinished scans, by base."""
        return {scan.base: scan for scan in self._known.copy().values() if scan.state != "finished"}

    def stop(self) -> None:
        """End every scan. One that is stopped has neither run nor failed."""
        self._is_stopped = True
        self._workers.shutdown(cancel_futures=True)

    def _run(self, context: Context, scan: QueuedScan, schedule: Schedule) -> None:
        request = Request(scan.policy, scan.objective, scan.if_due, schedule.cluster)
        task = Task("scan", scan.base, context.layout.root, context.actor, self._settings, request)
        scan.state = "running"
        try:
            result = in_child(context, task, schedule.time_limit_minutes, lambda: self._is_stopped)
            scan.result = result.scanned
            _log.log(logging.ERROR if result.failed else logging.INFO, "%s", result.summary)
        except StoppedError:
            _log.info("%s: Scanning was stopped.", scan.base)
        except Exception as error:  # as when the store cannot take the failure
            note = safely_worded(error)
            _log.error("%s: The scan failed. %s", scan.base, note)
            scan.result = Scanned(scan.base, "failed", None, None, 0, 0, None, note=note)
        finally:
            scan.state = "finished"
