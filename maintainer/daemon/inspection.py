"""What an operator asks of an installation before leaving it alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from maintainer.daemon.setup import WORKSPACE_FILE, Setup
from maintainer.daemon.units import Installation
from maintainer.errors import SettingsError
from maintainer.schedule.due import LastScan
from maintainer.schedule.timetable import backups_of, in_words, scans_of
from maintainer.store import records
from maintainer.workflow.bases.settings import definition_on_disk
from maintainer.workflow.exchange.links import place_of
from maintainer.workflow.record.notifications import Notification


@dataclass(frozen=True)
class Timing:
    """When one base's scans, or the backups, run."""

    when: str
    last: datetime | None
    next: datetime | None
    due: bool


@dataclass(frozen=True)
class Agenda:
    """The schedule as a daemon would read it now."""

    scans: dict[str, Timing]
    backup: Timing
    notify: list[str]
    faults: list[str]


@dataclass(frozen=True)
class Delivery:
    """What became of a test message."""

    to: str
    sent: bool


def agenda(folder: Path) -> Agenda:
    """Say what runs when."""
    setup, now = Setup.read(folder.absolute()), datetime.now(UTC)
    scans = {}
    with setup.workspace.context.store.reading() as session:
        for name, schedule in setup.schedules.items():
            last = LastScan.of(session, records.base_named(session, name))
            coming, due = scans_of(schedule).next_after(now), last.reason_to_scan(schedule, now)
            scans[name] = Timing(in_words(schedule), last.started, coming, bool(due))
    backups, times = setup.backups, backups_of(setup.settings.schedule)
    words = str(times) if backups.schedule.backup_folder else "Off until backup_folder is set"
    backup = Timing(words, backups.last(now), times.next_after(now), backups.is_due(now))
    faults = filter(None, [*setup.faults.values(), setup.settings.web.why_not_served()])
    return Agenda(scans, backup, [one.name for one in setup.destinations], list(faults))


def try_destinations(folder: Path) -> list[Delivery]:
    """Send each destination a test message."""
    destinations = Setup.read(folder.absolute()).destinations
    if not destinations:
        raise SettingsError(
            "There is no one to notify. Set urls under [notify] in maintainer.toml."
        )
    body = "You will hear when a plan waits or something fails."
    test = Notification("test", "A test from casebase-maintainer", body, is_failure=False)
    return [Delivery(destination.name, destination.send(test)) for destination in destinations]


def installation(folder: Path, program: Path) -> Installation:
    """Find out whom the service must run as, and where it must be able to write."""
    setup, root = Setup.read(folder.absolute()), folder.resolve()
    written = {path for path in _folders_written(setup) if not path.is_relative_to(root)}
    try:
        owner = (root / WORKSPACE_FILE).owner()
    except KeyError:
        owner = str((root / WORKSPACE_FILE).stat().st_uid)
    return Installation(program, root, owner, sorted(written))


def _folders_written(setup: Setup) -> Iterator[Path]:
    layout = setup.workspace.context.layout
    targets = (definition_on_disk(layout, name).target for name in setup.own)
    for place in (layout.database(), *(place_of(layout, one) for one in targets if one)):
        if isinstance(place, Path):
            yield place.resolve().parent
    yield setup.backups.folder.resolve()
