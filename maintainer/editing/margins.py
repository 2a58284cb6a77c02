"""`margin`: order cases by what they do for the soft margins of all the others (ours).

A case's score is s(t (e - f) / (e + f)), with f and e the distances to its nearest kept friend
and enemy and s a sigmoid. It is counted twice: left out, which rewards a base that generalises,
and with itself in play, which rewards keeping a case that nothing else answers for.
"""

from functools import partial
from typing import Literal

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.editing.margin_search import Lists, Scoring, move_greedily
from maintainer.editing.neighbourhood import LARGE_BASE, Neighbourhood
from maintainer.editing.removals import Removals

REMOVAL_DEPTH = 20  # lists this deep serve while the kept set shrinks...
SHRINKAGE = 0.45  # ...to this share
ADDITION_DEPTH = 48
POOL_GROWTH = 4  # additions come from a sample that grows by this factor...
POOL_YIELD = 8  # ...once one in this many of it is kept
LEAST_POOL = 150
QUERIES_A_CASE = 24  # more queries than this for each listed case add time and nothing else
USUAL_QUERIES = 4_000, 400_000  # the upper bound yields to two queries a listed case
SMALL_CLASS = 10
REASONS = (
    "It misleads: the cases around it are answered better without it",
    "Redundant: the cases around it are answered as surely without it",
    "It adds little: the cases around it are answered almost as surely without it",
    "Removed to reach the size: of the cases then left, it helped its neighbours least",
)
REASON_BOUNDS = (-0.05, 0.05, 1.0)  # worth, in whole answers


def margin(
    hood: Neighbourhood,
    kept: Mask,
    must_keep: Mask,
    *,
    direction: Literal["remove", "add"],
    sharpness: float,
    balance: float,
    fidelity: float,
) -> Removals:
    """Order every case by removing the least useful first, or by adding the most useful first.

    Cases weigh their class's size to the power `-balance`. `fidelity` is the share of the score
    that is taken with the case itself in play. The default cut removes what is worth nothing.
    """
    search = _Search(hood, sharpness, balance, fidelity)
    order = (search.add if direction == "add" else search.remove)(kept, kept & must_keep)
    codes = np.searchsorted(REASON_BOUNDS, search.worth / 2)
    useful = np.flatnonzero(codes[order] > 1)
    return Removals(order, int(useful[0]) if len(useful) else len(order), REASONS, {}, codes)


class _Search:
    """Runs the greedy search in stages, each on neighbour lists that suit the size of the base."""

    def __init__(
        self, hood: Neighbourhood, sharpness: float, balance: float, fidelity: float
    ) -> None:
        cases = hood.cases
        copies = np.bincount(cases.originals, minlength=len(cases))[cases.originals]
        sizes = cases.class_sizes(cases.distinct).clip(SMALL_CLASS)
        weights: Floats = copies * sizes[cases.labels] ** -balance
        weights /= weights[cases.distinct].mean()
        # A vote of k is right when its middle friend is nearer than its middle enemy.
        rank = (hood.solver.k + 1) // 2
        self.hood, self.worth = hood, np.zeros(len(cases))
        self.scoring = Scoring(cases.labels, weights, float(sharpness), float(fidelity), rank)

    def remove(self, kept: Mask, fixed: Mask) -> Ints:
        kept, stages = kept.copy(), [np.empty(0, np.int64)]
        while (movable := kept & ~fixed).any():
            moves = max(1, int(kept.sum() * (1 - SHRINKAGE)))
            stages.append(self._move(self._lists(kept, REMOVAL_DEPTH), kept, movable, moves))
        return np.concatenate(stages)

    def add(self, allowed: Mask, fixed: Mask) -> Ints:
        candidates = self.hood.shuffled(allowed & ~fixed)
        pools = [len(candidates)]
        while pools[-1] >= LEAST_POOL * POOL_GROWTH:
            pools.append(pools[-1] // POOL_GROWTH)
        kept, stages = fixed.copy(), []
        for size in reversed(pools):
            pool = fixed.copy()
            pool[candidates[:size]] = True
            goal = size if size == len(candidates) else size // POOL_YIELD
            moves = goal - int((kept & ~fixed).sum())
            stages.append(self._move(self._pool_lists(pool), kept, pool & ~kept, moves))
        return np.concatenate(stages)[::-1]

    def _move(self, lists: Lists, kept: Mask, movable: Mask, moves: int) -> Ints:
        return move_greedily(lists, self.scoring, kept, movable, moves, self.worth)

    def _pool_lists(self, pool: Mask) -> Lists:
        """Variants share a pool's lists, except in a base too large to keep them."""
        build = partial(self._lists, pool, min(ADDITION_DEPTH, self.hood.graph.depth))
        if len(self.hood) > LARGE_BASE:
            return build()
        lists = self.hood.shared("pool", pool, build)
        return lists._replace(slots=lists.slots.copy(), lengths=lists.lengths.copy())

    def _lists(self, listed: Mask, depth: int) -> Lists:
        hood = self.hood
        queries = hood.shuffled(hood.cases.distinct)
        size = int(listed.sum())
        asked = np.sort(queries[: max(np.clip(QUERIES_A_CASE * size, *USUAL_QUERIES), 2 * size)])
        found = hood.graph.nearest(depth * self.scoring.rank, listed, asked)
        return Lists.of(asked, found, hood.cases)
