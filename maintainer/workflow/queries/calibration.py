"""What a base's own cases say about when its answers can be trusted."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, Cases
from maintainer.config import Definition
from maintainer.evaluation.deviations import mean_of
from maintainer.reasoning import Solver
from maintainer.reasoning.adapting import SLACK
from maintainer.similarity import NO_ROW

SAMPLE, LEAST_SAMPLE = 200, 30
MOST_TERMS = 20_000_000  # that a partial query's sample may cost
PAST_OWN_VISITS = 16  # neighbours to look through for one of another subject
QUANTILE, MARGIN = 0.99, 1.5
LEAST_LIMIT = 0.1  # where cases repeat, a tenth of a range is still not far
LIMITS_KEPT = 1000
TESTED_DONORS = 2000


@dataclass(frozen=True, eq=False)
class Calibration:
    """Stored cases stand in for queries. Each figure is worked out when first needed."""

    solver: Solver  # of the active and retired cases
    definition: Definition
    _limits: dict[bytes, float] = field(default_factory=dict)

    def far_limit(self, known: Mask) -> float:
        """Return the distance past which a query with these features is far from every case."""
        if (limit := self._limits.get(key := known.tobytes())) is None:
            gaps = self._gaps(known)
            typical = float(np.quantile(gaps, QUANTILE)) if len(gaps) else np.inf
            limit = max(MARGIN * typical, LEAST_LIMIT)
            if len(self._limits) < LIMITS_KEPT:
                self._limits[key] = limit
        return limit

    @cached_property
    def is_no_change_better(self) -> bool:
        """Whether the current amounts beat the proposed ones, by more than a standard error.

        Each tested donor is answered without its own subject. Errors count in tolerances.
        """
        cases, adapter = self.solver.cases, self.solver.adapter
        if adapter is None or adapter.current is None or not adapter.is_donor.any():
            return False
        rows = _spread(np.flatnonzero(adapter.is_donor), TESTED_DONORS)
        exam = self.solver.pose(cases.take(rows), apart=(cases.groups[rows], cases.groups))
        adapted = exam.solve(np.ones(len(cases), bool)).adapted
        assert adapted is not None
        assert adapted.changes is not None
        made = adapter.offers[rows]
        losses = ((np.abs(adapted.changes - made) - np.abs(made)) / adapter.tolerances).sum(axis=1)
        is_answered = ~np.isnan(losses)
        tested, groups = np.unique(cases.groups[rows[is_answered]], return_inverse=True)
        if len(tested) < self.definition.guards.measurable_size:
            return False
        loss, standard_error = mean_of(losses[is_answered], groups)
        return loss > standard_error + SLACK

    def _gaps(self, known: Mask) -> Floats:
        """Return sampled cases' distances to their nearest case of another subject."""
        cases = self.solver.cases
        index, rows = self.solver.for_queries(known).index, _sample(cases, known)
        near = index.nearest(cases.values[rows], PAST_OWN_VISITS, skip=rows)
        subjects = cases.subjects[rows, None]
        is_own = (cases.subjects[near.rows] == subjects) & (subjects != NO_SUBJECT)
        is_own[:, -1] = False
        gaps: Floats = np.where(is_own | (near.rows == NO_ROW), np.inf, near.distances).min(axis=1)
        return gaps[np.isfinite(gaps)]


def _sample(cases: Cases, known: Mask) -> Ints:
    """Spread over the base, and prefer complete cases: a missing value is far from anything."""
    size = int(np.clip(MOST_TERMS // max(cases.values.size, 1), LEAST_SAMPLE, SAMPLE))
    rows = _spread(np.arange(len(cases)), 10 * SAMPLE)
    complete = rows[~np.isnan(cases.values[rows][:, known]).any(axis=1)]
    return _spread(complete if 2 * len(complete) > len(rows) else rows, size)


def _spread(rows: Ints, count: int) -> Ints:
    return rows if len(rows) <= count else rows[np.linspace(0, len(rows) - 1, count, dtype=int)]
