"""Bringing a base in step with its source. Vanished rows are only noted: a plan takes them out."""

import json
from dataclasses import dataclass, field, replace

import numpy as np

from maintainer.arrays import Ints
from maintainer.config.links import Source
from maintainer.errors import InputError
from maintainer.formats import CaseTable
from maintainer.formats.cells.columns import find_column
from maintainer.formats.limits import check_shape
from maintainer.store import records
from maintainer.store.marks import read_marks
from maintainer.store.numbersets import pack_numbers, unpack_numbers
from maintainer.store.outside import LinkError
from maintainer.store.tables import Aspect, SourceState, State
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Draft, Head, changing, commit_draft
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.cases.admitting import (
    UNKNOWN,
    admitted,
    arrival_warnings,
    classes_with,
    once_erased,
    places_in,
)
from maintainer.workflow.cases.comparing import replaced_values
from maintainer.workflow.cases.origins import origins_of
from maintainer.workflow.cases.retaining import add_cases
from maintainer.workflow.cases.revising import write_correction
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.merging import merged
from maintainer.workflow.exchange.sources import Fetched, fetch
from maintainer.workflow.failures import full_message
from maintainer.workflow.results import Synced

FEW_REVISIONS = 20  # so many may change in a base of any size


@dataclass(frozen=True)
class _Applied:
    """What a source's rows did, and the numbers of the cases that it holds."""

    synced: Synced = field(default_factory=Synced)
    present: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    warnings: list[str] = field(default_factory=list)


def sync(context: Context, name: str, source: Source, head: Head) -> tuple[Synced, list[str]]:
    """Retain the source's new rows and revise its changed ones. A faulty row stops them all.

    Also return the warnings that `retain` would give of those rows, which may quote a cell.
    """
    context.progress(f"Reading the source of {name}", 0, 0)
    try:
        fetched = fetch(context.layout, source, head.definition.reading)
        with changing(context, name) as head:
            stored = head.snapshot(context)
            applied = _apply(context, head, source, stored, fetched) if fetched else _Applied()
            return _note_state(context, head, source, stored, applied), applied.warnings
    except InputError as error:
        failure = LinkError(f"The source of {name} was not synced.")
        failure.add_note(full_message(error))
        raise failure from None


def _apply(
    context: Context, head: Head, source: Source, stored: Snapshot, fetched: Fetched
) -> _Applied:
    table = admitted(head, fetched.file)
    places = places_in(stored.versions.ids, table.ids)
    erased = once_erased(context, head, table, places == UNKNOWN)
    present = stored.versions.numbers[places[(places != UNKNOWN) & ~erased]]
    usable = ~erased
    if fetched.may_be_cut and len(_missing(source, stored, _seen(context, head, present), present)):
        usable[-1] = False
    is_new, known = usable & (places == UNKNOWN), np.flatnonzero(usable & (places != UNKNOWN))
    new, known = table.take(is_new), known[np.argsort(places[known])]
    names = json.loads(head.base.columns)
    columns = {find_column(own, names) or "" for own in fetched.file.columns}
    revised = merged(context, head, stored.take(places[known]), table.take(known), columns)
    # Limits are checked before the first revision, so that a refused source changes nothing.
    check_shape(head.base.name, cases=head.revision.cases + len(new))
    _refuse_mass_revision(head, source, stored, revised)
    if len(new):
        classes_with(context, head, new, revised.versions.numbers)
    warnings = _warnings(context, head, "New rows", new)
    if len(revised.versions):
        warnings += _warnings(context, head, "Changed rows", revised.table)
        revision = write_correction(context, head, revised, "sync", "Changed in the source.", {})
        head = replace(head, revision=revision)
    head, returned = _bring_back(context, head, stored, present)
    added = head.revision.cases + 1 + np.arange(len(new))
    if len(new):
        artificial = origins_of(fetched.file).artificial[is_new]
        add_cases(context, head, new, artificial, "New in the source.")
    synced = Synced(len(new), len(revised.versions), returned, erased=int(erased.sum()))
    return _Applied(synced, np.concatenate([present, added]), warnings)


