"""Answering a problem from stored cases."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.compiled import kernel
from maintainer.config import ScanSettings
from maintainer.similarity import NO_ROW, Index, Measure, measure_of
from maintainer.similarity.graph import Graph

CACHED_NEIGHBOURS = 32


@dataclass(frozen=True)
class Reasoner:
    """A vote of the k nearest cases under a measure."""

    measure: Measure
    k: int = 1

    @classmethod
    def of(cls, settings: ScanSettings) -> "Reasoner":
        return cls(measure_of(settings.similarity), settings.reasoner.k)

    def fit(self, cases: Cases) -> "Solver":
        return Solver(cases, self.measure.fit(cases), self.k)


@dataclass(frozen=True, eq=False)
class Solver:
    """A reasoner that has learned all it needs from some labelled cases."""

    cases: Cases
    index: Index
    k: int

    def pose(
        self,
        problems: Cases,
        depth: int = CACHED_NEIGHBOURS,
        *,
        apart: tuple[Ints, Ints] | None = None,
    ) -> "Exam":
        """Prepare to answer cases that the solver has not seen.

        `apart` gives the problems' groups and the cases': none is answered from its own group.
        """
        return Exam(
            self, problems, Graph(self.index, problems.values, max(depth, self.k), apart=apart)
        )


@dataclass(frozen=True, eq=False)
class Exam:
    """Problems with known solutions, put to any subset of a solver's cases."""

    solver: Solver
    problems: Cases
    graph: Graph

    def answers(self, among: Mask) -> Ints:
        return votes(self.graph.nearest(self.solver.k, among).rows, self.solver.cases.labels)

    def solved(self, among: Mask) -> Mask:
        return np.asarray(self.answers(among) == self.problems.labels)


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
