"""The limit on failed sign-ins."""

import threading
from dataclasses import dataclass
from datetime import datetime, timedelta

from maintainer.workflow.context import Clock

MOST_FAILURES = 10
WINDOW = timedelta(minutes=1)


@dataclass(frozen=True, eq=False)
class SignInAttempt:
    """One try at a password."""

    at: datetime
    name: str
    address: str


class Throttle:
    """Counts failures by name and by address. An attempt counts until it has succeeded."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._failures: list[SignInAttempt] = []
        self._lock = threading.Lock()

    def admit(self, name: str, address: str) -> SignInAttempt | None:
        """Return a new attempt, or None if that name or address has failed too often."""
        with self._lock:
            now = self._clock()
            recent = self._failures = [one for one in self._failures if now - one.at < WINDOW]
            by_name = sum(one.name == name for one in recent)
            if max(by_name, sum(one.address == address for one in recent)) >= MOST_FAILURES:
                return None
            recent.append(SignInAttempt(now, name, address))
            return recent[-1]

    def forgive(self, attempt: SignInAttempt) -> None:
        """Stop counting an attempt that succeeded."""
        with self._lock:
            self._failures = [one for one in self._failures if one is not attempt]
