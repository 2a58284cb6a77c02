"""Scans that a request started. Each runs in a child process, so that it holds up no one."""

import json
import logging
import secrets
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Literal

from pydantic import TypeAdapter

from maintainer.config import Objective
from maintainer.errors import MaintainerError, NotFoundError, RefusedError
from maintainer.policy.catalogue import find_policy, load_catalogue
from maintainer.workflow.browsing import workspace_settings
from maintainer.workflow.context import Context
from maintainer.workflow.results import Scanned
from maintainer.workflow.scanning import record_failure
from maintainer.workflow.settings import definition_on_disk

AT_ONCE = 2
REMEMBERED = 1000
_log = logging.getLogger(__name__)


@dataclass
class Scan:
    """A scan that was asked for. Once it is finished, `result` tells how it went."""

    id: str
    base: str
    policy: str | None
    objective: str | None
    if_due: bool
    state: Literal["waiting", "running", "finished"] = "waiting"
    result: Scanned | None = None


class Scans:
    """The scans under way, one a base at most, and the latest that have finished."""

    def __init__(self) -> None:
        self._known: dict[str, Scan] = {}
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._workers = ThreadPoolExecutor(AT_ONCE, "scan")
        self._lock = threading.Lock()
        self._is_stopped = False

    def start(
        self, context: Context, base: str, policy: str | None, objective: str | None, if_due: bool
    ) -> Scan:
        """Queue a scan. Asking again for one that is under way returns that one."""
        context.base(base)
        if policy is not None:
            find_policy(load_catalogue(context.layout.policies), policy)
        if objective is not None:
            objective = str(Objective.parse(objective))
        own = definition_on_disk(context.layout, base).schedule
        minutes = workspace_settings(context).schedule.overridden_by(own).time_limit_minutes
        with self._lock:
            if other := self.under_way().get(base):
                if (other.policy, other.objective, other.if_due) != (policy, objective, if_due):
                    raise RefusedError(f"Another scan of {base} is under way. Wait for its end.")
                return other
            scan = Scan(secrets.token_hex(8), base, policy, objective, if_due)
            finished = [key for key, one in self._known.items() if one.result]
            for key in finished[:-REMEMBERED]:
                del self._known[key]
            self._known[scan.id] = scan
            self._workers.submit(self._run, context, scan, minutes)
        return scan

    def find(self, scan_id: str) -> Scan:
        """Return a scan that this process still remembers."""
        if scan := self._known.get(scan_id):
            return scan
        raise NotFoundError(
            "This scan is unknown, or from before a restart. The base's status tells of its last."
        )

    def under_way(self) -> dict[str, Scan]:
        """Return the unfinished scans, by base."""
        return {scan.base: scan for scan in self._known.copy().values() if scan.state != "finished"}

    def stop(self) -> None:
        """End every scan. One that is cut short changes nothing, and is recorded as failed."""
        with self._lock:
            self._is_stopped = True
            for child in self._children.values():
                child.kill()
        self._workers.shutdown(cancel_futures=True)

    def _run(self, context: Context, scan: Scan, minutes: float) -> None:
        started, scan.state = context.clock(), "running"
        try:
            scan.result = self._in_child(context, scan, minutes)
        except (OSError, ValueError) as error:
            try:
                scan.result = record_failure(context, context.base(scan.base), started, error)
            except MaintainerError as fault:
                scan.result = Scanned(scan.base, "failed", None, None, 0, 0, None, note=str(fault))
        finally:
            scan.state = "finished"
        _log.info("The scan of %s ended: %s.", scan.base, scan.result.status)

    def _in_child(self, context: Context, scan: Scan, minutes: float) -> Scanned:
        order = {"folder": str(context.layout.root), "actor": asdict(context.actor), **asdict(scan)}
        with self._lock:
            if self._is_stopped:
                raise InterruptedError("The service was stopped.")
            child = self._children[scan.id] = subprocess.Popen(
                [sys.executable, "-P", "-m", "maintainer.web.scan_child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a traceback or a warning may quote a case
            )
        try:
            printed, _ = child.communicate(json.dumps(order).encode(), minutes * 60)
        except subprocess.TimeoutExpired:
            child.kill()
            child.communicate()
            raise TimeoutError(f"It went past its limit of {minutes:g} minutes.") from None
        finally:
            with self._lock:
                del self._children[scan.id]
        if child.returncode:
            raise ChildProcessError(f"Its process ended with status {child.returncode}.")
        return TypeAdapter(Scanned).validate_json(printed)
