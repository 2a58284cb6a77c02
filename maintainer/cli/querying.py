"""Asking a base, confirming its answer, and choosing the measure that it answers by."""

from pathlib import Path
from typing import Any
lazy import csv

import click

from maintainer.cli import answers, assessments, options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import say
lazy from maintainer.formats.filetypes.json_cases import parse_object


def _as_case(_ctx: click.Context, _option: click.Parameter, given: str | None) -> object:
    return None if given is None else parse_object(given, "--case")


def _as_list(given: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([given], skipinitialspace=True)) if name]


@click.command()
@click.argument("name")
@click.argument("file", type=options.FILE, required=False)
@click.option("--case", metavar="JSON", callback=_as_case, help='One query: {"age": 54}.')
@click.option("-k", type=click.IntRange(1), help="How many cases to list. It changes no vote.")
@click.option("--where", multiple=True, metavar="CONDITION", help="Search only such cases.")
@click.option("--retired", is_flag=True, help="Search the retired cases too.")
@click.option(
    "--subjects",
    type=click.Choice(["all", "same", "others"]),
    default="all",
    help="Search everyone's cases, the query's own subject's, or the others'.",
)
@click.option("--visits", default=2, type=click.IntRange(0), help="Visits to show on each side.")
@click.option("--no-record", is_flag=True, help="Leave no recorded use, as for a test file.")
@options.reading
@options.prints_result
def query(run: Invocation, name: str, file: Path | None, case: Any, **given: Any) -> None:
    """Find the nearest cases, and propose a solution."""
    if (file is None) == (case is None):
        raise click.UsageError("Give either --case or a file of queries.")
    given["reading"], given["record"] = options.take_reading(given), not given.pop("no_record")
    if file:
        run.print(run.workspace().query_all(name, file, **given), answers.print_answers)
    else:
        run.print(
            run.workspace().query(name, case, **given), lambda a: answers.print_answer(run, a)
        )


@click.command()
@click.argument("name")
@click.argument("ticket")
@click.option("--solution", help="The right class, if it is not the proposed one.")
@options.values("A value to add or correct, such as the id or a dose.")
@options.reason
@options.prints_result
def confirm(run: Invocation, **given: Any) -> None:
    """Confirm or correct an answer, and retain its case."""
    done = run.workspace().confirm(**given)
    did = "Retained" if done.changed else "Already retained"
    line = f"{did} as case {done.id}: {done.solution} ({done.verdict})."
    now = f"{done.base} is at revision {done.revision}, with {done.active:,} active."
    run.print(done, lambda _: say(f"{line} {now}", *done.notes))


@click.command()
@click.argument("name")
@click.option(
    "--measure",
    "measures",
    multiple=True,
    help="Also try heom, hvdm, network, local, or all of them.",
)
@click.option(
    "--group",
    "groups",
    multiple=True,
    callback=options.as_values,
    metavar="NAME=A,B",
    help="Count some classes as one.",
)
@click.option("--order", default="", metavar="A,B,C", help="The classes, least to greatest.")
@options.prints_result
def evaluate(run: Invocation, groups: dict[str, str], order: str, **given: Any) -> None:
    """Score a base's reasoner on held-out cases."""
    merged = {group.strip(): _as_list(members) for group, members in groups.items()}
    found = run.workspace().evaluate(groups=merged, order=_as_list(order), **given)
    run.print(found, assessments.print_assessment)


@click.command()
@click.argument("name")
@click.argument("expert", metavar="FILE", type=options.FILE)
@click.option("--case", metavar="JSON", required=True, callback=_as_case, help="The query.")
@options.prints_result
def agreement(run: Invocation, **given: Any) -> None:
    """Compare measures with an expert's ranking of cases."""
    run.print(run.workspace().agreement(**given), assessments.print_agreements)


@click.group()
def network() -> None:
    """Export or import a base's Bayesian network."""


@network.command("export")
@click.argument("name")
@click.argument("file", type=options.FILE)
@options.prints_result
def export_network(run: Invocation, name: str, file: Path) -> None:
    """Write the network as BIF, for an expert to edit."""
    run.print(run.workspace().export_network(name, file), lambda done: say(f"Wrote {done.file}"))


@network.command("import")
@click.argument("name")
@click.argument("file", type=options.FILE)
@options.prints_result
def import_network(run: Invocation, name: str, file: Path) -> None:
    """Check a BIF file, and make it the base's measure."""
    lines = f"{name} now measures by this network.", f"Next: {run.command('scan', name)}"
    run.print(run.workspace().import_network(name, file), lambda _: say(*lines))


COMMANDS: list[click.Command] = [query, confirm, evaluate, agreement, network]
