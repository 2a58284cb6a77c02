"""Keeping each base's served revision in memory, and checking before every query that it holds."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from sqlalchemy import text

from maintainer.store import records
from maintainer.store.database import Store, StoreError
from maintainer.workflow.context import Context
lazy from maintainer.workflow.queries.served import Served, serve

WATCH_SECONDS = 2.0
_LATEST = text(
    "SELECT (SELECT max(number) FROM revisions WHERE base_id = :base), "
    "(SELECT max(number) FROM rule_versions WHERE base_id = :base), "
    "(SELECT max(id) FROM runs)"
)


class _Stamp(NamedTuple):
    """What changes whenever an answer could."""

    definition: bytes | None
    revision: int
    rules_version: int | None
    scan: int | None


type _Held = tuple[_Stamp, Served]  # an alias, so that the field below does not load numba


@dataclass(eq=False)
class _Slot:
    """Holds one base's served revision."""

    base_id: int
    loading: threading.Lock = field(default_factory=threading.Lock)
    held: _Held | None = None


_slots: WeakKeyDictionary[Store, dict[str, _Slot]] = WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_slots.clear)  # their watchers stayed with the parent


def served_now(context: Context, name: str) -> Served:
    """Return a base as it stands. Queries that are under way keep the revision they began with."""
    slots = _slots.setdefault(context.store, {})
    if (slot := slots.get(name)) is None:
        slot = slots.setdefault(name, new := _Slot(context.base(name).id))
        if slot is new:
            watch = (ref(context.store), ref(slot))
            threading.Thread(target=_watch, args=watch, name="erasures", daemon=True).start()
    if (held := slot.held) and _holds(*held, _stamp(context, name, slot)):
        return held[1]
    with slot.loading:
        stamp, held = _stamp(context, name, slot), slot.held
        if not (held and _holds(*held, stamp)):
            held = slot.held = stamp, serve(context, name, held and held[1])
        return held[1]


def forget_served(store: Store, name: str) -> None:
    """Drop what this process holds of a base. Other processes notice within seconds."""
    if slot := _slots.get(store, {}).get(name):
        slot.held = None


def _holds(then: _Stamp, served: Served, now: _Stamp) -> bool:
    """A scan alone changes an answer only by measuring active cases that were unmeasured."""
    return then == (now if served.is_unmeasured else now._replace(scan=then.scan))


def _stamp(context: Context, name: str, slot: _Slot) -> _Stamp:
    with context.store.explaining_faults(), context.store.engine.connect() as connection:
        latest = connection.execute(_LATEST, {"base": slot.base_id}).one()
    with suppress(OSError):
        return _Stamp(context.layout.definition(name).read_bytes(), *latest)
    return _Stamp(None, *latest)


def _watch(store: ref[Store], slot: ref[_Slot]) -> None:
    """Until the workspace is gone, see that no erased value waits in memory for a query."""
    while _drop_if_erased(store(), slot()):
        time.sleep(WATCH_SECONDS)


def _drop_if_erased(store: Store | None, slot: _Slot | None) -> bool:
    if store is None or slot is None:
        return False
    if (held := slot.held) and _may_be_erased(store, slot.base_id, held[1].head.revision.number):
        slot.held = None
    return True


def _may_be_erased(store: Store, base_id: int, since: int) -> bool:
    if store.file and not store.file.exists():
        return True
    try:
        with store.reading() as session:
            return any(
                one.number > since for one in records.revisions_by(session, base_id, "erase")
            )
    except StoreError:
        return True
