"""The review app and the API."""

from maintainer.config.loading import Settings


class Web(Settings):
    """Where and how the app is served."""


TEMPLATE = ""
