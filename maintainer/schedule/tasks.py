"""The child process: a task comes on standard input, and its outcome goes out."""

import os
import signal
import sys
import threading
import time
from contextlib import redirect_stdout
from dataclasses import asdict

from pydantic import TypeAdapter
from pydantic_core import to_json

from maintainer.schedule.children import GRACE_SECONDS, Outcome, Task
from maintainer.schedule.pinning import Pinned
from maintainer.workflow import Workspace
from maintainer.workflow.failures import safely_worded


def _scan(workspace: Workspace, task: Task) -> Outcome:
    name = task.subject
    [scanned] = workspace.scan(name, **asdict(task.request))
    if scanned.status == "failed":  # its note may quote a cell, and the record's does not
        return Outcome(True, f"{name}: {workspace.status(name)[0].failure}", scanned)
    words = f"{name}: Scanned: {scanned.status}"
    if scanned.plan:
        words += f", plan {scanned.plan}, {scanned.before:,} cases to {scanned.after:,}"
    return Outcome(False, f"{words}. Report: {scanned.report}", scanned)


def _publish(workspace: Workspace, task: Task) -> Outcome:
    for published in workspace.publish(task.subject):
        if published.error:
            return Outcome(True, f"{task.subject}: Not published. {published.error}")
    return Outcome(False, f"{task.subject}: The target is up to date.")


def _back_up(workspace: Workspace, task: Task) -> Outcome:
    try:
        made = workspace.backup(task.subject)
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
    task = TypeAdapter(Task).validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    action = {"scan": _scan, "publish": _publish, "backup": _back_up}[task.action]
    with redirect_stdout(sys.stderr):
        outcome = action(Pinned(task.folder, task.settings, task.actor), task)
    sys.stdout.buffer.write(to_json(outcome) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main()
