"""Putting problems with known solutions to any subset of a solver's cases."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.reasoning.consultation import Consultation
from maintainer.similarity import Neighbours
from maintainer.similarity.graph import Graph

if TYPE_CHECKING:
    from maintainer.reasoning.solver import Solver

CACHED_NEIGHBOURS = 32


class Marks(NamedTuple):
    """How each problem was answered. It is solved if its class and all its numbers are right."""

    labels: Ints
    solved: Mask
    errors: Floats | None  # problems by solution columns; NaN where only the class is judged


class Exam:
    """The problems' nearest cases are found once, and serve every subset."""

    def __init__(
        self, solver: "Solver", problems: Cases, depth: int, apart: tuple[Ints, Ints] | None
    ) -> None:
        self.solver, self.problems = solver, problems
        self._graphs = [Graph(i, problems.values, depth, apart=apart) for i in solver.indexes]
        self.graph = self._graphs[0]
        self._everyone = np.ones(len(solver.cases), bool)

    def consult(self, among: Mask) -> Consultation:
        """Answer as a base would that held only these cases, under the same measure."""
        solver = self.solver.taught_by(among)
        return solver.consult(self.problems.values, among=among, search=self._search)

    def marks(self, among: Mask) -> Marks:
        found, adapter = self.consult(among), self.solver.adapter
        solved = np.asarray(found.labels == self.problems.labels)
        if not (adapter and found.adapted):
            return Marks(found.labels, solved, None)
        errors = adapter.errors(found.adapted.values, self.problems)
        return Marks(found.labels, solved & ~adapter.exceeds(errors).any(axis=1), errors)

    def solved(self, among: Mask) -> Mask:
        return self.marks(among).solved

    def _search(self, index: int, k: int, among: Mask | None, asked: Ints | None) -> Neighbours:
        return self._graphs[index].nearest(k, self._everyone if among is None else among, asked)
