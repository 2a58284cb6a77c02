"""The child process: a task comes on standard input, and its result goes out."""

import os
import signal
import sys
import threading
import time
from contextlib import redirect_stdout
from dataclasses import asdict

from pydantic import TypeAdapter
from pydantic_core import to_json

from maintainer.schedule.children import GRACE_SECONDS, Task, TaskResult
from maintainer.schedule.pinning import PinnedWorkspace
from maintainer.wording import count
from maintainer.workflow import Workspace
from maintainer.workflow.failures import safely_worded


def _scan(workspace: Workspace, task: Task) -> TaskResult:
    name = task.subject
    [scanned] = workspace.scan(name, **asdict(task.request))
    if scanned.status == "failed":  # its note may quote a cell, and the record's does not
        return TaskResult(True, f"{name}: {workspace.status(name)[0].failure}", scanned)
    summary = f"{name}: Scanned: {scanned.status}"
    if scanned.plan:
        summary += f", plan {scanned.plan}, {scanned.before:,} cases to {scanned.after:,}"
    if scanned.warnings:  # they may quote a cell
        summary += f", with {count(len(scanned.warnings), 'warning')}"
    return TaskResult(False, f"{summary}. Report: {scanned.report}", scanned)


def _publish(workspace: Workspace, task: Task) -> TaskResult:
    for published in workspace.publish(task.subject):
        if published.error:
            return TaskResult(True, f"{task.subject}: Not published. {published.error}")
    return TaskResult(False, f"{task.subject}: The target is up to date.")


def _back_up(workspace: Workspace, task: Task) -> TaskResult:
    try:
        made = workspace.backup(task.subject)
    except Exception as error:
        return TaskResult(True, f"The backup failed. {safely_worded(error)}")
    return TaskResult(False, f"Backed up to {made.folder}. The trail's head is {made.head}.")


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
        result = action(PinnedWorkspace(task.folder, task.settings, task.actor), task)
    sys.stdout.buffer.write(to_json(result) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main()
