"""Making a base's next revision."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from maintainer import formats
from maintainer.arrays import Ints
from maintainer.config import Definition
from maintainer.errors import SettingsError
from maintainer.formats.cells.columns import name_key
from maintainer.plan.proposal import Scaling
from maintainer.store import records
from maintainer.store.marks import read_marks, write_marks
from maintainer.store.tables import Aspect, Base, Revision, State
from maintainer.store.trail import Writer
from maintainer.store.versions import Versions, write_versions
from maintainer.workflow.bases import settings
from maintainer.workflow.bases.reasons import fit_for_trail
from maintainer.workflow.bases.snapshot import Snapshot, load_snapshot
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed
lazy from maintainer.similarity import check_similarity
lazy from maintainer.workflow.erasure.clearing import finish_erasure

LISTED_IN_EVENT = 100
_NO_USER = "settings file"  # no user can have this name
_MEASURED_BY = {"similarity", "columns", "label", "subject"}
_PROTECTED_BY = {"protect", "columns", "missing", "reading", "exact"}


def _no_cases() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Head:
    """A base's latest revision, and its definition as the file now has it."""

    base: Base
    revision: Revision
    definition_id: int
    definition: Definition

    def snapshot(self, context: Context, numbers: Ints | None = None) -> Snapshot:
        """Load the numbered cases, or all."""
        with context.store.reading() as session:
            return load_snapshot(session, self.base, self.revision, self.definition, numbers)

    def marks(self, context: Context, aspect: Aspect, wanted: Ints | None = None) -> Ints:
        """Return a state or flag by case number, of all cases or at least the wanted."""
        with context.store.reading() as session:
            return read_marks(session, self.revision, aspect, wanted)

    def unchanged(self, *notes: str) -> Changed:
        """Report that a command found nothing to change."""
        return Changed(self.base.name, self.revision.number, 0, self.revision.active, list(notes))


@dataclass(frozen=True, eq=False, kw_only=True)
class Draft:
    """What a revision will do. Case numbers past the head's are new cases."""

    action: str
    reason: str
    scaling: Scaling
    chosen_at: int | None
    plan_id: int | None = None
    versions: Versions | None = None
    moved: Ints = field(default_factory=_no_cases)  # go from `old_states` to `new_states`
    old_states: Ints = field(default_factory=_no_cases)
    new_states: Ints = field(default_factory=_no_cases)
    flagged: Ints = field(default_factory=_no_cases)  # get `protected`
    protected: bool = True
    relabelled: Ints = field(default_factory=_no_cases)  # of `versions`; they get `artificial`
    artificial: bool = True
    most_classes: int | None = None
    details: dict[str, Any] = field(default_factory=dict)  # for the trail

    @property
    def touched(self) -> Ints:
        written = _no_cases() if self.versions is None else self.versions.numbers
        return np.flatnonzero(np.bincount(np.concatenate([written, self.moved, self.flagged])))


@contextmanager
def changing(context: Context, name: str) -> Iterator[Head]:
    """Yield a base's head, which no one else can move until the block ends.

    An interrupted erasure is finished first, and an edit of the definition is put on record.
    """
    base = context.base(name)
    if context.layout.unfinished_erasure(name).exists():
        finish_erasure(context, base)
    with context.lock("change", name):
        definition = settings.definition_on_disk(context.layout, name)
        with context.store.reading() as session:
            revision = records.latest_revision(session, base.id)
            definition_id = records.latest_definition(session, base.id).id
            known = settings.stored_definition(session, definition_id)
        head = Head(base, revision, definition_id, definition)
        if settings.for_record(definition) != known:
            _check_edit(context, head, known)
            head = replace(head, definition_id=_record_edit(context, base, known, definition))
        yield head


def head_of(context: Context, name: str) -> Head:
    """Return a base's head as of now, with any edit of its definition on record."""
    with changing(context, name) as head:
        return head


def commit_draft(context: Context, head: Head, draft: Draft, *notes: str) -> Changed:
    """Make a revision in a transaction of its own."""
    with context.writing() as writer:
        revision = write_revision(writer, head.base, head.revision, head.definition_id, draft)
    return changed(head.base, revision, *notes)


def changed(base: Base, revision: Revision, *notes: str) -> Changed:
    """Report a new revision."""
    return Changed(base.name, revision.number, revision.changed, revision.active, list(notes))


