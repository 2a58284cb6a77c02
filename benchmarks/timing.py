"""Timing a call, or a command with its peak memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

COMMAND = Path(sys.executable).with_name("maintainer")


class Run(NamedTuple):
    seconds: float
    result: Any
    gigabytes: float = float("nan")


def timed(call: Callable[[], Any], repeats: int = 1) -> Run:
    """Return the quickest of some calls."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = call()
        runs.append(Run(time.perf_counter() - started, result))
    return min(runs, key=lambda run: run.seconds)


def command(workspace: Path, *words: object) -> Run:
    """Run `maintainer` from its start to its end, and return what it printed as JSON."""
    is_help = "--help" in words
    line = [COMMAND, "-w", workspace, *map(str, words), *([] if is_help else ["--json"])]
    started = time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"maintainer {' '.join(map(str, words))} failed")
    seconds = time.perf_counter() - started
    return Run(seconds, None if is_help else json.loads(printed), usage.ru_maxrss / 2**20)
