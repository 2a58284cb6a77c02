"""Erasing cases: the one command that destroys. It says what it could not reach."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from sqlmodel import col, select

from maintainer.arrays import Ints
from maintainer.errors import InputError, NotFoundError
from maintainer.formats import CaseTable
from maintainer.formats.columns import keys_of
from maintainer.formats.naming import respelled
from maintainer.store import erasure, records
from maintainer.store.tables import Event, PlanFigures, Revision, State, StoredDefinition
from maintainer.store.tombstones import Tombstones
from maintainer.store.trail import Writer
from maintainer.store.versions import numbers_of_ids, revisions_of_cases
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.revisions import Draft, Head, changed, changing, write_revision
from maintainer.workflow.bases.snapshot import Snapshot, load_snapshot
from maintainer.workflow.cases.admitting import subjects_of
from maintainer.workflow.cases.selecting import Selection
from maintainer.workflow.context import Context
from maintainer.workflow.erasure.rules import clear_rules
from maintainer.workflow.erasure.traces import Traces
from maintainer.workflow.exchange.publishing import publish_base
from maintainer.workflow.layout import write_private
from maintainer.workflow.queries.desk import forget_served
from maintainer.workflow.results import Changed, Erased
from maintainer.workflow.review import plans
from maintainer.workflow.scans.indexing import refresh_index


def erase(
    context: Context, name: str, selection: Selection | list[str], reason: str, dry_run: bool
) -> Erased:
    """Destroy the selected cases, or all of some subjects' cases, in every revision.

    To name erased cases again is no fault, so that an interrupted erasure can be finished.
    """
    base = context.base(name)
    # A running scan holds the cases in memory, and would store their ranges afterwards.
    with context.lock("scan", name), changing(context, name) as head:
        stored = head.snapshot(context)
        numbers, subjects = _chosen(context, head, stored, selection)
        chosen = np.isin(stored.versions.numbers, numbers)
        ids = stored.versions.ids.filter(chosen).to_pylist()
        if dry_run:
            return Erased(**vars(head.unchanged()), would_erase=ids)
        done, left = head.unchanged("These cases were already erased."), list[str]()
        if ids:
            traces = Traces(_versions(context, head, numbers), stored.take(~chosen))
            done, left = _erase(context, head, stored.take(chosen), subjects, traces, reason)
            left += _named_elsewhere(context, head, ids, traces)
    forget_served(context.store, name)
    context.progress("Clearing free pages", 0, 0)
    if not erasure.clear_leftovers(context.store):
        left.append("The store's journal, which a reader kept open. Erase one of the ids again.")
    refresh_index(context)
    if (published := publish_base(context, base)) and published.error:
        left.append(f"The target, until `publish` succeeds. {published.error}")
    return Erased(**vars(done), unreached=[*left, *_out_of_reach(context, head)])


def _chosen(
    context: Context, head: Head, stored: Snapshot, selection: Selection | list[str]
) -> tuple[Ints, list[str]]:
    """Return the numbers of the cases to erase, and any subjects that were named."""
    with context.store.reading() as session:
        tombstones = Tombstones(session, head.base.id)
    if isinstance(selection, Selection):
        ids = [one for one in selection.ids if not tombstones.holds("id", one.strip())]
        if not ids and not selection.where:
            return np.empty(0, np.int64), []
        return replace(selection, ids=ids).numbers(context, head), []
    own = respelled(head.definition, json.loads(head.base.columns))
    if not own.subject:
        raise InputError(f"{head.base.name} has no subject column. Name ids, or use --where.")
    (codes, known), keys = (
        subjects_of(stored.table, own),
        keys_of(selection, own.subject in own.exact),
    )
    places = {key: place for place, key in enumerate(known)}
    for given, key in zip(selection, keys, strict=True):
        if key not in places and not tombstones.holds("subject", key):
            raise NotFoundError(f"No case of {head.base.name} has the subject {given!r}.")
    wanted = [places[key] for key in keys if key in places]
    return stored.versions.numbers[np.isin(codes, wanted)], keys


def _versions(context: Context, head: Head, numbers: Ints) -> list[CaseTable]:
    with context.store.reading() as session:
        return [
            load_snapshot(
                session,
                head.base,
                records.revision_of(session, head.base, one),
                head.definition,
                own,
            ).table
            for one, own in revisions_of_cases(session, head.base.id, numbers).items()
        ]


def _erase(
    context: Context, head: Head, cases: Snapshot, subjects: list[str], traces: Traces, reason: str
) -> tuple[Changed, list[str]]:
    base, numbers = head.base, cases.versions.numbers
    ranges = scaling.after_dropping(context, head, numbers)
    draft = Draft(
        action="erase",
        reason=traces.blanked(reason),
        scaling=traces.refitted(ranges, head.definition, head.revision.cases),
        chosen_at=head.revision.chosen_at,
        moved=numbers,
        old_states=cases.states,
        new_states=np.full(len(numbers), State.ERASED),
    )
    with context.writing() as writer:
        tombstones = Tombstones(writer.session, base.id)
        tombstones.add(writer, "id", cases.versions.ids.to_pylist())
        tombstones.add(writer, "subject", subjects)
        erasure.blank_versions(writer, base.id, numbers)
        left = clear_rules(writer, head, traces)  # first, for it reads only intact versions
        erasure.blank_reasons(writer, base, cache(traces.blanked))
        _refit_scalings(writer, head, traces)
        _rewrite_definitions(writer, head, traces)
        revision = write_revision(writer, base, head.revision, head.definition_id, draft)
    if traces.definition_without(head.definition) == head.definition:
        return changed(base, revision), left
    file = context.layout.definition(base.name)
    write_private(file, traces.file_without(file.read_text("utf-8"), head.definition).encode())
    return changed(base, revision, f"{file} named these cases, and no longer does."), left


def _refit_scalings(writer: Writer, head: Head, traces: Traces) -> None:
    session = writer.session
    revisions = {one.number: one for one in records.revisions_after(session, head.base.id)}
    holders: list[tuple[Revision | PlanFigures, int, int]] = [
        (one, one.definition_id, one.cases) for one in revisions.values()
    ]
    for record in records.plans_of(session, head.base.id):
        figures = records.referred_to(session, PlanFigures, record.plan.id)
        holders.append((figures, record.run.definition_id, revisions[record.run.revision].cases))
    definitions = {key: settings.stored_definition(session, key) for key in {h[1] for h in holders}}
    for row, definition_id, last_case in holders:
        fitted = traces.refitted(
            plans.scaling_from(row.scaling), definitions[definition_id], last_case
        )
        erasure.rewrite(writer, row, scaling=json.dumps(fitted))


def _rewrite_definitions(writer: Writer, head: Head, traces: Traces) -> None:
    session = writer.session
    query = select(StoredDefinition).where(StoredDefinition.base_id == head.base.id)
    for row in session.exec(query).all():
        old = settings.stored_definition(session, row.id)
        new = traces.definition_without(old)
        if new != old:
            erasure.rewrite(writer, row, content=new.model_dump_json())
    for batch in records.batches(session, head.base.id):
        erasure.rewrite(writer, batch, notation=traces.notation_without(batch.notation))


def _named_elsewhere(context: Context, head: Head, ids: list[str], traces: Traces) -> Iterator[str]:
    file = context.layout.definition(head.base.name)
    if traces.blanked(text := file.read_text("utf-8")) != text:
        yield f"{file} still names an erased case. Edit it."
    if traces.blanked(head.definition.description) != head.definition.description:
        yield "Earlier reports, which show the description as it was."
    with context.store.reading() as session:
        for other in records.all_bases(session) if head.definition.id else ():
            is_keyed = settings.last_sound_definition(session, context.layout, other).id
            if is_keyed and numbers_of_ids(session, other.id, ids):
                yield f"The base {other.name} has cases with the same ids. Erase them there too."


def _out_of_reach(context: Context, head: Head) -> Iterator[str]:
    with context.store.reading() as session:
        query = select(Event.details).where(col(Event.action).in_(["backup", "recover"]))
        folders = {json.loads(details)["folder"] for details in session.exec(query)}
    if found := sorted(folder for folder in folders if Path(folder).exists()):
        yield f"Backups: {', '.join(found)}."
    if head.definition.source:
        yield "The source, which is never written to. Its rows for these cases are passed over."
    if head.definition.target and head.definition.target.table:
        yield "Old rows in the free pages and logs of the target's database."
    if context.store.file is None:
        yield "The PostgreSQL server's write-ahead log, replicas and backups."
    yield "The files that the cases came from, earlier exports, and any copy or disk snapshot."
    yield "Reports and plans, which keep each case's number, its label and totals that count it."
