"""The review app and the JSON API."""

from maintainer.web.server import Server, start

__all__ = ["Server", "start"]
