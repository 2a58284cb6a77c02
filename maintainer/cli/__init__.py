"""The `maintainer` command. Each command parses, makes one call and prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from maintainer.cli import (
    audit,
    bases,
    cases,
    plans,
    querying,
    revisions,
    rules,
    scanning,
    service,
    signals,
    status,
    users,
)
from maintainer.cli.invocation import DEFAULT_WORKSPACE, Invocation
from maintainer.cli.output import plain
from maintainer.errors import MaintainerError

__all__ = ["main"]

_SECTIONS: dict[str, Sequence[click.Command]] = {
    "Bring cases in": bases.COMMANDS,
    "Scan": scanning.COMMANDS,
    "Look": status.COMMANDS,
    "Decide": plans.COMMANDS,
    "Reason": [*querying.COMMANDS, *rules.COMMANDS, *signals.COMMANDS],
    "Revisions": revisions.COMMANDS,
    "Single cases": cases.COMMANDS,
    "The record": audit.COMMANDS,
    "The service": [*service.COMMANDS, *users.COMMANDS],
}


class _Program(click.Group):
    """Turns each failure that a user can act on into one message and exit 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (MaintainerError, OSError, UnicodeError) as error:
            lines = [*str(error).split("\n"), *getattr(error, "__notes__", ())]
            raise click.ClickException("\n".join(map(plain, lines))) from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:11}", c.get_short_help_str(70)) for c in commands])


@click.group(
    "maintainer",
    cls=_Program,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-w",
    "--workspace",
    type=click.Path(path_type=Path, readable=False),
    default=DEFAULT_WORKSPACE,
    envvar="MAINTAINER_WORKSPACE",
    show_default=True,
    show_envvar=True,
    metavar="DIR",
    help="The folder that holds the bases.",
)
@click.version_option(package_name="casebase-maintainer")
@click.pass_context
def main(ctx: click.Context, workspace: Path) -> None:
    """Keep case bases small and right: measured, explained, approved and reversible deletion."""
    ctx.obj = Invocation(workspace)
    ctx.call_on_close(ctx.obj.progress.stop)
