"""A base's cases at one revision: as typed, and as a scan sees them."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np
from sqlmodel import Session

from maintainer import formats
from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import Definition
from maintainer.formats import CaseTable, Notation
from maintainer.store import records
from maintainer.store.marks import read_marks
from maintainer.store.tables import Aspect, Base, Revision, State
from maintainer.store.versions import Versions, read_versions
from maintainer.workflow.results import CaseView

SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Some of a base's cases, in order of number."""

    definition: Definition
    versions: Versions
    notations: dict[int, Notation]  # by batch, oldest first
    states: Ints
    flagged: Mask  # protected by a person
    artificial: Mask  # labelled by rules
    arrived: Ints  # the revision that brought each case
    retained_at: Floats  # in seconds since 1970; minus infinity for imported cases

    @cached_property
    def table(self) -> CaseTable:
        """The cases as typed."""
        places = np.searchsorted(list(self.notations), self.versions.batches)
        return CaseTable(self.versions.ids, self.versions.cells, [*self.notations.values()], places)

    def take(self, rows: Ints | Mask) -> Snapshot:
        """Return some of the cases."""
        by_case = ("states", "flagged", "artificial", "arrived", "retained_at")
        taken = {name: getattr(self, name)[rows] for name in by_case}
        return replace(self, versions=self.versions.take(rows), **taken)

    def in_evidence(self) -> Snapshot:
        """Return the active and retired cases."""
        return self.take(self.states <= State.RETIRED)

    def evidence(self, now: datetime) -> Evidence:
        """Return the active and retired cases, with those that are protected at some moment."""
        own = self.in_evidence()
        evidence, order = fresh_evidence(own.table, own.definition, own.versions.numbers)
        return replace(
            evidence,
            active=own.states[order] == State.ACTIVE,
            protected=evidence.protected | (own.flagged | own.in_grace(now))[order],
            arrived=own.arrived[order],
            artificial=own.artificial[order] if own.artificial.any() else None,
        )

    def in_grace(self, now: datetime) -> Mask:
        """Tell which cases were retained too lately to be removed."""
        days = self.definition.guards.grace_days
        if not days:
            return np.zeros(len(self.versions), bool)
        return self.retained_at > now.timestamp() - days * SECONDS_A_DAY

    def by_rule(self) -> Mask:
        """Return cases by the definition's `protect` rules: which of them each case meets."""
        return _meeting_rules(self.table, self.definition)

    def views(self) -> dict[int, CaseView]:
        """Return the cases by number, for showing a few."""
        own = self.versions
        rows = zip(own.numbers.tolist(), own.ids.to_pylist(), own.cells.to_pylist(), strict=True)
        return {
            number: CaseView(case_id, number, values, artificial)
            for (number, case_id, values), artificial in zip(
                rows, self.artificial.tolist(), strict=True
            )
        }


def load_snapshot(
    session: Session,
    base: Base,
    revision: Revision,
    definition: Definition,
    numbers: Ints | None = None,
) -> Snapshot:
    """Load the numbered cases, or all, as they stood at a revision."""
    versions = read_versions(session, revision, json.loads(base.columns), numbers)
    revisions, last_cases, times = zip(*records.arrivals(session, base.id), strict=True)
    arrival = np.searchsorted(last_cases, versions.numbers)
    retained_at = np.array([-np.inf, *(time.timestamp() for time in times[1:])])
    marks = {one: read_marks(session, revision, one, numbers)[versions.numbers] for one in Aspect}
    return Snapshot(
        definition=definition,
        versions=versions,
        notations={one.id: json.loads(one.notation) for one in records.batches(session, base.id)},
        states=marks[Aspect.STATE],
        flagged=marks[Aspect.PROTECTED] == 1,
        artificial=marks[Aspect.ARTIFICIAL] == 1,
        arrived=np.array(revisions)[arrival],
        retained_at=retained_at[arrival],
    )


def fresh_evidence(
    table: CaseTable, definition: Definition, numbers: Ints | None = None
) -> tuple[Evidence, Ints]:
    """Return a table as evidence that no one has touched, and the table's row for each case."""
    cases, order = formats.to_cases(table, definition, numbers)
    symptoms = formats.evaluate_conditions(table, definition, definition.master_symptoms)[order]
    protected = np.asarray(_meeting_rules(table, definition)[order].any(axis=1))
    return replace(Evidence.fresh(cases, symptoms), protected=protected), order


def _meeting_rules(table: CaseTable, definition: Definition) -> Mask:
    return formats.evaluate_conditions(table, definition, definition.protect) > 0
