"""Matching clusters to classes, and naming pivot, support and auxiliary cases."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from maintainer.arrays import Floats, Ints, Mask, place_within
from maintainer.cases import Cases
from maintainer.clustering.kmeans import find_centres
from maintainer.clustering.space import Space, one_thread
from maintainer.config import Clustering

PIVOT, SUPPORT, AUXILIARY = range(3)
BLOCK = 8_192
DIGITS = 9  # distances are rounded, so that equal ones tie and go by id


@dataclass(frozen=True, eq=False)
class Clusters:
    """One clustering of some cases."""

    space: Space
    labels: Ints  # each cluster's class
    members: Ints  # each case's cluster
    roles: Ints
    misclustered: Mask
    spread: float  # the within-cluster sum of squares
    seconds: float  # the time that the clustering took


def cluster(cases: Cases, settings: Clustering, seed: int) -> Clusters:
    """Cluster labelled cases. The paper gives no thresholds for the roles; these are ours."""
    started = perf_counter()
    space = Space.fit(cases)
    with one_thread():
        centres = find_centres(cases, space, settings, seed)
    members, squares = _nearest_centres(cases, space, centres)
    labels = _match_classes(members, cases)
    roles = _roles(members, squares, settings)
    misclustered, spread = labels[members] != cases.labels, float(squares.sum())
    return Clusters(space, labels, members, roles, misclustered, spread, perf_counter() - started)


def _nearest_centres(cases: Cases, space: Space, centres: Floats) -> tuple[Ints, Floats]:
    members, squares = np.empty(len(cases), np.int64), np.empty(len(cases))
    for start in range(0, len(cases), BLOCK):
        block = slice(start, start + BLOCK)
        to_each = cdist(space.points(cases.values[block]), centres, "sqeuclidean").round(DIGITS)
        members[block], squares[block] = to_each.argmin(axis=1), to_each.min(axis=1)
    return np.unique(members, return_inverse=True)[1], squares


def _match_classes(members: Ints, cases: Cases) -> Ints:
    """Match one to one for the most agreement: plain majority would mark a whole rare class."""
    agreement = np.zeros((members.max() + 1, len(cases.classes)), np.int64)
    np.add.at(agreement, (members, cases.labels), 1)
    present = np.flatnonzero(agreement.any(axis=0))
    labels = agreement.argmax(axis=1)
    clusters, classes = linear_sum_assignment(agreement[:, present], maximize=True)
    labels[clusters] = present[classes]
    return np.asarray(labels)


def _roles(members: Ints, squares: Floats, settings: Clustering) -> Ints:
    outwards = np.lexsort((squares, members))
    sizes = np.bincount(members)
    last_support = np.ceil(sizes * settings.support_share).astype(int).clip(1) - 1
    radius = squares[outwards[np.cumsum(sizes) - sizes + last_support]]
    roles = np.where(squares <= radius[members], SUPPORT, AUXILIARY)
    roles[outwards[place_within(members[outwards]) < settings.pivots]] = PIVOT
    return roles
