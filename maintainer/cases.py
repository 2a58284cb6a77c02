"""The column-wise case table that every algorithm works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import coo_array, csgraph

from maintainer.arrays import Floats, Ints, Mask

UNLABELLED = -1
NO_SUBJECT = -1

_BY_CASE = (
    *("numbers", "values", "labels", "subjects"),
    *("solutions", "outcomes", "acceptable", "visits"),
)


@dataclass(frozen=True)
class Feature:
    """A column that distances are measured on: numbers, or codes into `categories`."""

    name: str
    categories: tuple[str, ...] | None = None
    is_text: bool = False  # its categories are free texts, compared by their words
    is_date: bool = False  # its numbers are days


@dataclass(frozen=True, eq=False)
class Cases:
    """Typed cases in canonical form, so that nothing depends on how a file was laid out.

    Rows stand in id order: a tie broken by row is broken by id. Features stand in order of
    name, categories likewise, and classes in order of their first case.
    """

    numbers: Ints  # the opaque number by which reports name each case
    features: tuple[Feature, ...]
    values: Floats  # float64, cases by features, NaN where missing
    classes: tuple[str, ...]
    labels: Ints  # codes into `classes`, or UNLABELLED
    subjects: Ints  # equal for one subject's cases, or NO_SUBJECT
    # Each of these is None unless the base declares it, and NaN where a case lacks it.
    solutions: Floats | None = None  # cases by the declared columns
    outcomes: Floats | None = None  # likewise: numbers, days or category codes
    acceptable: Mask | None = None  # the outcome is known to meet every condition
    visits: Floats | None = None  # numbers or days, which order a subject's cases

    @classmethod
    def build(
        cls,
        features: Sequence[Feature],
        values: Floats,
        classes: Sequence[str],
        labels: Ints,
        *,
        numbers: Ints | None = None,
        subjects: Ints | None = None,
    ) -> Cases:
        """Order features and classes canonically. Rows must already stand in id order."""
        by_name = sorted(range(len(features)), key=lambda i: features[i].name.casefold())
        present, first = np.unique(labels[labels != UNLABELLED], return_index=True)
        in_order = present[np.argsort(first)]
        recoded = np.full(len(classes) + 1, UNLABELLED, np.int64)
        recoded[in_order] = np.arange(len(in_order))
        return cls(
            numbers=np.arange(1, len(labels) + 1) if numbers is None else numbers,
            features=tuple(features[i] for i in by_name),
            values=np.ascontiguousarray(np.take(values, by_name, axis=1), np.float64),
            classes=tuple(classes[code] for code in in_order),
            labels=recoded[labels],
            subjects=np.full(len(labels), NO_SUBJECT) if subjects is None else subjects,
        )

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def nominal(self) -> Mask:
        """Which features are categories."""
        return np.array([feature.categories is not None for feature in self.features], bool)

    @cached_property
    def blank(self) -> Mask:
        """Which cases have no known feature."""
        return np.asarray(np.isnan(self.values).all(axis=1))

    @cached_property
    def twins(self) -> Ints:
        """For each case, the first row with the same features. A blank case is nobody's twin."""
        return np.where(self.blank, np.arange(len(self)), _first_equal_row(self.values))

    @cached_property
    def originals(self) -> Ints:
        """For each case, the first row with the same features, label, solution and outcome."""
        keys = self.twins * (len(self.classes) + 1) + self.labels + 1
        more = [own for own in (self.solutions, self.outcomes, self.acceptable) if own is not None]
        return _first_equal_row(np.column_stack([keys, *more])) if more else _first_equal(keys)

    @cached_property
    def groups(self) -> Ints:
        """Number the cases that are held out together: twins, and each subject's. By first row."""
        links, rows = self.twins, np.flatnonzero(self.subjects != NO_SUBJECT)
        if len(rows):
            firsts = rows[_first_equal(self.subjects[rows])]
            ends = np.append(np.arange(len(self)), rows), np.append(links, firsts)
            graph = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(self), len(self)))
            links = csgraph.connected_components(graph, directed=False)[1]
        return np.unique(links, return_inverse=True)[1]

    def history(self, row: int) -> Ints:
        """Return the rows of a case's subject in order of visit; undated ones last, ties by id."""
        if self.subjects[row] == NO_SUBJECT:
            return np.array([row])
        rows = np.flatnonzero(self.subjects == self.subjects[row])
        return rows if self.visits is None else rows[np.argsort(self.visits[rows], kind="stable")]

    @property
    def distinct(self) -> Mask:
        """Which cases are no copy of an earlier one."""
        return np.asarray(self.originals == np.arange(len(self)))

    def take(self, rows: Ints | Mask) -> Cases:
        """Return some of the cases, with every code unchanged."""
        by_case = {name: own for name in _BY_CASE if (own := getattr(self, name)) is not None}
        return replace(self, **{name: own[rows] for name, own in by_case.items()})

    def class_sizes(self, among: Ints | Mask | None = None) -> Ints:
        """Count the labelled cases of each class."""
        labels = self.labels if among is None else self.labels[among]
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self.classes))


def _first_equal_row(values: Floats) -> Ints:
    cells = np.where(np.isnan(values), np.inf, values + 0.0)  # + 0.0 folds -0.0
    rows = np.ascontiguousarray(cells).view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    return _first_equal(rows)


def _first_equal(keys: NDArray[Any]) -> Ints:
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


class Uses(NamedTuple):
    """Recorded use, an entry for each case and origin. Both are case numbers."""

    cases: Ints
    origins: Ints  # the case that the query was retained as, or 0
    counts: Ints  # times retrieved, plus times accepted, less times corrected

    def without(self, numbers: Ints) -> Uses:
        """Forget the use that came from these cases, as a fold that holds them out must."""
        stays = ~np.isin(self.origins, numbers)
        return Uses(self.cases[stays], self.origins[stays], self.counts[stays])

    def of(self, numbers: Ints) -> Ints:
        """Return the total count of each of these cases."""
        totals = np.bincount(self.cases, self.counts, int(numbers.max()) + 1)
        return totals[numbers].astype(np.int64)


@dataclass(frozen=True, eq=False)
class Evidence:
    """A base's active and retired cases, with what a scan must know of each."""

    cases: Cases
    active: Mask
    protected: Mask  # by id, by condition or by the grace period
    arrived: Ints  # the revision that brought each case
    symptoms: Ints  # cases by declared master symptoms: 1 positive, -1 negative, 0 missing
    artificial: Mask | None = None  # labelled by rules: served, but never evidence
    uses: Uses | None = None

    @property
    def counted(self) -> Mask:
        """Which cases vote and count in a scan."""
        has_label = np.asarray(self.cases.labels != UNLABELLED)
        return has_label if self.artificial is None else has_label & ~self.artificial

    @classmethod
    def fresh(cls, cases: Cases, symptoms: Ints | None = None) -> Evidence:
        """Return the evidence of a base that was just imported."""
        size = len(cases)
        symptoms = np.zeros((size, 0), np.int8) if symptoms is None else symptoms
        return cls(cases, np.ones(size, bool), np.zeros(size, bool), np.ones(size, int), symptoms)

    def take(self, rows: Ints | Mask) -> Evidence:
        """Return the evidence of some of the cases."""
        return Evidence(
            self.cases.take(rows),
            self.active[rows],
            self.protected[rows],
            self.arrived[rows],
            self.symptoms[rows],
            None if self.artificial is None else self.artificial[rows],
            self.uses and self.uses.without(np.delete(self.cases.numbers, rows)),
        )
