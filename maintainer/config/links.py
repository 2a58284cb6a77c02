"""Where a base's cases come from, and where it is published."""

from maintainer.config.loading import Settings


class Source(Settings):
    """A file or query that each scan syncs first."""


class Target(Settings):
    """A file or table that is replaced after every revision."""
