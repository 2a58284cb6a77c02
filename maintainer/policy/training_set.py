"""One training set: the candidates fitted on it, and their answers to its held-out cases."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases, Evidence
from maintainer.clustering import PIVOT
from maintainer.compiled import kernel
from maintainer.config import ScanSettings
from maintainer.editing import Neighbourhood
from maintainer.policy.artificial import StayingArtificial
from maintainer.policy.floors import Floors
from maintainer.policy.ordering import RemovalOrder
from maintainer.policy.steps import Step
from maintainer.reasoning import Exam, Marks, Reasoner
from maintainer.similarity import NO_ROW

WATCHED_NEIGHBOURS = 5


@dataclass(frozen=True)
class Candidate:
    """A policy at a size."""

    policy: str
    steps: tuple[Step, ...]
    share: float | None = None  # of the cases that the last step is given; None is its own cut
    holds_ranges: bool = False  # also keep each feature's least and greatest case
    has_grown: bool = False  # also keep some cases by lot, as new arrivals would be

    @cached_property
    def grown(self) -> Candidate:
        return replace(self, has_grown=True)

    @cached_property
    def _steps_digest(self) -> int:
        """Steps are slow to hash. Unlike a string's hash, this holds in a worker's process too."""
        return zlib.crc32(repr((self.policy, self.steps)).encode())

    def __hash__(self) -> int:
        return hash((self._steps_digest, self.share, self.holds_ranges, self.has_grown))


class Answers(NamedTuple):
    """How a kept set did on each held-out case."""

    solved: Mask
    neighbours_kept: tuple[float, float]  # shares of the five nearest cases, and of the nearest
    kept_share: float
    errors: Floats | None = None  # of numeric solutions

    @classmethod
    def of(cls, exam: Exam, kept: Mask, marks: Marks | None = None) -> Answers:
        marks = exam.marks(kept) if marks is None else marks
        staying = _staying(exam.graph.lists.rows, kept)
        return cls(marks.solved, staying, np.count_nonzero(kept) / len(kept), marks.errors)


Results = tuple[dict[tuple[Step, ...], RemovalOrder], dict[tuple[Candidate, bool], Answers]]


class TrainingSet:
    """Fits all that is learned on the training cases alone, and remembers what it has run."""

    def __init__(
        self,
        evidence: Evidence,
        held_out: Mask,
        settings: ScanSettings,
        floors: Floors,
        *,
        keeps_pivots: bool,
        asked: Mask | None = None,
        artificial: StayingArtificial | None = None,
    ) -> None:
        """`asked` says which of the held-out cases are answered, if not all."""
        training = evidence.take(~held_out) if held_out.any() else evidence
        self.rows = np.flatnonzero(~held_out)
        self.asked = np.flatnonzero(held_out if asked is None else asked)
        self.reasoner, self.floors = Reasoner(settings), floors
        solver = self.reasoner.fit(training.cases)
        self.hood = Neighbourhood(solver, training.symptoms, settings, training.uses)
        if artificial:
            solver = Reasoner(settings, solver.index.scaling).fit(artificial.after(solver.cases))
        self.exam = solver.pose(evidence.cases.take(self.asked), self.hood.graph.depth)
        self._artificial = artificial
        self._protected, self._keeps_pivots = training.protected, keeps_pivots
        self._orders: dict[tuple[Step, ...], RemovalOrder] = {
            (): RemovalOrder.start(len(self.rows))
        }
        self._by_cut: dict[tuple[RemovalOrder, int, bool, bool, bool], Answers] = {}
        self._answers: dict[tuple[Candidate, bool], Answers] = {}

    @cached_property
    def protected(self) -> Mask:
        if not self._keeps_pivots:
            return self._protected
        return np.asarray(self._protected | (self.hood.clusters.roles == PIVOT))

    @cached_property
    def _arrivals(self) -> Ints:
        rows, settings = np.flatnonzero(self.hood.cases.distinct), self.hood.settings
        lots = np.random.default_rng([settings.seed, len(rows)])
        return lots.permutation(rows)[: round(settings.headroom * len(rows))]

    def run(self, candidates: Sequence[Candidate]) -> Results:
        """Run and test candidates. Return the results, which a worker sends back to `adopt`."""
        for candidate in candidates:
            self.answers(candidate)
            if self.hood.settings.headroom:
                self.answers(candidate.grown)
        self.hood.forget()
        return dict(self._orders), dict(self._answers)

    def adopt(self, results: Results) -> None:
        self._orders |= results[0]
        self._answers |= results[1]

    def removal_order(self, steps: tuple[Step, ...]) -> RemovalOrder:
        if found := self._orders.get(steps):
            return found
        order = self.removal_order(steps[:-1])
        must_keep = self.protected | self.floors.whole[self.hood.labels]
        order = order.then(steps[-1], self.hood, must_keep, self.floors.least)
        return self._orders.setdefault(steps, order)

    def removed(self, candidate: Candidate) -> Ints:
        order = self.removal_order(candidate.steps)
        most = int(len(self.rows) * (1 - self.floors.least_share) + 1e-9)
        return order.removed(order.cut_for(candidate.share))[:most]

    def kept(self, candidate: Candidate) -> Mask:
        kept = np.ones(len(self.rows), bool)
        kept[self.removed(candidate)] = False
        if candidate.has_grown:
            kept[self._arrivals] = True
        return with_range_holders(self.hood.cases, kept) if candidate.holds_ranges else kept

    def answers(self, candidate: Candidate, *, rescaled: bool = False) -> Answers:
        """Answer the held-out cases; `rescaled`, as a tool would that sees only the kept ones."""
        if found := self._answers.get((candidate, rescaled)):
            return found
        order = self.removal_order(candidate.steps)
        cut = order.cut_for(candidate.share)
        key = (order, cut, candidate.holds_ranges, candidate.has_grown, rescaled)
        if key not in self._by_cut:
            self._by_cut[key] = self.answers_of(self.kept(candidate), rescaled=rescaled)
        return self._answers.setdefault((candidate, rescaled), self._by_cut[key])

    def answers_of(self, kept: Mask, *, rescaled: bool = False) -> Answers:
        served, marks, cases = kept, None, self.exam.solver.cases
        if self._artificial:
            served = np.append(kept, np.ones(len(cases) - len(kept), bool))
        if rescaled:
            exam = self.reasoner.fit(cases.take(served)).pose(self.exam.problems, 1)
            marks = exam.marks(np.ones(served.sum(), bool))
        answers = Answers.of(self.exam, served, marks)
        return answers._replace(kept_share=np.count_nonzero(kept) / len(kept))


def with_range_holders(cases: Cases, kept: Mask) -> Mask:
    """Add few cases, so that every numeric feature's least and greatest value is kept."""
    numbers = cases.values[:, ~cases.nominal]
    holds = np.hstack([numbers == np.fmin.reduce(numbers), numbers == np.fmax.reduce(numbers)])
    holds = holds[:, ~holds[kept].any(axis=0)]
    rows, kept = np.flatnonzero(holds.any(axis=1)), kept.copy()
    holds = holds[rows]
    while holds.any():
        best = holds.sum(axis=1).argmax()
        kept[rows[best]] = True
        holds = holds[:, ~holds[best]]
    return kept


@kernel
def _staying(lists: Ints, kept: Mask) -> tuple[float, float]:
    listed = staying = nearest = 0
    for query in range(len(lists)):
        for j in range(min(WATCHED_NEIGHBOURS, lists.shape[1])):
            if lists[query, j] != NO_ROW:
                listed += 1
                staying += kept[lists[query, j]]
                nearest += j == 0 and kept[lists[query, j]]
    return staying / max(listed, 1), nearest / len(lists)
