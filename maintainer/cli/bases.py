"""Making a workspace, and bringing cases into it."""

from pathlib import Path
from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.cases import print_change
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import say
from maintainer.wording import count
lazy from maintainer.workflow import Workspace
lazy from maintainer.workflow.context import system_user
lazy from maintainer.workflow.results import Imported


@click.command()
@click.option("--examples", is_flag=True, help="Also import the example bases.")
@click.option("--database", metavar="URL", help="Keep the store in this PostgreSQL database.")
@click.option("--database-env", metavar="NAME", help="The variable that holds that URL.")
@click.option("--from", "backup", type=options.FILE, metavar="BACKUP", help="Restore this backup.")
@options.prints_result
def init(run: Invocation, examples: bool, backup: Path | None, **placement: Any) -> None:
    """Make a workspace, empty or from a backup."""
    if backup:
        Workspace(backup, actor=system_user("cli")).recover(run.folder, **placement)
    else:
        Workspace.init(run.folder, **placement)
    workspace = run.workspace()
    imported = workspace.import_examples() if examples else []
    following = run.command("scan") if examples else run.command("import", "NAME", "FILE")
    following = run.command("status") if backup else following
    lines = [
        f"The workspace is {workspace.folder}",
        *(f"Imported {base.base}: {count(base.cases, 'case')}." for base in imported),
        f"Next: {following}",
    ]
    run.print({"workspace": workspace.folder, "imported": imported}, lambda _: say(*lines))


@click.command("import")
@click.argument("name")
@click.argument("file", type=options.FILE)
@options.roles
@options.reading
@click.option("--dry-run", is_flag=True, help="Check the file and print the guesses only.")
@options.prints_result
def import_base(run: Invocation, name: str, file: Path, **given: Any) -> None:
    """Create a base from a file, and print each guess made."""
    reading = options.take_reading(given)
    imported = run.workspace().import_base(name, file, reading=reading, **given)
    run.print(imported, lambda result: _print_import(run, result))


@click.command()
@click.argument("name")
@click.argument("file", type=options.FILE)
@options.reading
@options.reason
@options.prints_result
def retain(run: Invocation, name: str, file: Path, reason: str, **given: Any) -> None:
    """Add solved cases to a base."""
    change = run.workspace().retain(name, file, reading=options.take_reading(given), reason=reason)
    print_change(run, change, "Retained")


def _print_import(run: Invocation, imported: Imported) -> None:
    say(*imported.guesses, *(f"Warning: {warning}" for warning in imported.warnings), "")
    if imported.definition is None:
        say(f"Dry run: {count(imported.cases, 'case')} would be imported. Nothing was written.")
        return
    say(
        f"Imported {count(imported.cases, 'case')} as revision 1 of {imported.base}.",
        f"Its settings, and every guess above, are in {imported.definition}",
        f"Next: {run.command('scan', imported.base)}",
    )


COMMANDS = [init, import_base, retain]
