"""The main job: on a workspace, on the examples, or on one file."""

from pathlib import Path
from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import print_table, say
lazy from maintainer.workflow.cases.intake import Intake
lazy from maintainer.workflow.results import Demo, Reduced, Scanned
lazy from maintainer.workflow.scans.reducing import reduce_file


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.aims
@click.option("--if-due", is_flag=True, help="Plan afresh only where there is cause to.")
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers do the work.")
@options.prints_result
def scan(run: Invocation, names: tuple[str, ...], **given: Any) -> None:
    """Measure bases, propose plans and write their reports."""
    scans = run.workspace().scan(*names, **given)
    run.print(scans, lambda _: _print_scans(run, scans))
    _exit_on_failure(scans)


@click.command()
@options.prints_result
def demo(run: Invocation) -> None:
    """Scan four example bases, and commit one."""
    result = run.workspace(create=True).demo()
    run.print(result, lambda _: _print_demo(run, result))
    _exit_on_failure(result.scans)


@click.command()
@click.argument("source", metavar="IN", type=options.FILE)
@click.argument("output", metavar="OUT", type=options.FILE)
@options.roles
@options.aims
@click.option("--report", type=options.FILE, help="The report's file; by default beside OUT.")
@click.option("--overwrite", is_flag=True, help="Replace files that are not from an earlier run.")
@options.reading
@options.prints_result
def reduce(run: Invocation, source: Path, output: Path, **given: Any) -> None:
    """Reduce one file, with no workspace."""
    roles = {name: given.pop(name) for name in ("label", "id", "subject", "definition")}
    intake = Intake(source, reading=options.take_reading(given), **roles)
    reduced = reduce_file(intake, output, progress=run.progress, **given)
    run.print(reduced, _print_reduced)
    if reduced.output is None:
        say(f"Error: The plan is blocked, so {output} was not written.", err=True)
        say(*(f"  {failure}" for failure in reduced.failures), err=True)
        raise click.exceptions.Exit(1)


def _exit_on_failure(scans: list[Scanned]) -> None:
    failed = [scanned for scanned in scans if scanned.status == "failed"]
    for scanned in failed:
        say(*f"Error: {scanned.base} was not scanned. {scanned.note}".split("\n"), err=True)
    if failed:
        raise click.exceptions.Exit(1)


def _print_scans(run: Invocation, scans: list[Scanned]) -> None:
    if not scans:
        say(f"There is no base yet. Make one: {run.command('import', 'NAME', 'FILE')}")
        return
    print_table(
        ["Base", "Status", "Plan", "Policy", "Before", "After"],
        [(s.base, s.status, s.plan, s.policy, s.before, s.after) for s in scans],
    )
    for scanned in scans:
        if scanned.report:
            say("", *_account(run, scanned))


def _account(run: Invocation, scanned: Scanned) -> list[str]:
    lines = f"{scanned.base}: {scanned.note}".split("\n")
    if scanned.planned and scanned.status == "unchanged":
        lines[-1] += " The scan found nothing to change; the report says why."
    if synced := scanned.synced:
        counts = [f"{count:,} {what}" for what, count in vars(synced).items() if count]
        lines.append(f"  Source:  {', '.join(counts) or 'no change'}")
    if scanned.published and scanned.published.error:
        lines.append(f"  Not published. {scanned.published.error}")
    lines += [f"  Warning: {warning}" for warning in scanned.warnings]
    lines += [f"  Blocked: {failure}" for failure in scanned.failures]
    lines.append(f"  Report:  {scanned.plan_report or scanned.report}")
    if scanned.status in ("pending", "blocked"):
        lines.append(f"  Review:  {run.command('show', scanned.plan)}")
    if scanned.status == "pending":
        lines.append(f"  Approve: {run.command('approve', scanned.plan)}")
    return lines


def _print_demo(run: Invocation, result: Demo) -> None:
    _print_scans(run, result.scans)
    if plan := result.committed:
        say(
            "",
            f"Plan {plan.plan} is committed: {plan.base} went from {plan.before:,} cases "
            f"to {plan.after:,}.",
            f"  Undo:    {run.command('revert', plan.base, plan.scanned_revision)}",
        )
    say("", f"All reports: {result.index}")


def _print_reduced(reduced: Reduced) -> None:
    say(*reduced.guesses, *(f"Warning: {warning}" for warning in reduced.warnings), "")
    if reduced.output:
        say(f"Kept {reduced.after:,} of {reduced.before:,} cases ({reduced.policy}).")
        say(f"Cases:  {reduced.output}")
    say(f"Report: {reduced.report}")


COMMANDS = [scan, demo, reduce]
