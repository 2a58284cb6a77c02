"""From a base's settings to its measure. The default one, HEOM, loads none of the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

from maintainer.cases import Cases, Feature
from maintainer.config.measure import Similarity
from maintainer.errors import LimitError
from maintainer.plan.proposal import Scaling
from maintainer.similarity.indexes.blocked import BlockedIndex
from maintainer.similarity.indexes.heom import HeomIndex
from maintainer.similarity.measure import Measure
lazy from maintainer.similarity.checking import check
lazy from maintainer.similarity.declared import Declared

MOST_TERMS = 5 * 10**12  # cases squared, times features: a default scan then takes hours
TEXT_TERMS = 50  # comparing two texts takes as long as comparing this many numbers


@dataclass(frozen=True)
class Heom:
    """The heterogeneous Euclidean-overlap metric (Wilson and Martinez, 1997).

    It is the root of summed squared terms: gap over range, or 1 for a mismatch or missing value.
    Ranges are the fitted cases' unless `scaling` gives them. A gap may exceed its range, and a
    feature with no range counts 0 where both values are known.
    """

    scaling: Scaling | None = None

    def fit(self, cases: Cases) -> HeomIndex:
        return HeomIndex(cases, self.scaling)


def measure_of(settings: Similarity, scaling: Scaling | None = None) -> Measure:
    """Return the declared measure. A revision's `scaling` takes the place of learned ranges."""
    if _is_plain_heom(settings):
        return Heom(scaling)
    return Declared(settings, scaling)


def check_similarity(settings: Similarity, features: Sequence[Feature]) -> None:
    """Raise a SettingsError that lists each setting which does not fit a base's features."""
    if settings != Similarity():
        check(settings, features)


def check_scan_size(settings: Similarity, cases: Cases) -> None:
    """Raise a LimitError if the measure compares every two cases, and that would take hours."""
    terms = np.array([TEXT_TERMS if feature.is_text else 1 for feature in cases.features])
    if _is_plain_heom(settings) or len(cases) ** 2 * int(terms.sum()) <= MOST_TERMS:
        return
    index = measure_of(settings).fit(cases)
    if not isinstance(index, BlockedIndex):
        return
    most = isqrt(MOST_TERMS // int(terms[index.formula.weights > 0].sum()))
    if len(cases) > most:
        raise LimitError(
            f"Under these [similarity] settings ({settings.measure}) a scan compares every two"
            f" cases, so with these features it takes at most {most:,} cases, not {len(cases):,}."
            ' Ignore some columns, or use measure = "heom" without weights.'
        )


def _is_plain_heom(settings: Similarity) -> bool:
    return settings.measure == "heom" and not (settings.weights or settings.order)
