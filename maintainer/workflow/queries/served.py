"""One revision of a base, fitted as its scans measure it and ready to answer."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sqlmodel import col, select

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.errors import InputError, SettingsError
from maintainer.formats.naming import respelled
from maintainer.reasoning import Reasoner, Solver
from maintainer.reasoning.adapting import Adapter
from maintainer.similarity import Index, measure_of
from maintainer.similarity.checking import has_weight
from maintainer.similarity.terms import own_scaling
from maintainer.store import records
from maintainer.store.tables import Plan, Revision, Run, StoredDefinition
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.revisions import Head, head_of
from maintainer.workflow.context import Context
from maintainer.workflow.queries.calibration import Calibration
from maintainer.workflow.queries.joined_index import JoinedIndex
from maintainer.workflow.queries.loaded import LoadedCases
from maintainer.workflow.queries.parsing import QueryParser
lazy from maintainer.similarity.text.corpus import Histories
lazy from maintainer.workflow.rules.rulebook import in_force

MOST_NEWCOMERS = 2000  # past this, loading everything again is about as quick
_RECALIBRATE_SHARE = 0.1
_ANSWERING = ("label", "columns", "missing", "similarity", "reasoner", "solution", "outcome")
_UNMEASURED = (
    "The active cases were chosen under other settings. The retired cases answer too, until a "
    "plan is committed or a scan finds nothing to change."
)
_DEFINITIONS = 5  # to fall back on, so that a faulty edit stops no query

type _Histories = Histories  # an alias, so that the field below does not load it


@dataclass(frozen=True, eq=False)
class Served:
    """The solvers' rows are `loaded.labelled`. Any number of threads may query."""

    head: Head
    notes: Sequence[str]
    loaded: LoadedCases
    parser: QueryParser
    whole: Solver  # answers from the retired cases too
    active: Solver  # from the active ones alone, if they were chosen under these settings
    calibration: Calibration
    rules_version: int | None = None  # of the stored rules, where those answer
    root: Served | None = None  # as last loaded in full, if cases were added to that
    fault: str = ""  # in the definition on disk
    _histories: dict[str, _Histories] = field(default_factory=dict)

    def histories(self, name: str) -> Histories:
        """Return one text column, ready to be searched."""
        if name not in self._histories:
            wording = self.loaded.definition.similarity.text
            self._histories[name] = Histories(self.loaded.texts(name), wording)
        return self._histories[name]

    @property
    def is_unmeasured(self) -> bool:
        """Whether the active cases were chosen under other settings, so that all cases answer."""
        return _UNMEASURED in self.notes

    @cached_property
    def weighted(self) -> Mask:
        """Which features count in the distance."""
        return has_weight(self.loaded.definition.similarity, self.whole.cases.features)

    @cached_property
    def value_ranges(self) -> tuple[Floats, Floats]:
        """Each feature's least and greatest value. NaN for categories, and for dates."""
        cases = self.whole.cases
        ranges = own_scaling(cases)
        ends = [None if f.is_date else ranges.get(f.name) for f in cases.features]
        lows, highs = np.array([own or (np.nan, np.nan) for own in ends]).T
        return lows, highs

    @cached_property
    def amount_ranges(self) -> tuple[Floats, Floats]:
        """Each solution column's least and greatest value."""
        amounts = self.whole.cases.solutions
        assert amounts is not None
        return np.fmin.reduce(amounts), np.fmax.reduce(amounts)


def serve(context: Context, name: str, earlier: Served | None) -> Served:
    """Return a base's latest revision, built on an earlier one where that gives the same."""
    on_record = _on_record(context, name)
    try:
        on_disk = settings.for_record(settings.definition_on_disk(context.layout, name))
        # Only an edit, which must go on record, waits for the base's writers.
        head = on_record[0] if on_disk == on_record[0].definition else head_of(context, name)
        root = earlier and (earlier.root or earlier)
        grown = root and _only_grew(context, root, head) and _extended(context, root, head)
        return grown or _load(context, head)
    except SettingsError, InputError:
        fault = f"bases/{name}.toml cannot be used, and its last sound settings gave this answer."
        for head in on_record:
            with suppress(SettingsError, InputError):
                return replace(_load(context, head), fault=f"{fault} `scan {name}` says why.")
        raise


