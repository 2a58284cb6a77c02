"""Temperature recordings, biofeedback and artificial cases."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from maintainer.cli import options
from maintainer.cli.cases import as_values, print_change
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import print_table, say

if TYPE_CHECKING:
    from maintainer.workflow.recordings import Measured

_protocol = click.option(
    "--protocol", type=options.FILE, help="The steps and limits, as TOML; by default, 15 minutes."
)
_values = click.option(
    "--set",
    "values",
    multiple=True,
    callback=as_values,
    metavar="COL=VALUE",
    help="A further column of the case, such as a self-rating.",
)


@click.group()
def signal() -> None:
    """Turn a temperature recording into a case."""


@signal.command()
@click.argument("file", type=options.FILE)
@_protocol
@_values
@click.option("--plot", type=options.FILE, metavar="SVG", help="Draw the recording in this file.")
@options.reading
@options.prints_result
def features(run: Invocation, file: Path, **given: Any) -> None:
    """Measure a recording. With --json, `query` and `retain` take the output as it is."""
    from maintainer.workflow.recordings import measure_file

    reading = options.take_reading(given)
    measured = measure_file(file, reading=reading, **given)
    say(*measured.notes, err=run.as_json)
    run.print(measured.case, lambda _: _print_case(measured))


@click.command()
@click.argument("name")
@click.argument("file", type=options.FILE)
@click.option("--definition", type=options.FILE, help="Start the base, with this definition.")
@options.reading
@options.reason
@options.prints_result
def artificial(run: Invocation, name: str, file: Path, **given: Any) -> None:
    """Label cases by the base's fuzzy rules, and add them as artificial."""
    reading = options.take_reading(given)
    change = run.workspace().add_artificial(name, file, reading=reading, **given)
    print_change(run, change, "Added")


def _print_case(measured: Measured) -> None:
    rows = [(name, str(value)) for name, value in measured.case.items()]
    say("Angles are in degrees, and temperatures in °C.", "")
    print_table(["Column", "Value"], rows)


COMMANDS: list[click.Command] = [signal, artificial]
