"""Temperature recordings, biofeedback and artificial cases."""

import json
from pathlib import Path
from typing import Any

import click
lazy from pydantic_core import to_jsonable_python

from maintainer.cli import options
from maintainer.cli.cases import print_change
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import print_table, say
lazy from maintainer.signals import Feedback
lazy from maintainer.workflow.queries.answers import Answer
lazy from maintainer.workflow.signals.recordings import Measured, measure_file

_protocol = click.option(
    "--protocol", type=options.FILE, help="The steps and limits, as TOML; by default, 15 minutes."
)
_values = options.values("A further column of the case, such as a self-rating.")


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


@click.command()
@click.argument("first", type=options.FILE)
@click.argument("training", type=options.FILE, default="-")
@click.option("--base", default="stress", show_default=True, help="Classifies the person.")
@click.option("--advice-base", default="stress-training", show_default=True, help="Gives advice.")
@click.option("--minutes", type=int, help="Stop then, and not at the protocol's longest.")
@_protocol
@_values
@options.prints_result
def biofeedback(run: Invocation, first: Path, training: Path, **given: Any) -> None:
    """Classify a person, and advise them as they train.

    FIRST is their recording under the protocol. TRAINING is a file or, by default, standard
    input, with a time and a temperature on each line.
    """
    is_live = training == Path("-")
    source = click.open_file("-", encoding="utf-8", errors="replace") if is_live else training
    session = run.workspace().biofeedback(first, source, **given)
    say(*session.notes, err=True)
    diagnosis = {"diagnosis": session.diagnosis, "levels": session.levels}
    _print_now(run, diagnosis, f"Diagnosis: {_worded(session.diagnosis)}")
    for period in session.periods:
        _print_now(run, period, _period_line(period))


def _print_now(run: Invocation, result: object, line: str) -> None:
    """Print each result as one line, so that a reader of the JSON need not wait for the end."""
    run.progress.stop()
    say(json.dumps(to_jsonable_python(result)) if run.as_json else line)


def _period_line(period: Feedback[Answer]) -> str:
    told = _worded(period.advice) if period.advice else f"No advice. {period.fault}"
    return f"Minutes {period.start // 60} to {period.end // 60}: {told}"


def _worded(answer: Answer) -> str:
    source = f"{answer.base}, simulated" if answer.simulated else answer.base
    return " ".join([f"{answer.solution or 'No answer'} ({source}).", *answer.notes])


def _print_case(measured: Measured) -> None:
    rows = [(name, str(value)) for name, value in measured.case.items()]
    say("Angles are in degrees, and temperatures in °C.", "")
    print_table(["Column", "Value"], rows)


COMMANDS: list[click.Command] = [signal, artificial, biofeedback]
