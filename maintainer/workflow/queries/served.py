"""One revision of a base, fitted as its scans measure it and ready to answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases
from maintainer.errors import InputError, MaintainerError
from maintainer.formats.naming import respelled
from maintainer.reasoning import Reasoner, Solver
from maintainer.reasoning.adapting import Adapter
from maintainer.similarity import Index, measure_of
from maintainer.similarity.terms import own_scaling
from maintainer.store import records
from maintainer.workflow import scaling, settings
from maintainer.workflow.context import Context
from maintainer.workflow.queries.farness import far_limit
from maintainer.workflow.queries.layers import Layers
from maintainer.workflow.queries.posing import Poser
from maintainer.workflow.queries.stock import Stock
from maintainer.workflow.revisions import Head, head_of

if TYPE_CHECKING:
    from maintainer.similarity.text.corpus import Histories

MOST_NEWCOMERS = 2000  # past this, loading everything again is about as quick
_LIMITS_KEPT = 1000


@dataclass(frozen=True, eq=False)
class Served:
    """The solvers' rows are the stock's labelled ones. Any number of threads may query."""

    head: Head
    notes: Sequence[str]
    stock: Stock
    poser: Poser
    whole: Solver  # answers from the retired cases too
    standing: Solver  # from the active ones
    root: "Served | None" = None  # as last loaded in full, if cases were added to that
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
    head, notes = _head(context, name)
    root = earlier and (earlier.root or earlier)
    extended = root and _only_grew(context, root, head) and _extended(context, root, head)
    return replace(extended or _loaded(context, head), notes=notes)


def _head(context: Context, name: str) -> tuple[Head, list[str]]:
    """Wait for writers only to put an edit on record. A faulty edit stops no query."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        revision = records.latest_revision(session, base.id)
        definition_id = records.latest_definition(session, base.id).id
        known = settings.stored_definition(session, definition_id)
    head = Head(base, revision, definition_id, known)
    try:
        is_edited = settings.for_record(settings.definition_on_disk(context.layout, name)) != known
        return head_of(context, name) if is_edited else head, []
    except MaintainerError:
        fault = f"bases/{name}.toml cannot be used, and its last sound settings gave this answer."
        return head, [f"{fault} `scan {name}` says what is wrong."]


def _loaded(context: Context, head: Head) -> Served:
    columns = json.loads(head.base.columns)
    definition = respelled(head.definition, columns)
    stock = Stock.of(head.snapshot(context), definition)
    if not (len(stock.labelled) and stock.cases.features):
        raise InputError(f"{head.base.name} has no labelled case with a feature to answer from.")
    cases, rules = _labelled(stock), None
    if definition.reasoner.kind == "rules":
        from maintainer.workflow.rulebook import in_force  # it loads scikit-learn

        rules, cases = in_force(context, head, cases)
    solver = Reasoner.of(definition, own_scaling(cases) | scaling.carried(context, head)).fit(cases)
    solver = solver.with_rules(rules) if rules else solver
    standing, active = solver, stock.active[stock.labelled]
    if not active.all():
        rows = np.flatnonzero(active)
        indexes = tuple(Layers([(index.narrowed(rows), rows)]) for index in solver.indexes)
        standing = replace(solver.taught_by(active), indexes=indexes)
    return Served(head, (), stock, Poser(columns, definition, cases.features), solver, standing)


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
    adapter = definition.solution and Adapter.fit(cases, definition.solution)
    whole, standing = (
        replace(
            solver,
            cases=cases,
            indexes=(Layers([_moved(solver.index, old), (added, new)]),),
            adapter=adapter,
        )
        for solver in (root.whole, root.standing)
    )
    return Served(head, (), stock, root.poser, whole, standing, root)


def _moved(index: Index, rows: Ints) -> tuple[Index, Ints]:
    if isinstance(index, Layers):
        [(index, own)] = index.layers
        return index, rows[own]
    return index, rows
