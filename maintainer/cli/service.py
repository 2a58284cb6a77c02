"""Running the daemon and the review app, and checking their installation."""

import signal
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.logs import log_to_standard_error
from maintainer.cli.output import print_table, say, when
from maintainer.daemon import units as unit_files
from maintainer.daemon.stopping import on_signals
from maintainer.errors import MaintainerError
lazy from maintainer import web
lazy from maintainer.daemon import loop
lazy from maintainer.daemon.inspection import (
    Agenda,
    Delivery,
    agenda,
    installation,
    try_destinations,
)

_port = click.option(
    "--port", type=click.IntRange(0, 65535), help="The review app's port; 0 picks a free one."
)


@click.command()
@_port
@click.option("--no-web", is_flag=True, help="Do not serve the review app.")
@click.option("--once", is_flag=True, help="Do what is due and exit, for cron or a timer.")
@click.pass_obj
def daemon(run: Invocation, port: int | None, no_web: bool, once: bool) -> None:
    """Scan and back up on schedule, notify, and serve the review app."""
    with on_signals() as stop:  # before the slow imports, so that an early SIGTERM is clean too
        log_to_standard_error()
        if not once:
            loop.run_until_stopped(run.folder, stop, web=not no_web, port=port)
        elif not loop.run_once(run.folder, stop):
            raise click.exceptions.Exit(1)


@click.command()
@_port
@click.pass_obj
def serve(run: Invocation, port: int | None) -> None:
    """Serve the review app and the API, with no schedule."""
    log_to_standard_error()
    server = web.start(run.folder, port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        say(f"The review app is at {server.url} until you press Ctrl+C.")
        while server.is_running:
            time.sleep(0.5)
        raise MaintainerError("The review app has stopped. The log says why.")
    server.stop()


@click.command()
@options.prints_result
def schedule(run: Invocation) -> None:
    """Check the settings, and show when scans and backups run."""
    found = agenda(run.folder)
    run.print(found, _print_agenda)
    for fault in found.faults:
        say(*f"Error: {fault}".split("\n"), err=True)
    if found.faults:
        raise click.exceptions.Exit(1)


@click.command()
@options.prints_result
def notify(run: Invocation) -> None:
    """Send a test message to each notification URL."""
    deliveries = try_destinations(run.folder)
    run.print(deliveries, _print_deliveries)
    if not all(delivery.sent for delivery in deliveries):
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", type=click.Choice(unit_files.NAMES), required=False)
@options.prints_result
def units(run: Invocation, file: str | None) -> None:
    """Print the systemd units and the crontab line for this installation."""
    here = installation(run.folder, _program())
    names = [file] if file else unit_files.NAMES
    run.print({name: unit_files.filled_in(name, here) for name in names}, _print_files)


def _program() -> Path:
    started_as = Path(sys.argv[0])
    if started_as.name == "maintainer" and started_as.is_file():
        return started_as.absolute()
    return Path(sysconfig.get_path("scripts"), "maintainer")


def _print_agenda(found: Agenda) -> None:
    works = [(f"Scan {name}", work) for name, work in found.scans.items()]
    print_table(
        ["Work", "When", "Last (UTC)", "Next (UTC)"],
        [
            (title, work.when, when(work.last), "Due now" if work.due else when(work.next))
            for title, work in [*works, ("Backup", found.backup)]
        ],
    )
    say("", f"Notifications: {', '.join(found.notify) or 'none; set urls under [notify]'}")


def _print_deliveries(deliveries: list[Delivery]) -> None:
    say(*(f"{one.to}: {'sent' if one.sent else 'FAILED'}" for one in deliveries))


def _print_files(texts: dict[str, str]) -> None:
    headed = [f"# ==> {name} <==\n{text}" for name, text in texts.items()]
    click.echo("\n".join(headed if len(texts) > 1 else texts.values()), nl=False)


COMMANDS = [daemon, serve, schedule, notify, units]
