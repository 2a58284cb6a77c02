"""The audit chain: each event hashes the one before it, and the digests of what it wrote."""

import hashlib
import hmac
import json
import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from sqlmodel import Session, SQLModel, col, select

from maintainer.store.database import StoreError
from maintainer.store.tables import Counter, Event, Ledger, Seal, Sealed

Channel = Literal["cli", "python", "web", "api", "schedule"]
EXPORTED = (*Event.model_fields, "seals")


@dataclass(frozen=True)
class Actor:
    """Who acts, and which way they came."""

    name: str
    channel: Channel


class Writer:
    """One actor's write transaction. What is added here is sealed by the next event."""

    def __init__(self, session: Session, actor: Actor, now: datetime) -> None:
        self.session = session
        self.actor = actor
        self.now = now
        self.unlogged: dict[str, str] = {}
        self._ledger = ledger_of(session)

    @property
    def who(self) -> dict[str, Any]:
        """The actor, as a row's fields."""
        return {"actor": self.actor.name, "channel": self.actor.channel}

    def next_id(self, table: type[SQLModel]) -> int:
        """Return a number that no row of the table has had."""
        name = str(table.__tablename__)
        counter = self.session.get(Counter, name) or Counter(name=name, last=0)
        counter.last += 1
        self.session.add(counter)
        return counter.last

    def add(self, *rows: Sealed) -> None:
        """Store and seal rows."""
        self.session.add_all(rows)
        self.session.flush()
        for row in rows:
            self.seal(row.seal_name, row_digest(self._ledger.secret, row))

    def seal(self, name: str, digest: str) -> None:
        """Have the next event vouch for a digest."""
        self.unlogged[name] = digest

    def log(self, action: str, base: str | None, reason: str = "", /, **details: Any) -> None:
        """Append an event. Pass no case's id or values."""
        event = Event(
            number=self._ledger.events + 1,
            at=self.now,
            actor=self.actor.name,
            channel=self.actor.channel,
            action=action,
            base=base,
            reason=reason,
            details=json.dumps(details, sort_keys=True, allow_nan=False),
            salt=secrets.token_hex(16),
            text_digest="",
            previous=self._ledger.head,
            hash="",
        )
        event.text_digest = text_digest(event)
        event.hash = event_hash(event, self.unlogged)
        self._ledger.events, self._ledger.head = event.number, event.hash
        seals = [Seal(event=event.number, name=n, digest=d) for n, d in self.unlogged.items()]
        self.session.add_all([event, *seals])
        self.unlogged = {}


def ledger_of(session: Session) -> Ledger:
    """Return the chain's head."""
    if ledger := session.get(Ledger, 1):
        return ledger
    raise StoreError("The head of the audit trail is missing. Restore the store from a backup.")


def event_hash(event: Event, seals: Mapping[str, str]) -> str:
    """Hash all of an event. It takes no key, so that anyone can check an exported trail."""
    content = event.model_dump(exclude={"hash", "reason", "details", "salt"}) | {"seals": seals}
    return hashlib.sha256(_canonical(content)).hexdigest()


def text_digest(event: Event) -> str:
    """Digest an event's reason and details with its salt."""
    content = event.model_dump(include={"reason", "details", "salt"})
    return hashlib.sha256(_canonical(content)).hexdigest()


def text_seal_name(event: Event) -> str:
    """Name the seal of an event's text, which it has only once `erase` has blanked some of it."""
    return f"text/{event.number}"


def exported_events(session: Session) -> list[dict[str, Any]]:
    """Return every event with its seals, spelled as they were hashed."""
    seals: dict[int, dict[str, str]] = defaultdict(dict)
    for number, name, digest in session.exec(select(Seal.event, Seal.name, Seal.digest)):
        seals[number][name] = digest
    return [
        {name: getattr(event, name) for name in Event.model_fields}
        | {"at": _as_text(event.at), "seals": dict(sorted(seals[event.number].items()))}
        for event in session.exec(select(Event).order_by(col(Event.number)))
    ]


def row_digest(secret: bytes, row: Sealed) -> str:
    """Digest a row under the store's key, so that the trail gives away none of its values.

    Empty fields are left out: a migration may add a nullable column and break no seal.
    """
    content = _canonical(row.model_dump(exclude_none=True, warnings=False))
    return hmac.new(secret, content, "sha256").hexdigest()


def file_seal_name(path: str) -> str:
    """Name the seal of a file, given its path from the reports folder."""
    return f"report/{path}"


def file_digest(file: Path) -> str | None:
    """Return a file's SHA-256, or None if it is gone."""
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except FileNotFoundError, IsADirectoryError, NotADirectoryError:
        return None


def vouches_for(session: Session, name: str, digest: str | None) -> bool:
    """Tell whether the latest seal of that name is this digest, in an unaltered event."""
    query = select(Event).join(Seal, col(Seal.event) == Event.number).where(Seal.name == name)
    event = session.exec(query.order_by(col(Event.number).desc()).limit(1)).first()
    if event is None:
        return False
    rows = session.exec(select(Seal).where(Seal.event == event.number))
    seals = {seal.name: seal.digest for seal in rows}
    return seals[name] == digest and event_hash(event, seals) == event.hash


def is_intact(session: Session, row: Sealed) -> bool:
    """Tell whether a row is as the trail recorded it."""
    return vouches_for(session, row.seal_name, row_digest(ledger_of(session).secret, row))


def _canonical(content: Mapping[str, Any]) -> bytes:
    return json.dumps(content, sort_keys=True, separators=(",", ":"), default=_as_text).encode()


def _as_text(value: datetime | bytes) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="microseconds")
    return hashlib.sha256(value).hexdigest()
