"""Running one task in a child process, so that a hang or a crash ends only that task."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import IO, Any, Literal, cast

from maintainer.daemon.stopping import Stop
from maintainer.errors import MaintainerError

GRACE_SECONDS = 3  # for a child to delete its drafts
_POLL_SECONDS = 0.1


class TimeLimitError(MaintainerError):
    """A task ran past its time limit."""


class CrashError(MaintainerError):
    """A task's process ended without an answer."""


class StoppedError(Exception):
    """The daemon is stopping. The task is neither done nor failed, and so stays due."""


@dataclass(frozen=True)
class Task:
    """What a child is to do. `settings` holds the values of the `maintainer.toml` in force."""

    action: Literal["scan", "publish", "backup"]
    subject: str  # a base, or the backup's folder
    folder: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """How a task ended, in words that are fit for a log."""

    failed: bool
    words: str


def in_child(task: Task, minutes: float, stop: Stop) -> Outcome:
    """Carry out a task within a time limit. The child ends when this process does, too."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "maintainer.daemon.tasks"],
        stdin=subprocess.PIPE,  # not an argument, which other users could read
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a warning or traceback may quote a case
        bufsize=0,
        start_new_session=True,  # Ctrl-C is for the daemon alone
    ) as child:
        try:
            with suppress(BrokenPipeError):
                cast(IO[bytes], child.stdin).write(json.dumps(asdict(task)).encode() + b"\n")
            _wait_for(child, minutes, stop)
        finally:
            _end(child)
        if answer := cast(IO[bytes], child.stdout).read():
            return Outcome(**json.loads(answer))
    if stop.asked:
        raise StoppedError
    raise CrashError(_death(child.returncode))


def _wait_for(child: subprocess.Popen[bytes], minutes: float, stop: Stop) -> None:
    deadline = time.monotonic() + 60 * minutes
    while child.poll() is None:
        if stop.asked:
            raise StoppedError
        if time.monotonic() > deadline:
            raise TimeLimitError(f"It was stopped at time_limit_minutes = {minutes:g}.")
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
