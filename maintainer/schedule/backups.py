"""The series of scheduled backups. Their names say when each was made."""

import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from maintainer.config.schedule import Schedule
from maintainer.schedule.timetable import CLOCK_SKEW, backups_of


@dataclass(frozen=True)
class Backups:
    """One workspace's backups, in a folder that may hold other things."""

    workspace: Path
    schedule: Schedule

    @property
    def folder(self) -> Path:
        return self.workspace / Path(self.schedule.backup_folder or "").expanduser()

    def made(self) -> dict[datetime, Path]:
        """Return those that exist, oldest first."""
        found = {}
        for path in sorted(self.folder.glob("backup-*")) if self.schedule.backup_folder else ():
            with suppress(ValueError):
                found[datetime.strptime(path.name, self._pattern).replace(tzinfo=UTC)] = path
        return found

    def is_due(self, now: datetime) -> bool:
        """Tell whether a backup's time has come since the last, or there is none."""
        return backups_of(self.schedule).is_due(self.last(now), now)

    def last(self, now: datetime) -> datetime | None:
        """Return when the newest was made. One that a wrong clock dated ahead does not count."""
        return max((time for time in self.made() if time <= now + CLOCK_SKEW), default=None)

    def place_at(self, moment: datetime) -> Path:
        """Name a new one."""
        return self.folder / moment.astimezone(UTC).strftime(self._pattern)

    def prune(self, now: datetime) -> None:
        """Delete the oldest, down to `backups_kept`."""
        past = [path for time, path in self.made().items() if time <= now]
        for path in past[: -self.schedule.backups_kept]:
            shutil.rmtree(path)

    def delete_drafts(self) -> None:
        """Delete what killed backups left, which holds cases. No backup may be under way."""
        for draft in self.folder.glob(f".draft-{self._prefix}*"):
            shutil.rmtree(draft)

    @property
    def _pattern(self) -> str:
        return f"{self._prefix}%Y%m%dT%H%M%SZ"

    @property
    def _prefix(self) -> str:
        # Workspaces that share a folder must not delete each other's backups.
        own = hashlib.sha256(os.fsencode(self.workspace.resolve())).hexdigest()[:8]
        return f"backup-{own}-"
