"""The audit trail."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import counted, say
from maintainer.errors import MaintainerError, list_faults

if TYPE_CHECKING:
    from maintainer.store.verification import Verification


@click.group()
def audit() -> None:
    """Check the audit trail."""


@audit.command()
@options.prints_result
def verify(run: Invocation) -> None:
    """Find any altered, missing or reordered event, case, plan or report."""
    found = run.workspace().verify()
    run.print(found, _print_if_sound)
    if not found.ok:
        raise MaintainerError(list_faults("The record does not verify", found.faults))


def _print_if_sound(found: Verification) -> None:
    if found.ok:
        say(
            f"The record verifies: {counted(found.events, 'event')}, every case and plan, "
            f"and {counted(found.reports, 'report file')}.",
            f"Head of the chain: {found.head or 'none yet'}",
        )


COMMANDS = [audit]
