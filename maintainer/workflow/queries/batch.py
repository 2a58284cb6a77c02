"""Searching for a batch of queries at once. A single query is a batch of one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED
from maintainer.errors import InputError
from maintainer.reasoning import Conclusions, Solver
from maintainer.similarity import NO_ROW, Neighbours
from maintainer.workflow.queries.answers import SHOWN, QueryOptions
from maintainer.workflow.queries.parsing import ParsedQueries
from maintainer.workflow.queries.served import Served
from maintainer.workflow.queries.ties import ChosenClass, shared_vote


@dataclass(frozen=True, eq=False)
class QueryBatch:
    """Queries that the same cases may answer. Each result is worked out when first read."""

    served: Served
    queries: ParsedQueries
    options: QueryOptions
    allowed: Mask | None  # the loaded rows that the filters leave, if there are filters
    _shared_votes: dict[bytes, ChosenClass] = field(default_factory=dict)

    @property
    def listed(self) -> int:
        return self.options.k or max(self.served.whole.k, SHOWN)

    @cached_property
    def asked_names(self) -> list[str]:
        features = self.served.loaded.cases.features
        return [features[column].name for column in np.flatnonzero(self.queries.asked)]

    @cached_property
    def known(self) -> Mask:
        """Queries by features: which have a value."""
        return np.asarray(~np.isnan(self.queries.values))

    @cached_property
    def recognised(self) -> Mask:
        """Queries by features: which have a number, a text, or a category that some case has."""
        return self.known & ~self.queries.unseen

    @cached_property
    def mostly_missing(self) -> Mask:
        return np.asarray(2 * self.recognised.sum(axis=1) < len(self.queries.asked))

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether features or cases are left out, so that no scan measured a plan for it."""
        is_filtered = bool(self.options.where) or self.options.subjects == "same"
        return is_filtered or not self.queries.asked[self.served.weighted].all()

    @cached_property
    def searches_retired(self) -> bool:
        return self.options.retired or self.served.is_unmeasured or self.is_narrowed

    @cached_property
    def searchable(self) -> Mask | None:
        """The loaded rows that may answer, or None for all."""
        if self.searches_retired:
            return self.allowed
        active = self.served.loaded.active
        return active if self.allowed is None else active & self.allowed

    @cached_property
    def solver(self) -> Solver:
        solver = self.served.whole if self.searches_retired else self.served.active
        return solver.for_queries(self.queries.asked, self.queries.texts)

    @cached_property
    def found(self) -> Conclusions:
        listed = max(self.listed, self.solver.k + 1)  # one more than vote, to see ties
        return self.solver.solve(self.queries.values, among=self._among, listed=listed)

    def decision(self, query: int) -> ChosenClass:
        """Return a query's class. Ids break the ties of whole queries only, as they do in scans."""
        found, solver, rival = self.found, self.solver, self._rivals[query]
        is_partial = self.mostly_missing[query] or not self.queries.asked.all()
        if rival == UNLABELLED or not (solver.is_by_vote and is_partial):
            voters = solver.k if solver.is_by_vote else 0
            return ChosenClass(found.labels[query], found.support[query], rival, voters)
        values = self.queries.values[query]
        if (key := values.tobytes()) not in self._shared_votes:
            self._shared_votes[key] = shared_vote(solver, values, self._among)
        return self._shared_votes[key]

    @cached_property
    def twins(self) -> list[Ints]:
        """The loaded rows that may answer and have a query's very values."""
        twins, searchable = self.served.loaded.rows_equal_to(self.queries.values), self.searchable
        return twins if searchable is None else [rows[searchable[rows]] for rows in twins]

    @cached_property
    def far(self) -> Mask:
        """Which queries are far from all the cases, searched or not, by their known values."""
        is_comparable = self.known.sum(axis=1) == self.queries.asked.sum()
        if (searched := self.found.searched) is not None:  # several classes use another measure
            is_comparable &= searched.sum(axis=1) == 1
        nearest = np.where(is_comparable, self.found.neighbours.distances[:, 0], np.inf)
        return self._far_from(None, nearest)

    @cached_property
    def far_from_donors(self) -> Mask:
        """Which queries have donors, but none near. A retired donor counts as near too."""
        adapter, adapted = self.solver.adapter, self.found.adapted
        if adapter is None or adapted is None:
            return np.zeros(len(self.queries), bool)
        allowed = self._labelled(self.allowed)
        donors = adapter.is_donor if allowed is None else adapter.is_donor & allowed
        far = self._far_from(donors, np.full(len(self.queries), np.inf))
        return np.asarray(far & (adapted.donors.rows[:, 0] != NO_ROW))

    @cached_property
    def beyond_ranges(self) -> Floats:
        """Queries by features: how many widths of the stored range a number lies outside it."""
        values, (lows, highs) = self.queries.values, self.served.value_ranges
        with np.errstate(all="ignore"):
            widths = np.maximum(lows - values, values - highs) / (highs - lows)
        return np.where((highs > lows) & (widths > 0), widths, 0)

    def rows_of(self, near: Neighbours, query: int) -> list[int]:
        """Return one query's neighbours as loaded rows."""
        rows = near.rows[query]
        return list(self.served.loaded.labelled[rows[rows != NO_ROW]].tolist())

    @cached_property
    def _rivals(self) -> Ints:
        return self.solver.tied_rivals(self.found, self._among)

    @cached_property
    def _among(self) -> Mask | None:
        # The active solver's indexes hold no retired case, but a taxonomy counts the cases itself.
        return self._labelled(self.searchable if self.solver.bayes else self.allowed)

    def _labelled(self, rows: Mask | None) -> Mask | None:
        return None if rows is None else rows[self.served.loaded.labelled]

    def _far_from(self, among: Mask | None, bounds: Floats) -> Mask:
        """Search only for the queries whose upper `bounds` on the distance leave it open."""
        far = np.ones(len(self.queries), bool)
        for group in places_by(known.tobytes() for known in self.known).values():
            rows, known = np.array(group), self.known[group[0]]
            try:
                limit = self.served.calibration.far_limit(known)
            except InputError:  # no known value has any weight
                continue
            far[rows] = bounds[rows] > limit
            if len(rows := rows[far[rows]]):
                index = self.served.whole.for_queries(known, self.queries.texts).index
                near = index.nearest(self.queries.values[rows], 1, among=among)
                far[rows] = near.distances[:, 0] > limit
        return far


def places_by[Key: Hashable](keys: Iterable[Key]) -> dict[Key, list[int]]:
    """Group the places in a sequence by what stands there."""
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return places
