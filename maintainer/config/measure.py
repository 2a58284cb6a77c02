"""How a base measures the distance between cases."""

from maintainer.config.loading import Settings


class Similarity(Settings):
    """The measure, and what it needs to know."""