def write_revision(
    writer: Writer, base: Base, parent: Revision | None, definition_id: int, draft: Draft
) -> Revision:
    """Store a revision, its cases and marks, and the event that seals them."""
    touched = draft.touched
    reason = fit_for_trail(writer.session, base, draft.reason, draft.versions)
    revision = Revision(
        base_id=base.id,
        number=parent.number + 1 if parent else 1,
        action=draft.action,
        at=writer.now,
        **writer.who,
        reason=reason,
        plan_id=draft.plan_id,
        definition_id=definition_id,
        scaling=json.dumps(draft.scaling),
        chosen_at=draft.chosen_at,
        changed=len(touched),
        most_classes=_most_classes(parent, definition_id, draft),
        **_counts_after(parent, draft),
    )
    writer.add(revision)
    if draft.versions is not None:
        write_versions(writer, revision, draft.versions)
    write_marks(writer, revision, Aspect.STATE, draft.moved, draft.new_states)
    write_marks(writer, revision, Aspect.PROTECTED, draft.flagged, int(draft.protected))
    write_marks(writer, revision, Aspect.ARTIFICIAL, draft.relabelled, int(draft.artificial))
    details = {"revision": revision.number, "changed": len(touched), "active": revision.active}
    if len(draft.relabelled):
        details["artificial" if draft.artificial else "made_real"] = len(draft.relabelled)
    listed = {"cases": touched.tolist()} if len(touched) <= LISTED_IN_EVENT else {}
    writer.log(draft.action, base.name, reason, **details, **listed, **draft.details)
    return revision


def _most_classes(parent: Revision | None, definition_id: int, draft: Draft) -> int | None:
    """Carry the bound on the classes over a revision that cannot have added one."""
    may_add = draft.versions is not None or (draft.old_states == State.INVALID).any()
    if parent is None or may_add or parent.definition_id != definition_id:
        return draft.most_classes
    return parent.most_classes


def _counts_after(parent: Revision | None, draft: Draft) -> dict[str, Any]:
    old = {name: getattr(parent, name, 0) for name in ("cases", "active", "retired", "invalid")}
    new = 0 if draft.versions is None else int((draft.versions.numbers > old["cases"]).sum())
    gained, lost = (
        np.bincount(states, minlength=len(State)) for states in (draft.new_states, draft.old_states)
    )
    net = (gained - lost).tolist()
    return {
        "cases": old["cases"] + new,
        "active": old["active"] + new + net[State.ACTIVE],
        "retired": old["retired"] + net[State.RETIRED],
        "invalid": old["invalid"] + net[State.INVALID],
    }


def _check_edit(context: Context, head: Head, known: Definition) -> None:
    """Refuse a definition that does not fit the stored cases, so that none is ever recorded."""
    file = context.layout.definition(head.base.name)
    if name_key(head.definition.id or "") != name_key(known.id or ""):
        raise SettingsError(
            f"Fix {file}: a base's ids never change, so `id` must stay "
            f"{repr(known.id) if known.id else 'unset'}. To use other ids, import under a new name."
        )
    snapshot = head.snapshot(context)
    to_check = head.definition
    if _agree_on(_PROTECTED_BY, head.definition, known):  # a rule outlasts the cases that met it
        to_check = to_check.model_copy(update={"protect": ()})
    formats.check_definition(to_check, snapshot.table, str(file))
    cases, _ = formats.to_cases(snapshot.in_evidence().table, head.definition)
    # A category that was retained since the measure was set must not hold up other edits.
    if not _agree_on(_MEASURED_BY, head.definition, known):
        check_similarity(head.definition.similarity, cases.features)


def _agree_on(names: set[str], one: Definition, other: Definition) -> bool:
    return one.model_dump(include=names) == other.model_dump(include=names)


def _record_edit(context: Context, base: Base, known: Definition, edited: Definition) -> int:
    if context.actor.channel in ("web", "api"):  # such a user only came upon the edit
        context = replace(context, actor=replace(context.actor, name=_NO_USER))
    with context.writing() as writer:
        definition_id = settings.store_definition(writer, base, edited)
        changes, loosened = settings.edits(known, edited), settings.loosened(known, edited)
        reason = f"Found bases/{base.name}.toml edited."
        writer.log("settings", base.name, reason, changes=changes, loosened=loosened)
    return definition_id
