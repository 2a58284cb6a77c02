"""One revision of a base, fitted as its scans measure it and ready to answer."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from sqlmodel import col, select

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases
from maintainer.errors import InputError, SettingsError
from maintainer.formats.naming import respelled
from maintainer.reasoning import Reasoner, Solver
from maintainer.reasoning.adapting import Adapter
from maintainer.similarity import Index, measure_of
from maintainer.similarity.terms import own_scaling
from maintainer.store import records
from maintainer.store.tables import StoredDefinition
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.revisions import Head, head_of
from maintainer.workflow.context import Context
from maintainer.workflow.queries.farness import far_limit
from maintainer.workflow.queries.layers import Layers
from maintainer.workflow.queries.posing import Poser
from maintainer.workflow.queries.stock import Stock

if TYPE_CHECKING:
    from maintainer.similarity.text.corpus import Histories

MOST_NEWCOMERS = 2000  # past this, loading everything again is about as quick
_ANSWERING = ("label", "columns", "similarity", "reasoner", "solution", "outcome")
_UNMEASURED = (
    "The active cases were chosen under other settings than now answer from them. "
    "A scan measures them under these."
)
_LIMITS_KEPT = 1000
_DEFINITIONS = 5  # to fall back on, so that a faulty edit stops no query


@dataclass(frozen=True, eq=False)
class Served:
    """The solvers' rows are the stock's labelled ones. Any number of threads may query."""

    head: Head
    notes: Sequence[str]
    stock: Stock
    poser: Poser
    whole: Solver  # answers from the retired cases too
    standing: Solver  # from the active ones
    rules_version: int | None = None  # of the stored rules, where those answer
    root: "Served | None" = None  # as last loaded in full, if cases were added to that
    fault: str = ""  # in the definition on disk
    _histories: dict[str, "Histories"] = field(default_factory=dict)
    _limits: dict[bytes, float] = field(default_factory=dict)

    def histories(self, name: str) -> "Histories":
        """Return one text column, ready to be searched."""
        from maintainer.similarity.text.corpus import Histories  # it loads SciPy

        if name not in self._histories:
            wording = self.stock.definition.similarity.text
            self._histories[name] = Histories(self.stock.texts(name), wording)
        return self._histories[name]

    def far_limit(self, asked: Mask) -> float:
        """Return the distance past which a query with these features is far from every case."""
        if self.root:
            return self.root.far_limit(asked)
        if (limit := self._limits.get(key := asked.tobytes())) is None:
            index = self.whole.index.for_queries(None if asked.all() else asked)
            limit = far_limit(index, self.whole.cases, asked)
            if len(self._limits) < _LIMITS_KEPT:
                self._limits[key] = limit
        return limit


def serve(context: Context, name: str, earlier: Served | None) -> Served:
    """Return a base's latest revision, built on an earlier one where that gives the same."""
    on_record = _on_record(context, name)
    try:
        on_disk = settings.for_record(settings.definition_on_disk(context.layout, name))
        # Only an edit, which must go on record, waits for the base's writers.
        head = on_record[0] if on_disk == on_record[0].definition else head_of(context, name)
        root = earlier and (earlier.root or earlier)
        grown = root and _only_grew(context, root, head) and _extended(context, root, head)
        return grown or _loaded(context, head)
    except (SettingsError, InputError):
        fault = f"bases/{name}.toml cannot be used, and its last sound settings gave this answer."
        for head in on_record:
            with suppress(SettingsError, InputError):
                return replace(_loaded(context, head), fault=f"{fault} `scan {name}` says why.")
        raise


