"""The child process: a task comes on standard input, and its outcome goes out."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path

from maintainer.daemon.children import GRACE_SECONDS, Outcome, Task
from maintainer.daemon.pinning import Pinned
from maintainer.errors import MaintainerError
from maintainer.workflow import Workspace


def safely_worded(error: Exception) -> str:
    """Word the failure of work that reads no case. An unforeseen error might still quote one."""
    if isinstance(error, MaintainerError | OSError):
        return str(error)
    return f"The cause is a {type(error).__name__}."


def _scan(workspace: Workspace, name: str) -> Outcome:
    [scanned] = workspace.scan(name, if_due=True)
    if scanned.status == "failed":  # its note may quote a cell, and the record's does not
        return Outcome(True, f"{name}: {workspace.status(name)[0].failure}")
    words = f"{name}: Scanned: {scanned.status}"
    if scanned.plan:
        words += f", plan {scanned.plan}, {scanned.before:,} cases to {scanned.after:,}"
    return Outcome(False, f"{words}. Report: {scanned.report}")


def _publish(workspace: Workspace, name: str) -> Outcome:
    for published in workspace.publish(name):
        if published.error:
            return Outcome(True, f"{name}: Not published. {published.error}")
    return Outcome(False, f"{name}: The target is up to date.")


def _back_up(workspace: Workspace, folder: str) -> Outcome:
    try:
        made = workspace.backup(folder)
    except Exception as error:
        return Outcome(True, f"The backup failed. {safely_worded(error)}")
    return Outcome(False, f"Backed up to {made.folder}. The trail's head is {made.head}.")


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the parent's end closes
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinding deletes drafts
    task = Task(**json.loads(sys.stdin.readline()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    action = {"scan": _scan, "publish": _publish, "backup": _back_up}[task.action]
    with redirect_stdout(sys.stderr):
        outcome = action(Pinned(Path(task.folder), task.settings), task.subject)
    print(json.dumps(asdict(outcome)), flush=True)


if __name__ == "__main__":
    _main()
