"""Progress on standard error, once work has gone on long enough to wonder about."""

import sys
import time

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from maintainer.cli.output import plain

SECONDS_BETWEEN_LINES = 15


class ProgressLine:
    """A live bar on a terminal; in a log or a pipe, a plain line now and then."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._last_line = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._draw(plain(task), done, total)
        elif time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            click.echo(f"{plain(task)}{f': {done / total:.0%}' if total else ''}", err=True)

    def stop(self) -> None:
        """Clear the bar."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _draw(self, task: str, done: int, total: int) -> None:
        if self._bar is None:
            self._bar = _started_bar()
        if not (total and self._bar.tasks):  # a task cannot go back to having no total
            for old in self._bar.task_ids:
                self._bar.remove_task(old)
            self._bar.add_task(task, total=None)
        self._bar.update(
            self._bar.task_ids[0], description=task, completed=done, total=total or None
        )


def _started_bar() -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.start()
    return bar
