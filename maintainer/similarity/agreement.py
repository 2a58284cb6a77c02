"""How well a measure agrees with an expert on which cases are like a query, by R²."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases
from maintainer.config.measure import Similarity
from maintainer.errors import InputError
from maintainer.similarity.choice import check_similarity, measure_of
from maintainer.similarity.measure import Index

LEAST_CASES = 3  # any two points lie on a line


@dataclass(frozen=True)
class Agreement:
    """Squared correlations. Each is None where one side finds all the cases equally alike."""

    similarity: float | None
    ranking: float | None
    is_reversed: bool  # R² has no sign, so it is as high for the opposite ranking


def agreement(expert: Sequence[float] | Floats, measured: Sequence[float] | Floats) -> Agreement:
    """Compare two lists of similarities. Higher is more alike, so pass ranks negated."""
    one, other = np.asarray(expert, float), np.asarray(measured, float)
    if one.ndim != 1 or one.shape != other.shape or len(one) < LEAST_CASES:
        raise InputError(f"Give one similarity for each of at least {LEAST_CASES} cases.")
    if not np.isfinite([one, other]).all():
        raise InputError("A similarity is missing or infinite.")
    if not np.ptp(one) or not np.ptp(other):
        return Agreement(None, None, False)
    by_rank = float(np.corrcoef(rankdata(one), rankdata(other))[0, 1])
    return Agreement(float(np.corrcoef(one, other)[0, 1]) ** 2, by_rank**2, by_rank < 0)


def compare_with_expert(
    measures: Mapping[str, Similarity],
    cases: Cases,
    query: Floats,
    rows: Ints,
    expert: Sequence[float] | Floats,
) -> dict[str, Agreement]:
    """Fit each measure, and set it against the expert's similarity of `query` to each row."""
    if len(np.intersect1d(rows, np.arange(len(cases)))) < len(rows):
        raise InputError("The expert's list must name each case once, and only the base's cases.")
    found = {}
    for name, settings in measures.items():
        check_similarity(settings, cases.features)
        distances = _distances(measure_of(settings).fit(cases).narrowed(rows), query, len(rows))
        found[name] = agreement(expert, -distances)
    return found


def _distances(index: Index, query: Floats, count: int) -> Floats:
    near = index.nearest(query[None], count)
    distances: Floats = near.distances[0, np.argsort(near.rows[0])]
    return distances
