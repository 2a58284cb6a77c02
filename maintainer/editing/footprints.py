"""Footprint deletion (Smyth and Keane, 1995). Its categories are not the K-means roles."""

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.compiled import kernel
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked
from maintainer.similarity import NO_ROW

SUBSUMED, SHARED, SPANNING, UNIQUE, LAST_SOLVER = range(5)
REASONS = (
    "Footprint-auxiliary: a case that solves it covers all that it does, and more",
    "Footprint-support: another case covers exactly what it does",
    "Footprint-spanning: other cases, between them, cover all that it does",
    "Footprint-pivotal: removed to reach the size, though no other case solves it",
    "Removed to reach the size, though it was the last to solve some case",
)


def footprint(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, utility: bool) -> Removals:
    """Propose auxiliary, support, spanning and then pivotal cases, one at a time.

    The default cut leaves no case unsolved. Within a category the least coverage goes first
    or, with `utility`, the least recorded use; with none recorded, the fewest leave-one-out
    retrievals (ours).
    """
    model = hood.competence(kept)
    codes = categorise(*model.reach, *model.coverage)
    worth = _retrievals(hood, kept) if utility else model.coverage.sizes
    turns = ranked(np.flatnonzero(kept & ~must_keep), codes, worth)
    spare = _spare(*model.coverage, model.reach.sizes, turns)
    needed = turns[~spare]
    codes[needed[codes[needed] != UNIQUE]] = LAST_SOLVER
    reasons = tuple(reason + "; its use counts {worth}" * utility for reason in REASONS)
    order = np.concatenate([turns[spare], needed])
    return Removals(order, int(spare.sum()), reasons, {"worth": worth}, codes)


def _retrievals(hood: Neighbourhood, kept: Mask) -> Ints:
    if hood.uses and len(hood.uses.cases):
        return hood.uses.of(hood.cases.numbers)
    retrieved = hood.graph.nearest(hood.solver.k, kept, np.flatnonzero(kept)).rows
    return np.bincount(retrieved[retrieved != NO_ROW], minlength=len(hood))


@kernel
def categorise(reach_starts: Ints, reach: Ints, starts: Ints, coverage: Ints) -> Ints:
    """Return each case's footprint category."""
    size = len(starts) - 1
    codes, shared = np.full(size, UNIQUE), np.zeros(size, np.int32)
    for case in range(size):
        solvers = reach[reach_starts[case] + 1 : reach_starts[case + 1]]
        covers = starts[case + 1] - starts[case]
        for solver in solvers:
            shared[solver], codes[case] = 0, SPANNING
        for solved in coverage[starts[case] : starts[case + 1]]:
            for j in range(reach_starts[solved], reach_starts[solved + 1]):
                shared[reach[j]] += 1
        for solver in solvers:
            if shared[solver] == covers:
                covers_more = starts[solver + 1] - starts[solver] > covers
                codes[case] = min(codes[case], SUBSUMED if covers_more else SHARED)
    return codes


@kernel
def _spare(starts: Ints, coverage: Ints, solvers: Ints, turns: Ints) -> Mask:
    """Remove in turn each case whose removal leaves every case a solver."""
    spare = np.zeros(len(turns), np.bool_)
    for turn, case in enumerate(turns):
        for solved in coverage[starts[case] : starts[case + 1]]:
            if solvers[solved] == 1:
                break
        else:
            spare[turn] = True
            for solved in coverage[starts[case] : starts[case + 1]]:
                solvers[solved] -= 1
    return spare
