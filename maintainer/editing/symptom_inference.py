"""Master symptoms suggested by the data, for a base that declares none (ours).

The commonest class is taken for the usual state. Each feature offers the test that best marks
the other classes, by Youden's index: its rate among them less its rate among the usual.
"""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases, Feature
from maintainer.config import Condition

SYMPTOMS = 3
LEAST_INDEX = 0.1
LEAST_CASES = 10  # a category or tail with fewer would describe single patients
QUANTILES = np.linspace(0.025, 0.975, 39)


class _Offer(NamedTuple):
    merit: float
    condition: Condition
    holds: Mask


def infer_symptoms(cases: Cases) -> tuple[list[Condition], Ints]:
    """Return the best few symptoms, and each case's signs: 1, -1, or 0 where missing."""
    unusual = cases.labels != cases.class_sizes().argmax()
    offers = []
    for feature, column in zip(cases.features, cases.values.T, strict=True):
        known = ~np.isnan(column)
        if feature.is_text or feature.is_date:
            continue
        if (known & unusual).any() and (known & ~unusual).any():
            weights = np.where(unusual, 1 / unusual.sum(), -1 / (~unusual).sum())[known]
            search = _best_bounds if feature.categories is None else _best_categories
            if offer := search(feature, np.ascontiguousarray(column), known, weights):
                offers.append((offer, known))
    offers = [(offer, known) for offer, known in offers if offer.merit >= LEAST_INDEX]
    best = sorted(offers, key=lambda pair: -round(pair[0].merit, 9))[:SYMPTOMS]
    signs = np.array([np.where(offer.holds, 1, -1) * known for offer, known in best], np.int8)
    return [offer.condition for offer, _ in best], signs.reshape(len(best), len(cases)).T


def _best_categories(
    feature: Feature, column: Floats, known: Mask, weights: Floats
) -> _Offer | None:
    codes = column[known].astype(int)
    merits = np.bincount(codes, weights)
    telling = np.flatnonzero((merits > 1e-9) & (np.bincount(codes) >= LEAST_CASES))
    if not len(telling) or feature.categories is None:
        return None
    condition = Condition(column=feature.name, one_of=tuple(feature.categories[c] for c in telling))
    return _Offer(float(merits[telling].sum()), condition, np.isin(column, telling))


def _best_bounds(feature: Feature, column: Floats, known: Mask, weights: Floats) -> _Offer | None:
    rising = np.argsort(column[known])
    values, running = column[known][rising], np.append(0, np.cumsum(weights[rising]))
    bounds = _round_bounds(values)
    below, through = np.searchsorted(values, bounds), np.searchsorted(values, bounds, "right")
    low_merit = np.where(below >= LEAST_CASES, running[below], 0).round(9)
    high_tail = running[-1] - running[through]
    high_merit = np.where(len(values) - through >= LEAST_CASES, high_tail, 0).round(9)
    low, high = float(bounds[low_merit.argmax()]), float(bounds[high_merit.argmax()])
    merits, name = (float(low_merit.max()), float(high_merit.max())), feature.name
    if min(merits) >= LEAST_INDEX and low <= high:
        outside = Condition(column=name, outside=(low, high))
        return _Offer(sum(merits), outside, (column < low) | (column > high))
    if merits[0] > merits[1]:
        return _Offer(merits[0], Condition(column=name, below=low), column < low)
    return _Offer(merits[1], Condition(column=name, above=high), column > high)


def _round_bounds(rising: Floats) -> Floats:
    """Return quantiles, rounded to about a hundredth of their spread so that they read well."""
    quantiles = rising[(QUANTILES * len(rising)).astype(int)]
    spread = quantiles[-1] - quantiles[0] or 1.0
    return np.unique(quantiles.round(1 - int(np.floor(np.log10(spread)))))
