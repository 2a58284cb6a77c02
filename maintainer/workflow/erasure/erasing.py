"""Erasing cases: the one command that destroys. It says what it could not reach."""

import json
from dataclasses import replace

import numpy as np

from maintainer.arrays import Mask
from maintainer.errors import InputError, NotFoundError, RefusedError
from maintainer.formats.cells.columns import keys_of
from maintainer.formats.naming import respelled
from maintainer.store.tables import State
from maintainer.store.tombstones import Tombstones
from maintainer.wording import count
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.revisions import (
    Draft,
    Head,
    changed,
    changing,
    head_of,
    write_revision,
)
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.cases.admitting import subjects_of
from maintainer.workflow.cases.selecting import Selection
from maintainer.workflow.context import Context
from maintainer.workflow.erasure import clearing, unreached
from maintainer.workflow.erasure.earlier import all_versions, former_versions, once_of_subjects
from maintainer.workflow.erasure.rewriting import rewrite_definition_file, rewrite_store
from maintainer.workflow.erasure.traces import Traces
from maintainer.workflow.results import Changed, Erased

Subjects = list[str]
_DONE = "These cases were already erased."


def erase(
    context: Context,
    name: str,
    selection: Selection | Subjects,
    reason: str,
    *,
    dry_run: bool,
    yes: bool,
) -> Erased:
    """Destroy the selected cases, or all of some subjects' cases, in every revision.

    Conditions need `yes`, since one wrong sign could select every case. To name erased cases
    again is no fault, and clears up again.
    """
    if dry_run:
        return _preview(context, name, selection)
    if isinstance(selection, Selection) and selection.where and not yes:
        selected = count(len(_preview(context, name, selection).would_erase), "case")
        raise RefusedError(
            f"--where selects {selected}, and erasing cannot be undone. "
            "List them with --dry-run, and then add --yes (in Python, yes=True)."
        )
    base = head_of(context, name).base  # this finishes an earlier erasure, whatever follows
    with clearing.erasure_under_way(context, base):
        # A running scan would store the cases' ranges afterwards, and a backup go unlisted.
        with context.lock("scan", name), context.lock("backup"), changing(context, name) as head:
            done, left = _erase_in_store(context, head, selection, reason)
        left += clearing.clear_up(context, base)
    return Erased(**vars(done), unreached=[*left, *unreached.out_of_reach(context, head)])


def _preview(context: Context, name: str, selection: Selection | Subjects) -> Erased:
    with changing(context, name) as head:
        stored = head.snapshot(context)
        ids = stored.versions.ids.filter(_chosen(context, head, stored, selection)[0])
        return Erased(**vars(head.unchanged()), would_erase=ids.to_pylist())


def _erase_in_store(
    context: Context, head: Head, selection: Selection | Subjects, reason: str
) -> tuple[Changed, list[str]]:
    """Return the change, and the places in the workspace that it could not clear."""
    stored = head.snapshot(context)
    chosen, subjects = _chosen(context, head, stored, selection)
    clearing.mark_unfinished(context, head.base)
    staying = stored.take(~chosen)
    former = former_versions(context, head, staying)
    reassigned = list(unreached.reassigned(once_of_subjects(former, head.definition, subjects)))
    if not chosen.any():
        return head.unchanged("No such case is left to erase." if reassigned else _DONE), reassigned
    cases = stored.take(chosen)
    traces = Traces(all_versions(context, head, cases.versions.numbers), staying, former)
    details = selection.for_trail() if isinstance(selection, Selection) else {}
    # Every stored definition loses these rules too, so no later report can tell that they went.
    lost = settings.lost_protection(head.definition, traces.definition_without(head.definition))
    if lost:
        details["loosened"] = lost
    draft = replace(_draft(context, head, cases, traces, reason), details=details)
    ids = cases.versions.ids.to_pylist()
    with context.writing() as writer:
        tombstones = Tombstones(writer.session, head.base.id)
        tombstones.add(writer, "id", ids)
        tombstones.add(writer, "subject", subjects)
        left = rewrite_store(writer, head, draft.moved, traces)
        revision = write_revision(writer, head.base, head.revision, head.definition_id, draft)
        # Before the commit: a file that still named the cases would go back on record as an edit.
        notes = rewrite_definition_file(context, head, traces)
    notes += [f"Warning: {one}. Set it again if later cases need it." for one in lost]
    left += unreached.named_elsewhere(context, head, ids, traces)
    return changed(head.base, revision, *notes), left + reassigned


def _chosen(
    context: Context, head: Head, stored: Snapshot, selection: Selection | Subjects
) -> tuple[Mask, Subjects]:
    """Return which of the stored cases to erase, and any subjects that were named."""
    with context.store.reading() as session:
        tombstones = Tombstones(session, head.base.id)
    if not isinstance(selection, Selection):
        return _of_subjects(context, head, stored, selection, tombstones)
    ids = [one for one in selection.ids if not tombstones.holds("id", one.strip())]
    if not (ids or selection.where):
        return np.zeros(len(stored.versions), bool), []
    numbers = replace(selection, ids=ids).numbers(context, head)
    return np.isin(stored.versions.numbers, numbers), []


def _of_subjects(
    context: Context, head: Head, stored: Snapshot, subjects: Subjects, tombstones: Tombstones
) -> tuple[Mask, Subjects]:
    definition = respelled(head.definition, json.loads(head.base.columns))
    if not definition.subject:
        raise InputError(f"{head.base.name} has no subject column. Name ids, or use --where.")
    codes, known = subjects_of(stored.table, definition)
    keys = keys_of(subjects, definition.subject in definition.exact)
    places = {key: place for place, key in enumerate(known)}
    for given, key in zip(subjects, keys, strict=True):
        if key in places or tombstones.holds("subject", key):
            continue
        if not once_of_subjects(former_versions(context, head, stored), definition, [key]):
            raise NotFoundError(f"No case of {head.base.name} has the subject {given!r}.")
    return np.isin(codes, [places[key] for key in keys if key in places]), keys


def _draft(context: Context, head: Head, cases: Snapshot, traces: Traces, reason: str) -> Draft:
    numbers = cases.versions.numbers
    ranges = scaling.after_dropping(context, head, numbers)
    return Draft(
        action="erase",
        reason=traces.blanked(reason, is_about_them=True),
        scaling=traces.refitted(ranges, head.definition, head.revision.cases),
        chosen_at=head.revision.chosen_at,
        moved=numbers,
        old_states=cases.states,
        new_states=np.full(len(numbers), State.ERASED),
    )