def _refuse_mass_revision(head: Head, source: Source, stored: Snapshot, revised: Snapshot) -> None:
    """A shifted column or a changed unit would otherwise be served before anyone had looked."""
    cases = len(stored.versions)
    limit = max(FEW_REVISIONS, source.max_revised_share * cases)
    if len(revised.versions) <= limit:
        return
    old = stored.take(places_in(stored.versions.ids, revised.versions.ids))
    replaced = replaced_values(old.table, revised.table, head.definition)
    if (changed := np.any([*replaced.values()], axis=0).sum()) > limit:
        worst = max(replaced, key=lambda name: replaced[name].sum())
        raise LinkError(
            f"The source of {head.base.name} would change {changed:,} of {cases:,} cases, most "
            f"often in {worst}, so it was not synced. Check its columns and units. If they are "
            "right, raise source.max_revised_share for one scan."
        )


def _warnings(context: Context, head: Head, heading: str, rows: CaseTable) -> list[str]:
    found = arrival_warnings(context, head, rows) if len(rows) else []
    return [f"{heading}: {warning}" for warning in found]


def _bring_back(context: Context, head: Head, stored: Snapshot, present: Ints) -> tuple[Head, int]:
    """Give rows that a plan struck as vanished their old state. Those a person struck stay so."""
    invalid = np.intersect1d(stored.versions.numbers[stored.states == State.INVALID], present)
    if not len(invalid):
        return head, 0
    states = np.full(len(invalid), State.INVALID)
    with context.store.reading() as session:
        for revision in records.revisions_by(session, head.base.id, "commit", "invalidate"):
            own = np.flatnonzero(invalid <= revision.cases)
            earlier = records.revision_of(session, head.base, revision.number - 1)
            was, now = (
                read_marks(session, one, Aspect.STATE, invalid[own])[invalid[own]]
                for one in (earlier, revision)
            )
            struck = (now == State.INVALID) & (was != now)
            states[own[struck]] = was[struck] if revision.action == "commit" else State.INVALID
    if not len(moved := invalid[states != State.INVALID]):
        return head, 0
    draft = Draft(
        action="sync",
        reason="Back in the source.",
        scaling=scaling.after_adding(context, head, head.snapshot(context, moved).table),
        chosen_at=head.revision.chosen_at,
        moved=moved,
        old_states=np.full(len(moved), State.INVALID),
        new_states=states[states != State.INVALID],
    )
    commit_draft(context, head, draft)
    with context.store.reading() as session:
        return replace(head, revision=records.latest_revision(session, head.base.id)), len(moved)


def _seen(context: Context, head: Head, present: Ints) -> Ints:
    """Return the cases that the source has ever held. With one imported case, it held them all."""
    with context.store.reading() as session:
        if state := session.get(SourceState, head.base.id):
            return np.union1d(unpack_numbers(state.seen), present)
        imported = records.revision_of(session, head.base, 1).cases
    return (
        np.union1d(np.arange(1, imported + 1), present) if (present <= imported).any() else present
    )


def _missing(source: Source, stored: Snapshot, seen: Ints, present: Ints) -> Ints:
    evidence = stored.versions.numbers[stored.states <= State.RETIRED]
    return evidence[np.isin(evidence, seen) & ~np.isin(evidence, present) & source.complete]


def _note_state(
    context: Context, head: Head, source: Source, stored: Snapshot, applied: _Applied
) -> Synced:
    seen = _seen(context, head, applied.present)
    missing = _missing(source, stored, seen, applied.present)
    synced = replace(applied.synced, vanished=len(missing))
    with context.writing() as writer:
        last = writer.session.get(SourceState, head.base.id)
        has_lost = not np.isin(missing, unpack_numbers(last.missing if last else None)).all()
        has_changed = has_lost or synced.added or synced.revised or synced.returned
        state = SourceState(
            base_id=head.base.id,
            read_at=writer.now,
            changed_at=last.changed_at if last and not has_changed else writer.now,
            seen=pack_numbers(seen),
            missing=pack_numbers(missing),
        )
        writer.session.merge(state)
        if has_changed:
            writer.log("source", head.base.name, **vars(synced))
    return synced
