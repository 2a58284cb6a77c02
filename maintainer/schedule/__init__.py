"""When scans and backups are due."""

from maintainer.schedule.timetable import describe, next_run

__all__ = ["describe", "next_run"]
