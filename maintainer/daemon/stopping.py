"""Being asked to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Stop:
    """A plain flag, for a signal handler must not wait for a lock, as setting an Event can."""

    asked: bool = False


@contextmanager
def on_signals() -> Iterator[Stop]:
    """Yield a flag that SIGTERM and Ctrl-C raise."""
    stop = Stop()
    earlier = {
        number: signal.signal(number, lambda *_: setattr(stop, "asked", True))
        for number in (signal.SIGTERM, signal.SIGINT)
    }
    if hasattr(signal, "SIGHUP"):  # sent to mean "reload", which happens anyway
        earlier[signal.SIGHUP] = signal.signal(signal.SIGHUP, lambda *_: None)
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
