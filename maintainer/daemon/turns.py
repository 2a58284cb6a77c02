"""Sharing the work between the daemons and timers of one store."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import func, select

from maintainer.workflow.context import Context
from maintainer.workflow.layout import make_private_folder


def turn(context: Context, duty: str) -> AbstractContextManager[bool]:
    """Yield whether the duty is ours, without waiting. A killed holder gives its turn up."""
    name = f"duty-{duty.casefold()}"
    return _by_file(context, name) if context.store.file else _by_server(context, name)


@contextmanager
def _by_file(context: Context, name: str) -> Iterator[bool]:
    make_private_folder(context.layout.locks)
    lock = FileLock(context.layout.locks / name, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _by_server(context: Context, name: str) -> Iterator[bool]:
    engine = context.store.engine.execution_options(writing=True)
    with context.store.explaining_faults(), engine.connect() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        key = func.hashtextextended(f"maintainer {name}", 0)
        yield bool(connection.scalar(select(func.pg_try_advisory_xact_lock(key))))
