"""When scans and backups run, and who hears of them."""

from maintainer.config.loading import Settings


class BaseSchedule(Settings):
    """A base's own schedule."""


class Schedule(Settings):
    """A workspace's schedule."""


class Notify(Settings):
    """Where messages go."""


TEMPLATE = ""
