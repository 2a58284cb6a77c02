"""Checking the chain, and everything that its events vouch for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, col, select

from maintainer.store.changes import changes_seal_name, read_changes
from maintainer.store.database import StoreError
from maintainer.store.marks import digests_of_marks
from maintainer.store.rule_tables import SEALED_TABLES
from maintainer.store.tables import Base, Event, Ledger, Plan, PlanChange, Seal
from maintainer.store.trail import (
    event_hash,
    file_digest,
    file_seal_name,
    ledger_of,
    row_digest,
    text_digest,
    text_seal_name,
)
from maintainer.store.versions import audit_versions

_WORDING = {
    "revision": "Revision {1} of {base}",
    "cases": "The list of cases in revision {1} of {base}",
    "states": "The list of case states in revision {1} of {base}",
    "flags": "The list of case flags in revision {1} of {base}",
    "rules": "Version {1} of the rules of {base}",
    "changes": "The list of changes in plan {0}",
    "figures": "The record of figures for plan {0}",
    "decision": "The decision on plan {0}",
    "text": "The text of event {0}",
    "report": "The report file {path}",
}


@dataclass(frozen=True)
class Verification:
    """What `audit verify` found. `head` is the hash of the last event."""

    ok: bool
    events: int
    head: str
    reports: int
    faults: list[str]


def verify(session: Session, reports: Path, kept_head: str | None = None) -> Verification:
    """Compare the store and the report files with what the trail says of them.

    `kept_head` is a head from earlier, which the chain must still pass through.
    """
    ledger = ledger_of(session)
    seals = list(session.exec(select(Seal).order_by(col(Seal.event))))
    vouched = {seal.name: seal.digest for seal in seals}
    try:
        faults = list(_broken_links(session, ledger, seals))
        found, altered_cases = _digests_of_store(session, ledger.secret)
    except (ValueError, TypeError, StoreError) as error:  # SQLite lets any value into any column
        fault = f"A row was altered so that it cannot be read: {error}"
        return Verification(False, ledger.events, ledger.head, 0, [fault])
    prefix = file_seal_name("")
    files = [name for name in vouched if name.startswith(prefix)]
    for name in files:
        if digest := file_digest(reports / name.removeprefix(prefix)):
            found[name] = digest
    bases = {str(base.id): base.name for base in session.exec(select(Base))}
    faults += altered_cases + list(_mismatches(vouched, found, bases))
    if kept_head is not None:
        query = select(Event.number).where(Event.hash == kept_head.strip().lower())
        if session.exec(query).first() is None:
            faults.append("No event has the head that was kept: the trail was cut or rebuilt.")
    return Verification(not faults, ledger.events, ledger.head, len(files), faults)


def _broken_links(session: Session, ledger: Ledger, seals: list[Seal]) -> Iterator[str]:
    by_event: dict[int, dict[str, str]] = defaultdict(dict)
    for seal in seals:
        by_event[seal.event][seal.name] = seal.digest
    number, previous = 0, ""
    for event in session.exec(select(Event).order_by(col(Event.number))):
        if event.number != number + 1:
            yield _missing_events(number + 1, event.number - 1)
        elif event.previous != previous:
            yield f"Event {event.number} does not follow the event before it."
        is_as_hashed = event_hash(event, by_event.pop(event.number, {})) == event.hash
        if not is_as_hashed or (event.salt and text_digest(event) != event.text_digest):
            yield f"Event {event.number} was altered or moved."
        number, previous = event.number, event.hash
    if number < ledger.events:
        yield _missing_events(number + 1, ledger.events)
    elif (number, previous) != (ledger.events, ledger.head):
        yield "The last event is not the head of the chain."
    yield from (f"Seals name event {lost}, which the trail does not hold." for lost in by_event)


def _missing_events(first: int, last: int) -> str:
    if last <= first:
        return f"Event {first} is missing."
    return f"Events {first} to {last} are missing."


def _digests_of_store(session: Session, secret: bytes) -> tuple[dict[str, str], list[str]]:
    found = digests_of_marks(session)
    blanked = session.exec(select(Event).where(Event.salt == ""))
    found |= {text_seal_name(event): text_digest(event) for event in blanked}
    for table in SEALED_TABLES:
        rows = session.exec(select(table).execution_options(yield_per=100))
        found |= {row.seal_name: row_digest(secret, row) for row in rows}
    for plan_id in {
        *session.exec(select(Plan.id)),
        *session.exec(select(PlanChange.plan_id).distinct()),
    }:
        found[changes_seal_name(plan_id)] = read_changes(session, plan_id)[1]
    altered = []
    for base in session.exec(select(Base)).all():
        digests, numbers = audit_versions(session, base.id)
        found |= digests
        altered += [f"Case number {number} of {base.name} was altered." for number in numbers]
    return found, altered


def _mismatches(
    vouched: dict[str, str], found: dict[str, str], bases: dict[str, str]
) -> Iterator[str]:
    for name in vouched | found:
        if name not in found:
            yield f"{_worded(name, bases)} is missing."
        elif name not in vouched:
            yield f"{_worded(name, bases)} is not in the trail."
        elif found[name] != vouched[name]:
            yield f"{_worded(name, bases)} was altered."


def _worded(name: str, bases: dict[str, str]) -> str:
    kind, _, path = name.partition("/")
    keys = [*path.split("/"), ""]
    wording = _WORDING.get(kind.partition("-")[0], "The record of {kind} {path}")
    return wording.format(*keys, kind=kind, path=path, base=bases.get(keys[0], "a lost base"))
