"""When scans and backups are due, and the child processes that run them."""

from maintainer.schedule.timetable import describe, next_run

__all__ = ["describe", "next_run"]
