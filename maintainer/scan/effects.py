"""What a kept set does to the base itself: its counts, its clusters and its speed."""

from time import perf_counter
from typing import Any

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Evidence
from maintainer.clustering import cluster
from maintainer.editing import Neighbourhood
from maintainer.plan.findings import ClassChange, ResponseTime
from maintainer.plan.proposal import Changes
from maintainer.policy.validation import Validation
from maintainer.scan.surveying import paper_measures
from maintainer.similarity import Index

TIMED_QUERIES = 500
TIMINGS = 5


def effects(
    validation: Validation, evidence: Evidence, kept: Mask, changes: Changes, saved: Ints
) -> dict[str, Any]:
    """Return the fields of `Findings` that follow from the kept set alone."""
    hood, active, settings = (
        validation.training_set(None).hood,
        validation.evidence.active,
        validation.settings,
    )
    cases, restorations = hood.cases, int(changes.restores.sum())
    before, removals = int(evidence.active.sum()), len(changes) - restorations
    sizes = [cases.class_sizes(among).tolist() for among in (None, active, kept)]
    measurable = validation.design.measurable & validation.is_measurable
    classes = [
        ClassChange(
            label=label,
            evidence=sizes[0][code],
            before=sizes[1][code],
            after=sizes[2][code],
            measurable=bool(measurable[code]),
            saved_by_floor=int(saved[code]),
        )
        for code, label in enumerate(cases.classes)
    ]
    after = (
        hood.clusters
        if kept.all()
        else cluster(cases.take(kept), settings.clustering, settings.seed)
    )
    return {
        "evidence": len(evidence.cases),
        "before": before,
        "after": before - removals + restorations,
        "removals": removals,
        "restorations": restorations,
        "classes": classes,
        "paper_after": paper_measures(after),
        "response_time": _response_time(hood, kept),
    }


def _response_time(hood: Neighbourhood, kept: Mask) -> ResponseTime:
    cases, whole = hood.cases, hood.solver.index
    reduced = whole.narrowed(kept)
    rows = np.random.default_rng(hood.settings.seed).integers(len(cases), size=TIMED_QUERIES)
    # One more than k, for a stored case would find itself at once and stop the search early.
    times = [
        _microseconds(index, cases.values[rows], hood.solver.k + 1) for index in (whole, reduced)
    ]
    return ResponseTime(before=times[0], after=times[0 if kept.all() else 1], queries=TIMED_QUERIES)


def _microseconds(index: Index, queries: Floats, k: int) -> float:
    def once() -> float:
        started = perf_counter()
        index.nearest(queries, k)
        return perf_counter() - started

    return 1e6 * min(once() for _ in range(TIMINGS)) / len(queries)
