"""Neighbours' votes. A tie goes to the nearest."""

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import UNLABELLED
from maintainer.compiled import kernel
from maintainer.similarity import NO_ROW, Neighbours

TIE = 1e-12  # summed weights this close are equal


def weights_of(near: Neighbours, *, by_distance: bool) -> Floats:
    """Return each neighbour's share of its query's vote. Exact matches leave others none."""
    weights = (near.rows != NO_ROW).astype(np.float64)
    if by_distance:
        nearest = near.distances[:, :1]
        weights *= np.divide(
            nearest, near.distances, out=np.ones_like(weights), where=near.distances > nearest
        )
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1))


def support_of(rows: Ints, weights: Floats, labels: Ints, classes: int) -> Floats:
    """Return queries by classes: the share of the vote that each class has."""
    queries, places = np.nonzero(weights)
    cells = queries * classes + labels[rows[queries, places]]
    totals = np.bincount(cells, weights[queries, places], len(rows) * classes)
    return totals.astype(np.float64).reshape(len(rows), classes)


@kernel
def vote(voters: Ints, count: int, labels: Ints) -> int:
    """Return the commonest class of the first `count` voters; a tie goes to the nearest."""
    winner, most = UNLABELLED, 0
    for i in range(count):
        if voters[i] == NO_ROW or most >= count - i:
            break
        support = 0
        for j in range(i, count):
            support += voters[j] != NO_ROW and labels[voters[j]] == labels[voters[i]]
        if support > most:
            winner, most = labels[voters[i]], support
    return winner


@kernel
def votes(neighbours: Ints, labels: Ints) -> Ints:
    """Return each query's vote."""
    answers = np.empty(len(neighbours), np.int64)
    for query in range(len(neighbours)):
        answers[query] = vote(neighbours[query], neighbours.shape[1], labels)
    return answers


@kernel
def weighted_votes(neighbours: Ints, weights: Floats, labels: Ints) -> Ints:
    """Return the class with the most weight among each query's neighbours."""
    answers = np.full(len(neighbours), UNLABELLED, np.int64)
    for query, voters in enumerate(neighbours):
        most = 0.0
        for i, voter in enumerate(voters):
            support = 0.0
            for j in range(i, len(voters)):
                if voters[j] != NO_ROW and labels[voters[j]] == labels[voter]:
                    support += weights[query, j]
            if support > most + TIE:
                answers[query], most = labels[voter], support
    return answers
