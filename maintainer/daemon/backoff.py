"""Waiting longer after each failure in a row."""

import time

FIRST_SECONDS = 5
LONGEST_SECONDS = 15 * 60


class Backoff:
    """Remembers, for this process, which pieces of work have just failed."""

    def __init__(self) -> None:
        self._pauses: dict[str, tuple[float, float]] = {}  # its length and its end

    def allows(self, work: str) -> bool:
        """Tell whether the work may be tried now."""
        return time.monotonic() >= self._pauses.get(work, (0, 0))[1]

    def note(self, work: str, *, failed: bool) -> None:
        """Take note of how an attempt went."""
        length, _ = self._pauses.pop(work, (0, 0))
        if failed:
            length = min(2 * length or FIRST_SECONDS, LONGEST_SECONDS)
            self._pauses[work] = (length, time.monotonic() + length)

    def forget(self) -> None:
        """Allow everything again."""
        self._pauses.clear()