def _on_record(context: Context, name: str) -> list[Head]:
    """Return the latest revision under each of the latest definitions, newest first."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = records.latest_revision(session, base.id)
        own = select(StoredDefinition.id).where(StoredDefinition.base_id == base.id)
        ids = session.exec(own.order_by(col(StoredDefinition.id).desc()).limit(_DEFINITIONS)).all()
        return [Head(base, revision, one, settings.stored_definition(session, one)) for one in ids]


def _loaded(context: Context, head: Head) -> Served:
    columns = json.loads(head.base.columns)
    definition = respelled(head.definition, columns)
    stock = Stock.of(head.snapshot(context), definition)
    if not (len(stock.labelled) and stock.cases.features):
        raise InputError(f"{head.base.name} has no labelled case with a feature to answer from.")
    cases, version, rules = _labelled(stock), None, None
    if definition.reasoner.kind == "rules":
        from maintainer.workflow.rules.rulebook import in_force  # it loads scikit-learn

        version, rules, cases = in_force(context, head, cases)
    solver = Reasoner.of(definition, own_scaling(cases) | scaling.carried(context, head)).fit(cases)
    solver = solver.with_rules(rules) if rules else solver
    standing, active = solver, stock.active[stock.labelled]
    if not active.all():
        rows = np.flatnonzero(active)
        indexes = tuple(Layers([(index.narrowed(rows), rows)]) for index in solver.indexes)
        standing = replace(solver.taught_by(active), indexes=indexes)
    notes = [_UNMEASURED] if not active.all() and _was_pruned_otherwise(context, head) else []
    poser = Poser(columns, definition, cases.features)
    return Served(head, notes, stock, poser, solver, standing, version)


def _was_pruned_otherwise(context: Context, head: Head) -> bool:
    with context.store.reading() as session:
        if not (commits := records.revisions_by(session, head.base.id, "commit")):
            return False
        then = settings.stored_definition(session, commits[-1].definition_id)
    return any(getattr(then, name) != getattr(head.definition, name) for name in _ANSWERING)


def _labelled(stock: Stock) -> Cases:
    is_all = len(stock.labelled) == len(stock.cases)
    return stock.cases if is_all else stock.cases.take(stock.labelled)


def _only_grew(context: Context, root: Served, head: Head) -> bool:
    """Tell whether a few cases were retained, and nothing that was fitted would change."""
    then, now = root.head.revision, head.revision
    if (root.head.definition_id, then.scaling) != (head.definition_id, now.scaling):
        return False
    if not (0 < now.cases - then.cases <= MOST_NEWCOMERS and _learns_only_ranges(root)):
        return False
    with context.store.reading() as session:
        later = records.revisions_after(session, head.base.id, then.number)
    return all(revision.action == "retain" for revision in later)


def _learns_only_ranges(served: Served) -> bool:
    definition = served.head.definition
    return (
        definition.reasoner.kind == "neighbours"
        and definition.similarity.measure in ("heom", "local")
        and not any(feature.is_text for feature in served.stock.cases.features)
    )


def _extended(context: Context, root: Served, head: Head) -> Served | None:
    """Give the new cases a small index of their own, beside the one that is there."""
    definition = root.stock.definition
    numbers = np.arange(root.head.revision.cases, head.revision.cases) + 1
    if not (joined := root.stock.joined(Stock.of(head.snapshot(context, numbers), definition))):
        return None
    stock, is_new = joined[0], joined[1][joined[0].labelled]
    cases, old, new = _labelled(stock), np.flatnonzero(~is_new), np.flatnonzero(is_new)
    added = measure_of(definition.similarity, root.whole.index.scaling).fit(cases.take(new))
    adapter = Adapter.fit(cases, definition.solution) if definition.solution else None
    whole, standing = (
        replace(
            solver,
            cases=cases,
            indexes=(Layers([_moved(solver.index, old), (added, new)]),),
            adapter=adapter,
        )
        for solver in (root.whole, root.standing)
    )
    return Served(head, root.notes, stock, root.poser, whole, standing, root=root)


def _moved(index: Index, rows: Ints) -> tuple[Index, Ints]:
    if isinstance(index, Layers):
        [(index, own)] = index.layers
        return index, rows[own]
    return index, rows
