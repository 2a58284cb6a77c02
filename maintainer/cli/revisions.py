"""A base's past: listing, comparing, exporting and going back."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.cases import print_change
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import print_table, say, when
from maintainer.errors import MaintainerError
from maintainer.wording import count
lazy from maintainer.workflow.results import Difference, Exported, RevisionInfo

IDS_SHOWN = 50


@click.command()
@click.argument("name")
@options.prints_result
def history(run: Invocation, name: str) -> None:
    """List a base's revisions."""
    run.print(run.workspace().history(name), _print_history)


@click.command()
@click.argument("name")
@click.argument("first", type=int, required=False)
@click.argument("second", type=int, required=False)
@options.prints_result
def diff(run: Invocation, name: str, first: int | None, second: int | None) -> None:
    """List the cases that differ between two revisions.

    SECOND is the latest by default, and FIRST the one before it.
    """
    run.print(run.workspace().diff(name, first, second), _print_difference)


def _as_moment(_ctx: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time.max, UTC)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    raise click.BadParameter("give a date such as 2027-01-31, or 2027-01-31T18:00+01:00")


@click.command()
@click.argument("name")
@click.argument("file", type=options.FILE)
@click.option("--revision", type=int, help="Export this revision, and not the latest.")
@click.option("--at", metavar="DATE", callback=_as_moment, help="A moment, or a day's end, in UTC.")
@click.option("--overwrite", is_flag=True, help="Replace FILE even if it is no earlier export.")
@options.prints_result
def export(run: Invocation, name: str, file: Path, **given: Any) -> None:
    """Write a revision's active cases, in the format of FILE's extension."""
    run.print(run.workspace().export(name, file, **given), _print_export)


@click.command()
@click.argument("name")
@click.argument("revision", type=int)
@options.reason
@options.prints_result
def revert(run: Invocation, name: str, revision: int, reason: str) -> None:
    """Retire just the cases that an earlier revision had retired."""
    print_change(run, run.workspace().revert(name, revision, reason=reason), "Reverted")


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--take-over", is_flag=True, help="After a restore: replace the original's output.")
@options.prints_result
def publish(run: Invocation, names: tuple[str, ...], take_over: bool) -> None:
    """Bring targets up to date, such as after a failure."""
    outcomes = run.workspace().publish(*names, take_over=take_over)
    lines = [
        f"{one.base}: the target holds revision {one.revision}."
        for one in outcomes
        if not one.error
    ]
    run.print(
        outcomes, lambda _: say(*(lines if outcomes else ["There is no target to publish to."]))
    )
    if failed := [f"{one.base} is not published. {one.message}" for one in outcomes if one.error]:
        raise MaintainerError("\n".join(failed))


def _print_history(revisions: list[RevisionInfo]) -> None:
    print_table(
        ["Revision", "When (UTC)", "Who", "What", "Plan", "Changed", "Active", "Why"],
        [
            (r.revision, when(r.at), r.actor, r.action, r.plan, r.changed, r.active, r.reason)
            for r in revisions
        ],
    )


def _print_difference(difference: Difference) -> None:
    listed = {kind: ids for kind, ids in vars(difference).items() if isinstance(ids, list) and ids}
    span = f"{difference.base}, from revision {difference.first} to {difference.second}"
    say(f"{span}:" if listed else f"{span}: no case differs.")
    for kind, ids in listed.items():
        more = ", ... (--json lists them all)" if len(ids) > IDS_SHOWN else ""
        say(f"  {kind.capitalize()} ({len(ids):,}): {', '.join(ids[:IDS_SHOWN])}{more}")


def _print_export(done: Exported) -> None:
    cases = count(done.cases, "case")
    say(f"Wrote {cases} of {done.base}, revision {done.revision}, to {done.file}")
    if done.scaling != done.file:
        say(f"The scaling that they are served by is in {done.scaling}")


COMMANDS = [history, diff, export, publish, revert]
