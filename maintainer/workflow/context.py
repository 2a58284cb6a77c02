"""What every use case works with: the folder, the store, the actor and the clock."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from filelock import FileLock

from maintainer.errors import RefusedError
from maintainer.store import records
from maintainer.store.database import Store
from maintainer.store.tables import Base
from maintainer.store.trail import Actor, Channel, Writer
from maintainer.workflow.layout import Layout, make_private_folder

Clock = Callable[[], datetime]
Progress = Callable[[str, int, int], None]  # what is under way, steps done, steps in all or 0
Purpose = Literal["scan", "change", "index", "publish", "backup"]


@dataclass(frozen=True)
class Context:
    """One actor's access to one workspace."""

    layout: Layout
    store: Store
    actor: Actor
    clock: Clock
    progress: Progress

    def base(self, name: str) -> Base:
        """Return a base by name."""
        with self.store.reading() as session:
            return records.base_named(session, name)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Yield a write transaction. It commits only if an event covers all that it wrote."""
        with self.store.writing() as session:
            writer = Writer(session, self.actor, self.clock())
            yield writer
            if writer.unlogged:
                raise RuntimeError(f"No event covers {', '.join(writer.unlogged)}.")

    @contextmanager
    def lock(self, purpose: Purpose, name: str = "") -> Iterator[None]:
        """Wait for a turn, across threads and processes. A killed holder gives its turn up.

        Whatever makes a revision or decides a plan holds its base's `change` lock, so that it can
        compute outside any transaction. A scan holds `scan` throughout, and `change` only to store.
        On PostgreSQL the server keeps the locks, so they hold across machines.
        """
        if self.store.file is None:
            with self.store.server_lock(f"{purpose}-{name.casefold()}"):
                yield
            return
        make_private_folder(self.layout.locks)
        with FileLock(self.layout.lock_file(purpose, name), mode=0o600):
            yield

    @contextmanager
    def logging_refusals(self, attempted: str, base: str, **details: Any) -> Iterator[None]:
        """Log a refusal in a transaction of its own, after the refused one has rolled back.

        The message goes into the trail, so ids belong in the error's notes, which do not.
        """
        try:
            yield
        except RefusedError as refusal:
            with self.writing() as writer:
                writer.log("refuse", base, str(refusal), attempted=attempted, **details)
            raise


def system_user(channel: Channel) -> Actor:
    """Return the operating-system user, by account and not by a variable that anyone can set."""
    if os.name != "posix":
        return Actor(getpass.getuser(), channel)
    import pwd

    try:
        return Actor(pwd.getpwuid(os.getuid()).pw_name, channel)
    except KeyError:
        return Actor(f"uid {os.getuid()}", channel)


def utc_now() -> datetime:
    """The default clock."""
    return datetime.now(UTC)


def silently(task: str, done: int, total: int) -> None:
    """The default way to show progress."""
