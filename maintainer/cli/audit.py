"""The audit trail, and backups."""

import shlex
from pathlib import Path

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import say
from maintainer.errors import MaintainerError, list_faults
from maintainer.wording import count
lazy from maintainer.store.verification import Verification


@click.group()
def audit() -> None:
    """Check or export the audit trail."""


@audit.command()
@click.option(
    "--head", metavar="HASH", help="A head kept earlier, which the chain must still hold."
)
@options.prints_result
def verify(run: Invocation, head: str | None) -> None:
    """Find any altered, missing or reordered event, case, plan or report."""
    found = run.workspace().verify(head)
    run.print(found, _print_if_sound)
    if not found.ok:
        raise MaintainerError(list_faults("The record does not verify", found.faults))


@audit.command()
@click.argument("file", type=options.FILE)
@click.option("--overwrite", is_flag=True, help="Replace FILE even if it is no earlier export.")
@options.prints_result
def export(run: Invocation, file: Path, overwrite: bool) -> None:
    """Write the whole trail to a .jsonl or .csv FILE, and print its head."""
    done = run.workspace().export_audit(file, overwrite=overwrite)
    lines = [f"Wrote {count(done.events, 'event')} to {done.file}"]
    if done.head:
        lines.append(f"Head of the chain, to keep elsewhere: {done.head}")
        lines.append(f"Check later: {run.command('audit', 'verify', '--head', done.head)}")
    run.print(done, lambda _: say(*lines))


@click.command()
@click.argument("folder", type=options.FILE)
@options.prints_result
def backup(run: Invocation, folder: Path) -> None:
    """Copy the workspace, even while it is in use, into a new folder."""
    done = run.workspace().backup(folder)
    lines = [
        f"The backup is {done.folder}, and it verifies: {count(done.events, 'event')}.",
        f"Restore: maintainer -w NEW_FOLDER init --from {shlex.quote(str(done.folder))}",
    ]
    run.print(done, lambda _: say(*lines))


def _print_if_sound(found: Verification) -> None:
    if found.ok:
        say(
            f"The record verifies: {count(found.events, 'event')}, every case and plan, "
            f"and {count(found.reports, 'report file')}.",
            f"Head of the chain: {found.head or 'none yet'}",
        )


COMMANDS = [audit, backup]
