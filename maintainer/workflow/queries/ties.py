"""A partial query is often as near to hundreds of cases as to any. All of them then vote."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.cases import UNLABELLED
from maintainer.reasoning import Solver
from maintainer.reasoning.voting import TIE, support_of, weights_of
from maintainer.similarity import NO_ROW, Neighbours

_WIDENING = 16  # how many times more cases each search looks for than the one before


class ChosenClass(NamedTuple):
    """The class for one query."""

    label: int
    support: Floats  # by class
    rival: int  # the class that is tied with it, or UNLABELLED
    voters: int  # how many of the nearest cases voted


def shared_vote(solver: Solver, query: Floats, among: Mask | None) -> ChosenClass:
    """Vote as if ids had no order: the cases that tie for the last of the `k` places share them."""
    near = _up_to_ties(solver, query, among)
    first = Neighbours(near.rows[:, : solver.k], near.distances[:, : solver.k])
    [weights] = weights_of(first, by_distance=solver.by_distance)
    [distances], voters = near.distances, near.rows.size
    nearer = np.count_nonzero(distances < distances[-1])
    shared = np.full(voters - nearer, weights[nearer:].sum() / (voters - nearer))
    weights = np.append(weights[:nearer], shared)[None]
    [support] = support_of(near.rows, weights, solver.cases.labels, len(solver.cases.classes))
    labels = solver.cases.labels[near.rows[0]]
    is_leading = support[labels] >= support.max() - TIE
    leading = labels[is_leading & (distances == distances[is_leading].min())]  # the nearest wins
    rivals = np.append(leading[leading != leading[0]], UNLABELLED)
    return ChosenClass(int(leading[0]), support, int(rivals[0]), int(np.count_nonzero(weights)))


def _up_to_ties(solver: Solver, query: Floats, among: Mask | None) -> Neighbours:
    """Return the `k` nearest cases, and every other that is as near as the last of them."""
    count = solver.k
    while True:
        count = min(count * _WIDENING, len(solver.cases) + solver.k)
        rows, distances = solver.index.nearest(query[None], count, among=among)
        is_near = (distances[0] <= distances[0, solver.k - 1]) & (rows[0] != NO_ROW)
        if not is_near[-1]:
            return Neighbours(rows[:, is_near], distances[:, is_near])
