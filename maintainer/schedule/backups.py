"""The series of scheduled backups. Their names say when each was made."""

import hmac
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from maintainer.config.schedule import Schedule
from maintainer.schedule.timetable import CLOCK_SKEW, backups_of
from maintainer.store.trail import ledger_of
from maintainer.workflow.context import Context
from maintainer.workflow.record.backups import is_sound


@dataclass(frozen=True)
class Backups:
    """One workspace's backups, in a folder that may hold other things."""

    folder: Path
    prefix: str
    schedule: Schedule

    @classmethod
    def of(cls, context: Context, schedule: Schedule) -> Backups:
        """Tell ours by path and by store, for two machines may use one path and one folder."""
        workspace = context.layout.root
        with context.store.reading() as session:
            own = hmac.digest(ledger_of(session).secret, bytes(workspace.resolve()), "sha256")
        folder = workspace / Path(schedule.backup_folder or "").expanduser()
        return cls(folder, f"backup-{own.hex()[:8]}-", schedule)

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
        """Delete all that are older than the newest `backups_kept` sound ones."""
        past = [path for time, path in self.made().items() if time <= now]
        sound = [path for path in past if is_sound(path)]
        if len(sound) >= self.schedule.backups_kept:
            for path in past[: past.index(sound[-self.schedule.backups_kept])]:
                shutil.rmtree(path)

    @property
    def _pattern(self) -> str:
        return f"{self.prefix}%Y%m%dT%H%M%SZ"
