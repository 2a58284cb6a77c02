"""Scoring any subset of a solver's cases on problems whose solutions are known."""

from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.reasoning.conclusions import Conclusions
from maintainer.reasoning.retrieving import CachedRetrieval
from maintainer.similarity.graph import Graph
lazy from maintainer.reasoning.solver import Solver

CACHED_NEIGHBOURS = 32
DEEP_ENTRIES = 200_000


class Marks(NamedTuple):
    """How each problem was answered. It is solved if its class and all its numbers are right."""

    labels: Ints
    solved: Mask
    errors: Floats | None  # problems by solution columns; NaN where only the class is judged


class Exam:
    """The problems' nearest cases are found once, and serve every subset."""

    def __init__(
        self, solver: Solver, problems: Cases, depth: int, apart: tuple[Ints, Ints] | None
    ) -> None:
        self.solver, self.problems = solver, problems
        if solver.bayes and solver.adapter and depth > solver.k:
            # The donors of a few classes lie deep in the lists.
            depth = max(depth, min(len(solver.cases), DEEP_ENTRIES // max(len(problems), 1)))
        graphs = [Graph(own, problems.values, depth, apart=apart) for own in solver.indexes]
        self.graph, self._retrieval = graphs[0], CachedRetrieval(solver.cases, graphs)

    def solve(self, among: Mask) -> Conclusions:
        """Answer as a base would that held only these cases, under the same measure."""
        solver = self.solver.trained_on(among)
        return solver.solve(self.problems.values, among=among, retrieval=self._retrieval)

    def marks(self, among: Mask) -> Marks:
        found, adapter = self.solve(among), self.solver.adapter
        solved = np.asarray(found.labels == self.problems.labels)
        if not (adapter and found.adapted):
            return Marks(found.labels, solved, None)
        errors = adapter.errors(found.adapted.values, self.problems)
        return Marks(found.labels, solved & ~adapter.exceeds(errors).any(axis=1), errors)

    def solved(self, among: Mask) -> Mask:
        return self.marks(among).solved
