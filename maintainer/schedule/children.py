"""Running one task in a child process, so that a hang or a crash ends only that task."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal, cast

from pydantic import TypeAdapter
from pydantic_core import to_json

from maintainer.workflow import Actor
from maintainer.workflow.context import Context
from maintainer.workflow.failures import CutShortError
from maintainer.workflow.results import Scanned
from maintainer.workflow.scans.due import Request
from maintainer.workflow.scans.scanning import record_failure

GRACE_SECONDS = 3  # for a child to delete its drafts
_POLL_SECONDS = 0.05
Action = Literal["scan", "publish", "backup"]


class StoppedError(Exception):
    """The service is stopping. The task is neither done nor failed, and so stays due."""


@dataclass(frozen=True)
class Task:
    """What a child is to do. `settings` holds the values of the `maintainer.toml` in force."""

    action: Action
    subject: str  # a base, or the backup's folder
    folder: Path
    actor: Actor
    settings: dict[str, Any] = field(repr=False)
    request: Request = field(default_factory=Request)  # a scan's


@dataclass(frozen=True)
class TaskResult:
    """How a task ended. `summary` may be logged; `scanned` may quote a case."""

    failed: bool
    summary: str
    scanned: Scanned | None = field(default=None, repr=False)


def in_child(
    context: Context, task: Task, minutes: float, is_stopping: Callable[[], bool]
) -> TaskResult:
    """Carry out a task within a time limit. A scan that is cut short goes on record as failed."""
    started = context.clock()
    try:
        return TypeAdapter(TaskResult).validate_json(_answer_to(task, minutes, is_stopping))
    except CutShortError as error:
        summary = f"{task.subject}: The {task.action} failed. {error}"
        if task.action != "scan":
            return TaskResult(True, summary)
        base = context.base(task.subject)
        return TaskResult(True, summary, record_failure(context, base, started, error))


def _answer_to(task: Task, minutes: float, is_stopping: Callable[[], bool]) -> bytes:
    with _started() as child, ThreadPoolExecutor(1) as reader:
        answer = reader.submit(cast(IO[bytes], child.stdout).read)  # it may outgrow the pipe
        try:
            with suppress(BrokenPipeError):  # left open, so that the child ends with this process
                cast(IO[bytes], child.stdin).write(to_json(task) + b"\n")
            _wait_for(child, minutes, is_stopping)
        finally:
            _end(child)
    if answer.result().endswith(b"\n"):
        return answer.result()
    if is_stopping():
        raise StoppedError
    raise CutShortError(_death(child.returncode))


def _started() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "maintainer.schedule.tasks"],
            stdin=subprocess.PIPE,  # not an argument, which other users could read
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a warning or traceback may quote a case
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for the service alone
        )
    except OSError as error:
        raise CutShortError(f"Its process did not start: {error.strerror}.") from None


def _wait_for(
    child: subprocess.Popen[bytes], minutes: float, is_stopping: Callable[[], bool]
) -> None:
    deadline = time.monotonic() + 60 * minutes
    while child.poll() is None:
        if is_stopping():
            raise StoppedError
        if time.monotonic() > deadline:
            raise CutShortError(f"It was stopped at time_limit_minutes = {minutes:g}.")
        time.sleep(_POLL_SECONDS)


def _end(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)  # with any workers that it started


def _death(code: int) -> str:
    if code >= 0:
        return f"Its process ended with exit {code}."
    hint = " The machine may have run out of memory." if code == -9 else ""
    return f"Its process was killed by signal {-code}.{hint}"
