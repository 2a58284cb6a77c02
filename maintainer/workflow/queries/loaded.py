"""A base's active and retired cases in memory: typed for searching, and as typed for showing."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maintainer import formats
from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, UNLABELLED, Cases
from maintainer.config import Condition, Definition
from maintainer.formats.cells.columns import keys_of
from maintainer.store.tables import State
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.cases.admitting import subjects_of
from maintainer.workflow.queries.answers import ShownCase

_FILTERS_KEPT = 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # any large odd number


@dataclass(frozen=True, eq=False)
class LoadedCases:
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
    def of(cls, snapshot: Snapshot, definition: Definition) -> LoadedCases:
        own = snapshot.in_evidence()
        cases, order = formats.to_cases(own.table, definition, own.versions.numbers)
        subjects = {key: code for code, key in enumerate(subjects_of(own.table, definition)[1])}
        active = own.states[order] == State.ACTIVE
        # A copy forgets the table's work on each column, which would double the memory.
        return cls(
            definition, [replace(own)], order, cases, active, own.artificial[order], subjects
        )

    @cached_property
    def labelled(self) -> Ints:
        """The rows that can answer. A retired artificial case must not even shape the measure."""
        return np.flatnonzero((self.cases.labels != UNLABELLED) & (self.active | ~self.artificial))

    def joined(self, new: LoadedCases) -> tuple[LoadedCases, Mask] | None:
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
        loaded = LoadedCases(
            self.definition,
            [*self.snapshots, *new.snapshots],
            merged(self.order, new.order + len(self.order)),
            replace(self.cases, **arrays),
            merged(self.active, new.active),
            merged(self.artificial, new.artificial),
            subjects,
        )
        return loaded, merged(np.zeros(len(rows), bool), True)

    def shown(self, row: int) -> ShownCase:
        """Return a case with its values as typed."""
        part, place = self._located(row)
        label = self.cases.labels[row]
        return ShownCase(
            self.snapshots[part].versions.ids[place].as_py(),
            int(self.cases.numbers[row]),
            None if label == UNLABELLED else self.cases.classes[label],
            not self.active[row],
            bool(self.artificial[row]),
            {name: cells[place].as_py() for name, cells in self._columns[part]},
        )

    def rows_equal_to(self, values: Floats) -> list[Ints]:
        """Return, for each query, the labelled rows with its very values. Texts aside."""
        hashes, rows = self._by_hash
        wanted = self._hashes(values)
        firsts, pasts = (np.searchsorted(hashes, wanted, side) for side in ("left", "right"))
        return [rows[first:past] for first, past in zip(firsts, pasts, strict=True)]

    def of_subject(self, key: str) -> Mask:
        """Tell which rows are one subject's."""
        if key not in self.subjects:
            return np.zeros(len(self.cases), bool)
        return np.asarray(self.cases.subjects == self.subjects[key])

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

    def _recoded(self, new: LoadedCases, subjects: Mapping[str, int]) -> Cases | None:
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

    def _hashes(self, values: Floats) -> NDArray[np.uint64]:
        hashes = np.zeros(len(values), np.uint64)
        for feature, cells in zip(self.cases.features, values.T, strict=True):
            if not feature.is_text:
                hashes ^= np.where(np.isnan(cells), np.inf, cells + 0.0).view(np.uint64)
                hashes = (hashes ^ hashes >> np.uint64(32)) * _MIXER
        return hashes

    @cached_property
    def _by_hash(self) -> tuple[NDArray[np.uint64], Ints]:
        hashes = self._hashes(self.cases.values)[self.labelled]
        order = np.argsort(hashes, kind="stable")
        return hashes[order], self.labelled[order]

    @cached_property
    def _columns(self) -> list[list[tuple[str, Any]]]:
        tables = [one.versions.cells for one in self.snapshots]
        return [list(zip(table.column_names, table.columns, strict=True)) for table in tables]


def _codes_in(known: Sequence[str], own: Sequence[str]) -> Ints | None:
    codes = {key: code for code, key in enumerate(known)}
    return np.array([codes[key] for key in own], np.int64) if codes.keys() >= {*own} else None
