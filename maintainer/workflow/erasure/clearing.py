"""Clearing up after an erasure's transaction: memory, the target, the index, drafts, free pages.

A marker file stands from before the transaction until all that is done, so that a later command
can finish for one that was killed. Whoever is at work on it holds the marker's lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from maintainer.errors import WriteError
from maintainer.files import delete_abandoned_drafts, try_lock
from maintainer.store.database import StoreError
from maintainer.store.erasure import clear_old_rows
from maintainer.store.tables import Base
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.publishing import publish_base
from maintainer.workflow.layout import make_private_folder, write_private
from maintainer.workflow.queries.cache import forget_served
from maintainer.workflow.scans.indexing import refresh_index

RETRY_AFTER = timedelta(hours=1)  # a try rewrites the store, which is too slow for every change


@contextmanager
def erasure_under_way(context: Context, base: Base) -> Iterator[None]:
    """Keep other commands from taking this erasure for an interrupted one."""
    make_private_folder(context.layout.locks)
    with FileLock(_lock_file(context, base), mode=0o600):
        yield


def mark_unfinished(context: Context, base: Base) -> None:
    """Note that a clear-up is due. Call it before the erasure's transaction."""
    write_private(context.layout.unfinished_erasure(base.name), b"")


def finish_erasure(context: Context, base: Base) -> None:
    """Clear up after an erasure that did not, unless that is under way or was tried lately."""
    marker = context.layout.unfinished_erasure(base.name)
    with try_lock(_lock_file(context, base)) as is_ours:
        if is_ours and marker.exists():
            tried = marker.read_text()
            if not tried or abs(context.clock() - datetime.fromisoformat(tried)) >= RETRY_AFTER:
                clear_up(context, base)


def clear_up(context: Context, base: Base) -> list[str]:
    """Remove the copies of erased values, and word those that are left for now."""
    forget_served(context.store, base.name)
    published = publish_base(context, base)
    for folder in context.layout.draft_folders(base.name):
        delete_abandoned_drafts(folder)
    left = [f"Reasons in the index. {fault}" for fault in refresh_index(context)]
    context.progress("Clearing free pages", 0, 0)
    try:
        clear_old_rows(context.store)
    except StoreError as error:
        left.append(f"Old rows in the store, until a later scan or `erase` clears them. {error}")
    marker = context.layout.unfinished_erasure(base.name)
    if not left:
        marker.unlink(missing_ok=True)
    else:
        with suppress(WriteError):  # the marker stays as it is, and the next try comes sooner
            write_private(marker, context.clock().isoformat().encode())
    if published and published.error:  # every scan and change tries to publish
        left.append(f"The target, until `publish` succeeds. {published.error}")
    return left


def _lock_file(context: Context, base: Base) -> Path:
    return context.layout.lock_file("erase", base.name)
