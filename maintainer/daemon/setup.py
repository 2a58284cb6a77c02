"""The settings in force: of each file, the last version that had no fault."""

import logging
from dataclasses import dataclass
from pathlib import Path

from maintainer.config.loading import read_toml
from maintainer.config.schedule import BaseSchedule, Schedule
from maintainer.config.workspace import WorkspaceSettings
from maintainer.daemon.destinations import Destination, destinations_of
from maintainer.errors import MaintainerError, SettingsError
from maintainer.schedule.backups import Backups
from maintainer.schedule.pinning import PinnedWorkspace
from maintainer.schedule.timetable import zone_of
from maintainer.store import records
from maintainer.store.tables import Base
from maintainer.workflow import Workspace
from maintainer.workflow.bases.settings import definition_on_disk, stored_definition

WORKSPACE_FILE = "maintainer.toml"
_FOR_THE_APP = ("web", "database", "database_env")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """`faults` holds the error of each settings file that is being passed over."""

    workspace: PinnedWorkspace
    destinations: list[Destination]
    own: dict[str, BaseSchedule]
    faults: dict[str, str]

    @property
    def settings(self) -> WorkspaceSettings:
        return self.workspace.in_force

    @property
    def schedules(self) -> dict[str, Schedule]:
        return {name: self.settings.schedule.overridden_by(own) for name, own in self.own.items()}

    @property
    def backups(self) -> Backups:
        return Backups.of(self.workspace.context, self.settings.schedule)

    @classmethod
    def read(cls, folder: Path, earlier: Setup | None = None) -> Setup:
        """Read the settings. A faulty `maintainer.toml` is an error only with no `earlier` one."""
        faults = {}
        try:
            workspace, destinations = _opened(folder, earlier)
        except MaintainerError as error:
            if earlier is None:
                raise
            workspace, destinations = earlier.workspace, earlier.destinations
            faults[WORKSPACE_FILE] = str(error)
        with workspace.context.store.reading() as session:
            bases = records.all_bases(session)
        own = {}
        for base in bases:
            try:
                own[base.name] = definition_on_disk(workspace.context.layout, base.name).schedule
            except SettingsError as error:
                faults[f"bases/{base.name}.toml"] = str(error)
                known = earlier and earlier.own.get(base.name)
                own[base.name] = known or _on_record(workspace, base)
        return cls(workspace, destinations, own, faults)

    def log_changes(self, earlier: Setup | None) -> None:
        """Log what was reloaded, and each new fault."""
        for file, fault in self.faults.items():
            if not earlier or earlier.faults.get(file) != fault:
                # A definition's fault may quote one of its conditions, and so a case's value.
                detail = fault if file == WORKSPACE_FILE else "`maintainer schedule` shows it."
                _log.error("%s has a fault, so its last good schedule stays. %s", file, detail)
        if earlier and earlier.workspace is not self.workspace:
            _log.info("Reloaded %s.", WORKSPACE_FILE)
            if any(getattr(earlier.settings, n) != getattr(self.settings, n) for n in _FOR_THE_APP):
                _log.warning("Restart the daemon for the review app to take up these changes.")


def _opened(folder: Path, earlier: Setup | None) -> tuple[PinnedWorkspace, list[Destination]]:
    if earlier is None:
        Workspace(folder)  # says what to do where there is no workspace
    values = read_toml(folder / WORKSPACE_FILE)
    if earlier and values == earlier.workspace.values:
        return earlier.workspace, earlier.destinations
    workspace = PinnedWorkspace(folder, values)
    zone_of(workspace.in_force.schedule)
    return workspace, destinations_of(workspace.in_force)


def _on_record(workspace: Workspace, base: Base) -> BaseSchedule:
    with workspace.context.store.reading() as session:
        return stored_definition(session, records.latest_definition(session, base.id).id).schedule
