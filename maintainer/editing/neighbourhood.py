"""The cases that a step works on, with all that steps share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from maintainer.arrays import Floats, Ints, Mask, place_within
from maintainer.cases import Cases, Uses
from maintainer.clustering import Clusters, cluster
from maintainer.competence import REACH_BOUND, Competence
from maintainer.config import ScanSettings
from maintainer.editing.removals import ranked
from maintainer.reasoning import Solver
from maintainer.similarity.graph import Graph

GRAPH_ENTRIES = 200_000  # a small base affords deep lists, which spare it most searches
DEEPEST_GRAPH = 128
LARGE_BASE = 50_000


class Neighbourhood:
    """One fold's training cases. Each shared structure is built when first asked for."""

    def __init__(
        self, solver: Solver, symptoms: Ints, settings: ScanSettings, uses: Uses | None = None
    ) -> None:
        self.solver, self.symptoms, self.settings = solver, symptoms, settings
        self.uses = uses
        self.cases: Cases = solver.cases
        self.labels = self.cases.labels
        self._clusters: Clusters | None = None
        self.forget()

    def __len__(self) -> int:
        return len(self.cases)

    def forget(self) -> None:
        """Free the neighbour lists; they are rebuilt if a step asks again."""
        size = len(self.cases)
        depth = int(np.clip(GRAPH_ENTRIES // size, REACH_BOUND * 3 // 2, DEEPEST_GRAPH))
        depth = REACH_BOUND if size > LARGE_BASE else depth
        self.graph = Graph(self.solver.index, self.cases.values, depth, np.arange(size))
        self._built: dict[tuple[str, bytes], Any] = {}

    @property
    def clusters(self) -> Clusters:
        if self._clusters is None:
            self._clusters = cluster(self.cases, self.settings.clustering, self.settings.seed)
        return self._clusters

    def shared[Built](self, name: str, among: Mask, build: Callable[[], Built]) -> Built:
        """Build a structure over some of the cases once, however many steps ask for it."""
        key = (name, np.packbits(among).tobytes())
        if key not in self._built:
            self._built[key] = build()
        built: Built = self._built[key]
        return built

    def competence(self, kept: Mask) -> Competence:
        return self.shared("model", kept, lambda: Competence.among(kept, self.graph, self.labels))

    def shuffled(self, among: Mask) -> Ints:
        """Return rows in a seeded order of which every start holds each class in proportion."""

        def deal() -> Ints:
            rows = np.random.default_rng(self.settings.seed).permutation(np.flatnonzero(among))
            labels = self.labels[rows]
            shares = place_within(labels) / np.bincount(labels)[labels]
            return rows.take(np.argsort(shares, kind="stable"))

        return self.shared("shuffled", among, deal)

    def safest_first(self, unwanted: Mask, kept: Mask) -> Ints:
        """Order cases so that those deepest inside their class go first, and borders last."""
        model = self.competence(kept)
        depth: Floats = model.enemy_distance
        return ranked(np.flatnonzero(unwanted), -model.reach.sizes, -depth)
