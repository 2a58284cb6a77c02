"""The log of the commands that keep running."""

import logging

from maintainer.cli.output import plain


class _PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n  ".join(map(plain, super().format(record).split("\n")))


def log_to_standard_error() -> None:
    """Log with the time, and with control characters spelled out."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        _PlainLines("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
    )
    log = logging.getLogger("maintainer")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