def _on_record(context: Context, name: str) -> list[Head]:
    """Return the latest revision under each of the latest definitions, newest first."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = records.latest_revision(session, base.id)
        own = select(StoredDefinition.id).where(StoredDefinition.base_id == base.id)
        ids = session.exec(own.order_by(col(StoredDefinition.id).desc()).limit(_DEFINITIONS)).all()
        return [Head(base, revision, one, settings.stored_definition(session, one)) for one in ids]


def _load(context: Context, head: Head) -> Served:
    columns = json.loads(head.base.columns)
    definition = respelled(head.definition, columns)
    loaded = LoadedCases.of(head.snapshot(context), definition)
    if not (len(loaded.labelled) and loaded.cases.features):
        raise InputError(f"{head.base.name} has no labelled case with a feature to answer from.")
    cases, version, rules = _labelled(loaded), None, None
    if definition.reasoner.kind == "rules":
        version, rules, cases = in_force(context, head, cases)
    solver = Reasoner(definition, own_scaling(cases) | scaling.carried(context, head)).fit(cases)
    solver = solver.with_rules(rules) if rules else solver
    active, is_active = solver, loaded.active[loaded.labelled]
    is_unmeasured = not is_active.all() and _was_pruned_otherwise(context, head)
    if not (is_active.all() or is_unmeasured):
        rows = np.flatnonzero(is_active)
        indexes = tuple(JoinedIndex([(index.narrowed(rows), rows)]) for index in solver.indexes)
        # Stored rules owe nothing to the active cases, so no plan may move their support either.
        active = replace(solver if rules else solver.trained_on(is_active), indexes=indexes)
    notes = [_UNMEASURED] if is_unmeasured else []
    parser = QueryParser(columns, definition, cases.features)
    return Served(
        head, notes, loaded, parser, solver, active, Calibration(solver, definition), version
    )


def _was_pruned_otherwise(context: Context, head: Head) -> bool:
    """Tell whether neither a commit nor a scan has chosen the active cases under these settings."""
    # After a revert, the choice that stands is not the last commit's.
    standing = Revision.base_id == head.base.id, Revision.chosen_at == head.revision.chosen_at
    commits = select(Revision.definition_id).where(*standing, Revision.action == "commit")
    scans_that_changed_nothing = select(Run.definition_id).where(
        Run.base_id == head.base.id,
        col(Run.revision).in_(select(Revision.number).where(*standing)),
        Run.outcome == "planned",
        ~col(Run.standing_failed),
        col(Run.id).not_in(select(Plan.run_id)),
    )
    with context.store.reading() as session:
        ids = {*session.exec(commits), *session.exec(scans_that_changed_nothing)}
        measured = [settings.stored_definition(session, one) for one in ids]
    names = (*_ANSWERING, "rules") if head.definition.reasoner.kind == "rules" else _ANSWERING
    return not any(
        all(getattr(then, name) == getattr(head.definition, name) for name in names)
        for then in measured
    )


def _labelled(loaded: LoadedCases) -> Cases:
    is_all = len(loaded.labelled) == len(loaded.cases)
    return loaded.cases if is_all else loaded.cases.take(loaded.labelled)


def _only_grew(context: Context, root: Served, head: Head) -> bool:
    """Tell whether a few cases were retained, and nothing that was fitted would change."""
    then, now = root.head.revision, head.revision
    if (root.head.definition_id, then.scaling) != (head.definition_id, now.scaling):
        return False
    if not (0 < now.cases - then.cases <= MOST_NEWCOMERS and _learns_only_ranges(root)):
        return False
    if root.is_unmeasured and not _was_pruned_otherwise(context, head):
        return False
    with context.store.reading() as session:
        later = records.revisions_after(session, head.base.id, then.number)
    return all(revision.action == "retain" for revision in later)


def _learns_only_ranges(served: Served) -> bool:
    definition = served.head.definition
    return (
        definition.reasoner.kind == "neighbours"
        and definition.similarity.measure in ("heom", "local")
        and not any(feature.is_text for feature in served.loaded.cases.features)
    )


def _extended(context: Context, root: Served, head: Head) -> Served | None:
    """Give the new cases a small index of their own, beside the one that is there."""
    definition = root.loaded.definition
    numbers = np.arange(root.head.revision.cases, head.revision.cases) + 1
    if not (
        joined := root.loaded.joined(LoadedCases.of(head.snapshot(context, numbers), definition))
    ):
        return None
    loaded, is_new = joined[0], joined[1][joined[0].labelled]
    cases, old, new = _labelled(loaded), np.flatnonzero(~is_new), np.flatnonzero(is_new)
    added = measure_of(definition.similarity, root.whole.index.scaling).fit(cases.take(new))
    adapter = Adapter.fit(cases, definition.solution) if definition.solution else None
    whole, active = (
        replace(
            solver,
            cases=cases,
            indexes=(JoinedIndex([_moved(solver.index, old), (added, new)]),),
            adapter=adapter,
        )
        for solver in (root.whole, root.active)
    )
    active = whole if root.active is root.whole else active
    grew_little = len(new) <= _RECALIBRATE_SHARE * len(old)
    calibration = root.calibration if grew_little else Calibration(whole, definition)
    return Served(head, root.notes, loaded, root.parser, whole, active, calibration, root=root)


def _moved(index: Index, rows: Ints) -> tuple[Index, Ints]:
    if isinstance(index, JoinedIndex):
        [(index, own)] = index.parts
        return index, rows[own]
    return index, rows
