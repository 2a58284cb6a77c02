"""The commands that act on single cases."""

from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import say
from maintainer.wording import count
lazy from maintainer.workflow.results import Changed


@click.command()
@options.selection
@options.prints_result
def protect(run: Invocation, **given: Any) -> None:
    """Keep cases from ever being removed."""
    print_change(run, run.workspace().protect(**given), "Protected")


@click.command()
@options.selection
@options.prints_result
def unprotect(run: Invocation, **given: Any) -> None:
    """Lift the protection that a person gave."""
    print_change(run, run.workspace().unprotect(**given), "Unprotected")


@click.command()
@options.selection
@options.prints_result
def restore(run: Invocation, **given: Any) -> None:
    """Make retired or invalid cases active again, and protect them."""
    print_change(run, run.workspace().restore(**given), "Restored and protected")


@click.command()
@options.selection
@options.values("A column's new value. Leave the value out for a missing one.", required=True)
@options.prints_result
def revise(run: Invocation, **given: Any) -> None:
    """Correct the values or the label of cases."""
    print_change(run, run.workspace().revise(**given), "Corrected")


@click.command()
@options.selection
@options.prints_result
def invalidate(run: Invocation, **given: Any) -> None:
    """Strike wrong cases from the evidence."""
    print_change(run, run.workspace().invalidate(**given), "Invalidated")


@click.command()
@options.selection
@click.option("--subject", "subjects", multiple=True, help="Select all of this subject's cases.")
@click.option("--dry-run", is_flag=True, help="List the cases, and erase nothing.")
@click.option("--yes", is_flag=True, help="Go ahead with --where, having seen its dry run.")
@options.prints_result
def erase(run: Invocation, **given: Any) -> None:
    """Destroy cases in every revision. It cannot be undone."""
    erased = run.workspace().erase(**given)
    if given["dry_run"]:
        heading = f"Dry run: {count(len(erased.would_erase), 'case')} would be erased."
        run.print(erased, lambda _: say(heading, *(f"  {one}" for one in erased.would_erase)))
        return
    print_change(run, erased, "Erased", "Out of reach:", *(f"  {one}" for one in erased.unreached))


def print_change(run: Invocation, change: Changed, did: str, *more: str) -> None:
    """Say what a command did to a base."""
    done = f"{did} {count(change.changed, 'case')}." if change.changed else "Nothing changed."
    now = f"{change.base} is at revision {change.revision}, with {change.active:,} active."
    run.print(change, lambda _: say(f"{done} {now}", *change.notes, *more))


COMMANDS = [protect, unprotect, restore, revise, invalidate, erase]
