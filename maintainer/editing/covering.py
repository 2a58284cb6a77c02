"""Steps that choose cases by what they cover."""

import heapq

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.compiled import kernel
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked


def icf(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """In rounds, propose cases that more cases solve than they solve (Brighton and Mellish)."""
    kept = kept.copy()
    solvers, solves = np.zeros((2, len(hood)), np.int64)
    rounds: list[Ints] = []
    while not rounds or len(rounds[-1]):
        model = hood.competence(kept)
        solvers[kept], solves[kept] = model.reach.sizes[kept], model.coverage.sizes[kept]
        spare = np.flatnonzero(kept & ~must_keep & (solvers > solves))
        rounds.append(ranked(spare, solves - solvers))
        kept[spare] = False
    reason = "{solvers} cases solve it, and it solves only {solves}"
    return Removals.of(np.concatenate(rounds), reason, solvers=solvers, solves=solves)


def crr(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """In rising coverage, keep a case and drop what it covers (Delany and Cunningham)."""
    return _keep_unsolved(hood, kept, must_keep, hood.competence(kept).coverage.sizes)


def lsbo(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """In rising reach, keep a case if nothing kept solves it (Leyva, 2015)."""
    return _keep_unsolved(hood, kept, must_keep, hood.competence(kept).reach.sizes)


def greedy_coverage(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """From empty, add the case that newly covers most (Zhu and Yang), until all are covered."""
    added, gains = _add_greedily(*hood.competence(kept).coverage, kept, kept & must_keep)
    unneeded = hood.safest_first(kept & ~must_keep & (gains == 0), kept)
    reasons = (
        "The cases that were kept already cover all that it covers",
        "Removed to reach the size, though it alone covered {gains} of the cases",
    )
    order = np.concatenate([unneeded, added[::-1]])
    return Removals(order, len(unneeded), reasons, {"gains": gains}, np.sign(gains))


def _keep_unsolved(hood: Neighbourhood, kept: Mask, must_keep: Mask, priority: Ints) -> Removals:
    reach = hood.competence(kept).reach
    store = kept & must_keep
    _store_unsolved(*reach, ranked(np.flatnonzero(kept), priority), store)
    reason = "A kept case solves it: that case is nearer than any of another class"
    return Removals.of(hood.safest_first(kept & ~store, kept), reason)


@kernel
def _store_unsolved(starts: Ints, reach: Ints, turns: Ints, store: Mask) -> None:
    for case in turns:
        for solver in reach[starts[case] : starts[case + 1]]:
            if store[solver]:
                break
        else:
            store[case] = True


@kernel
def _add_greedily(starts: Ints, coverage: Ints, kept: Mask, given: Mask) -> tuple[Ints, Ints]:
    """Return the added cases in order, and what each newly covered."""
    covered, gains = np.zeros(len(kept), np.bool_), np.zeros(len(kept), np.int64)
    added, count = np.empty(len(kept), np.int64), 0
    queue = [(starts[case] - starts[case + 1], case) for case in range(len(kept))]
    heapq.heapify(queue)
    for case in range(len(kept)):
        for solved in coverage[starts[case] : starts[case + 1]]:
            covered[solved] |= given[case]
    while queue:
        hoped, case = heapq.heappop(queue)
        gain = 0
        for solved in coverage[starts[case] : starts[case + 1]]:
            gain += not covered[solved]
        if 0 < gain < -hoped:
            heapq.heappush(queue, (-gain, case))
        elif gain:
            for solved in coverage[starts[case] : starts[case + 1]]:
                covered[solved] = True
            gains[case], added[count] = gain, case
            count += 1
    return added[:count], gains
