"""Telling when a query lies farther from every case than the cases do from each other."""

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, Cases
from maintainer.similarity import NO_ROW, Index

SAMPLE, LEAST_SAMPLE = 200, 30
MOST_TERMS = 20_000_000  # that a partial query's sample may cost
PAST_OWN_VISITS = 16
QUANTILE, MARGIN = 0.99, 1.5
LEAST_LIMIT = 0.1  # where cases repeat, a tenth of a range is still not far


def far_limit(index: Index, cases: Cases, asked: Mask) -> float:
    """Return the distance past which a query is far. `index` measures the `asked` features.

    Sampled cases stand in for queries: each is measured to the nearest of another subject.
    """
    rows = _sample(cases, asked)
    near = index.nearest(cases.values[rows], PAST_OWN_VISITS, skip=rows)
    subjects = cases.subjects[rows, None]
    is_own = (cases.subjects[near.rows] == subjects) & (subjects != NO_SUBJECT)
    is_own[:, -1] = False
    gaps: Floats = np.where(is_own | (near.rows == NO_ROW), np.inf, near.distances).min(axis=1)
    if not len(gaps := gaps[np.isfinite(gaps)]):
        return np.inf
    return max(MARGIN * float(np.quantile(gaps, QUANTILE)), LEAST_LIMIT)


def _sample(cases: Cases, asked: Mask) -> Ints:
    """Spread over the base, and prefer complete cases: a missing value is far from anything."""
    size = int(np.clip(MOST_TERMS // max(cases.values.size, 1), LEAST_SAMPLE, SAMPLE))
    rows = _spread(np.arange(len(cases)), 10 * SAMPLE)
    complete = rows[~np.isnan(cases.values[rows][:, asked]).any(axis=1)]
    return _spread(complete if 2 * len(complete) > len(rows) else rows, size)


def _spread(rows: Ints, count: int) -> Ints:
    return rows if len(rows) <= count else rows[np.linspace(0, len(rows) - 1, count, dtype=int)]
