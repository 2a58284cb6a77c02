"""What is due, by the record alone. So a restart or a second daemon repeats nothing."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from maintainer.config.schedule import Schedule
from maintainer.schedule.timetable import scans_of
from maintainer.store import records
from maintainer.store.tables import Base
from maintainer.wording import count


@dataclass(frozen=True)
class LastScan:
    """When a base was last scanned, well or not and by anyone, and what it has gained since."""

    started: datetime | None
    retained_since: int

    @classmethod
    def of(cls, session: Session, base: Base) -> LastScan:
        """Read it from the store."""
        run = records.last_run(session, base.id)
        then = records.revision_of(session, base, run.revision if run else 1)
        gained = records.latest_revision(session, base.id).cases - then.cases
        return cls(run.started if run else None, gained)

    def reason_to_scan(self, schedule: Schedule, now: datetime) -> str | None:
        """Say why the base is due, if it is."""
        if scans_of(schedule).is_due(self.started, now):
            return "its time has come" if self.started else "it has never been scanned"
        if 0 < schedule.after_retaining <= self.retained_since:
            return f"it has gained {count(self.retained_since, 'case')}"
        return None
