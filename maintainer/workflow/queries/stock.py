"""A base's active and retired cases in memory: typed for searching, and as typed for showing."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from maintainer import formats
from maintainer.arrays import Ints, Mask
from maintainer.cases import NO_SUBJECT, UNLABELLED, Cases
from maintainer.config import Condition, Definition
from maintainer.formats.columns import keys_of
from maintainer.lazy import lazy
from maintainer.store.tables import State
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.cases.admitting import subjects_of

_FILTERS_KEPT = 16


@dataclass(frozen=True, eq=False)
class Stock:
    """Rows stand in id order. `definition` is respelled."""

    definition: Definition
    snapshots: Sequence[Snapshot]  # as first loaded, and then any that were retained since
    order: Ints  # each row's place in the snapshots, laid end to end
    cases: Cases
    active: Mask
    artificial: Mask
    subjects: MutableMapping[str, int]
    _filters: dict[str, Mask] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot, definition: Definition) -> "Stock":
        own = snapshot.in_evidence()
        cases, order = formats.to_cases(own.table, definition, own.versions.numbers)
        subjects = {key: code for code, key in enumerate(subjects_of(own.table, definition)[1])}
        active = own.states[order] == State.ACTIVE
        # A copy forgets the table's work on each column, which would double the memory.
        return cls(
            definition, [replace(own)], order, cases, active, own.artificial[order], subjects
        )

    @lazy
    def labelled(self) -> Ints:
        """The rows that can answer. A retired artificial case must not even shape the measure."""
        return np.flatnonzero((self.cases.labels != UNLABELLED) & (self.active | ~self.artificial))

    def joined(self, new: "Stock") -> tuple["Stock", Mask] | None:
        """Add some cases and mark their rows. Return None if they bring a category or class."""
        subjects = ChainMap({}, self.subjects)
        for place, key in enumerate(new.subjects):
            subjects.setdefault(key, len(self.subjects) + place)
        if (cases := self._recoded(new, subjects)) is None:
            return None
        rows = range(len(self.cases))
        at = [bisect_left(rows, new._id_key(row), key=self._id_key) for row in range(len(cases))]

        def merged(old: Any, more: Any) -> Any:
            return np.insert(old, at, more, axis=0)

        by_case = [f.name for f in fields(Cases) if isinstance(getattr(cases, f.name), np.ndarray)]
        arrays = {name: merged(getattr(self.cases, name), getattr(cases, name)) for name in by_case}
        stock = Stock(
            self.definition,
            [*self.snapshots, *new.snapshots],
            merged(self.order, new.order + len(self.order)),
            replace(self.cases, **arrays),
            merged(self.active, new.active),
            merged(self.artificial, new.artificial),
            subjects,
        )
        return stock, merged(np.zeros(len(rows), bool), True)

    def described(self, row: int) -> tuple[str, int, str | None, bool, bool, dict[str, str]]:
        """Return the fields of a `ShownCase`."""
        part, place = self._located(row)
        label = self.cases.labels[row]
        return (
            self.snapshots[part].versions.ids[place].as_py(),
            int(self.cases.numbers[row]),
            None if label == UNLABELLED else self.cases.classes[label],
            not self.active[row],
            bool(self.artificial[row]),
            {name: cells[place].as_py() for name, cells in self._columns[part]},
        )

    def meeting(self, conditions: Sequence[Condition]) -> Mask:
        """Tell which rows meet every condition."""
        if (met := self._filters.get(key := repr(conditions))) is None:
            tests = [
                formats.evaluate_conditions(one.table, self.definition, conditions)
                for one in self.snapshots
            ]
            if len(self._filters) >= _FILTERS_KEPT:
                self._filters.clear()
            met = self._filters[key] = np.asarray((np.vstack(tests)[self.order] > 0).all(axis=1))
        return met

    def texts(self, name: str) -> list[str]:
        """Return each row's text in one column."""
        parts = [formats.case_texts(one.table, self.definition)[name] for one in self.snapshots]
        return list(np.concatenate([np.array(part, object) for part in parts])[self.order])

    def _recoded(self, new: "Stock", subjects: Mapping[str, int]) -> Cases | None:
        """Return other cases in these ones' codes, if these have a code for all that they hold."""
        cases, values = new.cases, new.cases.values.copy()
        is_exact = self.definition.label in self.definition.exact
        classes = [keys_of(own.classes, is_exact) for own in (self.cases, cases)]
        if (labels := _codes_in(*classes)) is None:
            return None
        for column in np.flatnonzero(cases.nominal):
            known, own = (one.features[column].categories or () for one in (self.cases, cases))
            if (codes := _codes_in(known, own)) is None:
                return None
            is_known = ~np.isnan(values[:, column])
            values[is_known, column] = codes[values[is_known, column].astype(int)]
        own_subjects = np.array([*map(subjects.__getitem__, new.subjects), NO_SUBJECT])
        return replace(
            cases,
            values=values,
            labels=np.append(labels, UNLABELLED)[cases.labels],
            subjects=own_subjects[cases.subjects],
        )

    def _located(self, row: int) -> tuple[int, int]:
        place, first = int(self.order[row]), len(self.snapshots[0].versions)
        return (0, place) if place < first else (1, place - first)

    def _id_key(self, row: int) -> tuple[int, str]:
        part, place = self._located(row)
        case_id = self.snapshots[part].versions.ids[place].as_py()
        return len(case_id), case_id

    @lazy
    def _columns(self) -> list[list[tuple[str, Any]]]:
        tables = [one.versions.cells for one in self.snapshots]
        return [list(zip(table.column_names, table.columns, strict=True)) for table in tables]


def _codes_in(known: Sequence[str], own: Sequence[str]) -> Ints | None:
    codes = {key: code for code, key in enumerate(known)}
    return np.array([codes[key] for key in own], np.int64) if codes.keys() >= {*own} else None
