"""Coverage and reachability (Smyth and Keane, 1995), bounded to each case's nearest cases."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import kernel
from maintainer.similarity import NO_ROW
from maintainer.similarity.graph import Graph

REACH_BOUND = 32


class Sets(NamedTuple):
    """A set of rows for each case: `members[starts[case] : starts[case + 1]]`."""

    starts: Ints
    members: Ints

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    def matrix(self) -> csr_array:
        size = len(self.starts) - 1
        links = np.ones(len(self.members), np.int8)
        return csr_array((links, self.members, self.starts), shape=(size, size))


@dataclass(frozen=True, eq=False)
class Competence:
    """Who solves whom. c solves q when it shares q's class and is nearer than any other class."""

    reach: Sets  # what solves each case, itself first
    enemy: Ints  # each case's nearest of another class, or NO_ROW if none is within the bound
    enemy_distance: Floats

    @classmethod
    def among(cls, kept: Mask, graph: Graph, labels: Ints) -> Competence:
        """Model the kept cases from their leave-one-out graph. Other cases get empty sets."""
        rows = np.flatnonzero(kept)
        starts, members, enemy, distance = _reach(
            *graph.nearest(REACH_BOUND, kept, rows), rows, labels
        )
        return cls(Sets(starts, members), enemy, distance)

    @cached_property
    def coverage(self) -> Sets:
        """What each case solves."""
        transposed = self.reach.matrix().tocsc()
        return Sets(transposed.indptr.astype(np.int64), transposed.indices.astype(np.int32))

    def relative_coverage(self) -> Floats:
        """Sum, over what a case solves, its share of the credit (Smyth and McKenna)."""
        sizes = self.reach.sizes
        shares = np.repeat(1 / sizes.clip(1), sizes)
        return np.bincount(self.reach.members, shares, len(sizes)).astype(float).round(9)

    def groups(self) -> Ints:
        """Number the competence groups: the connected components of shared coverage."""
        return np.asarray(connected_components(self.reach.matrix(), directed=False)[1])


@kernel
def _reach(
    neighbours: Ints, distances: Floats, rows: Ints, labels: Ints
) -> tuple[Ints, Ints, Ints, Floats]:
    starts = np.zeros(len(labels) + 1, np.int64)
    members = np.empty(neighbours.size + len(rows), np.int32)
    enemy, enemy_distance = np.full(len(labels), NO_ROW), np.full(len(labels), np.inf)
    filled = 0
    for place, case in enumerate(rows):
        for j, other in enumerate(neighbours[place]):
            if other != NO_ROW and labels[other] != labels[case]:
                enemy[case], enemy_distance[case] = other, distances[place, j]
                break
        members[filled], size = case, 1
        while size <= neighbours.shape[1] and distances[place, size - 1] < enemy_distance[case]:
            members[filled + size] = neighbours[place, size - 1]
            size += 1
        starts[case + 1] = size
        filled += size
    return np.cumsum(starts), members[:filled].copy(), enemy, enemy_distance


@kernel
def listers(neighbours: Ints, size: int) -> tuple[Ints, Ints]:
    """Invert neighbour lists: for each of `size` cases, the flat positions that name it."""
    flat = neighbours.ravel()
    starts = np.zeros(size + 1, np.int64)
    for row in flat:
        if row != NO_ROW:
            starts[row + 1] += 1
    starts = np.cumsum(starts)
    positions, following = np.empty(starts[-1], np.int32), starts.copy()
    for position, row in enumerate(flat):
        if row != NO_ROW:
            positions[following[row]] = position
            following[row] += 1
    return starts, positions
