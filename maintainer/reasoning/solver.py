"""A base's reasoner, and the one call by which it answers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.config import ScanSettings
from maintainer.config.reasoner import Taxonomy
from maintainer.errors import InputError
from maintainer.lazy import lazy
from maintainer.plan.proposal import Scaling
from maintainer.reasoning.adapting import Adapter
from maintainer.reasoning.bayes import Bayes
from maintainer.reasoning.consultation import Consultation
from maintainer.reasoning.exam import CACHED_NEIGHBOURS, Exam
from maintainer.reasoning.retrieving import Retrieval
from maintainer.reasoning.voting import support_of, votes, weighted_votes, weights_of
from maintainer.similarity import Index, Neighbours, measure_of
from maintainer.similarity.arguments import check_search
from maintainer.similarity.measure import Texts

if TYPE_CHECKING:
    from maintainer.reasoning.ruling import Ruler
    from maintainer.rules import RuleSet


@dataclass(frozen=True)
class Reasoner:
    """A way to answer. A revision's `scaling` takes the place of learned ranges."""

    settings: ScanSettings
    scaling: Scaling | None = None

    @classmethod
    def of(cls, settings: ScanSettings, scaling: Scaling | None = None) -> "Reasoner":
        return cls(settings, scaling)

    def fit(self, cases: Cases) -> "Solver":
        settings, similarity = self.settings, self.settings.similarity
        indexes = [measure_of(similarity, self.scaling).fit(cases)]
        bayes = ruler = None
        if settings.reasoner.kind == "taxonomy":
            from maintainer.reasoning.checking import check_taxonomy

            check_taxonomy(taxonomy := settings.reasoner.taxonomy or Taxonomy(), cases)
            bayes = Bayes.fit(cases, taxonomy)
            if similarity.measure == "heom":
                indexes.append(measure_of(similarity.under("hvdm"), self.scaling).fit(cases))
        elif settings.reasoner.kind == "rules":
            from maintainer.reasoning.ruling import Ruler

            ruler = Ruler.fit(cases, settings)
        adapter = Adapter.fit(cases, settings.solution) if settings.solution else None
        by_distance = settings.reasoner.votes == "inverse-distance"
        return Solver(
            cases, tuple(indexes), settings.reasoner.k, by_distance, bayes, ruler, adapter
        )


@dataclass(frozen=True, eq=False)
class Solver:
    """A reasoner that has learned from some cases. Any number of threads may consult it."""

    cases: Cases
    indexes: tuple[Index, ...]  # the base's own measure first; last, the one across classes
    k: int
    by_distance: bool
    bayes: Bayes | None
    ruler: "Ruler | None"
    adapter: Adapter | None

    @property
    def index(self) -> Index:
        return self.indexes[0]

    def taught_by(self, among: Mask) -> "Solver":
        """Learn the class counts or the rules again, from these cases alone. Measures stay."""
        if self.bayes:
            return replace(self, bayes=self.bayes.taught_by(among))
        return replace(self, ruler=self.ruler.taught_by(among)) if self.ruler else self

    def with_rules(self, rules: "RuleSet") -> "Solver":
        """Answer by these rules instead of learned ones, if the reasoner is rules."""
        return replace(self, ruler=replace(self.ruler, given=rules)) if self.ruler else self

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> "Solver":
        """Return a view for partial queries, or those with texts: see `Index.for_queries`."""
        if asked is None and not texts:
            return self
        return replace(self, indexes=tuple(i.for_queries(asked, texts) for i in self.indexes))

    def consult(
        self,
        queries: Floats,
        *,
        among: Mask | None = None,
        k: int | None = None,
        retrieval: Retrieval | None = None,
    ) -> Consultation:
        """Answer from the labelled cases in `among`. A scan gives its own `retrieval`."""
        k = self.k if k is None else k
        if retrieval is None:
            check_search(self.cases.values.shape, queries, among, None)
            retrieval = Retrieval(self.cases, self.indexes, queries)
        if k < 1:
            raise InputError("Ask for at least one neighbour.")
        if self._labelled is not None:
            among = self._labelled if among is None else among & self._labelled
        found = self._classify(queries, among, k, retrieval)
        if self.adapter:
            donors = self.adapter.is_donor if among is None else among & self.adapter.is_donor
            searched = found.searched
            if self.bayes:  # the likeliest class may have nothing to lend
                searched = self.bayes.to_search(found.support, self.cases.class_sizes(donors) > 0)
            found.adapted = self.adapter.adapt(queries, retrieval.nearest(k, donors, searched))
        return found

    def pose(
        self,
        problems: Cases,
        depth: int = CACHED_NEIGHBOURS,
        *,
        apart: tuple[Ints, Ints] | None = None,
    ) -> Exam:
        """Prepare to answer cases that the solver has not seen.

        `apart` gives the problems' groups and the cases': none is answered from its own group.
        """
        return Exam(self, problems, max(depth, self.k), apart)

    def _classify(
        self, queries: Floats, among: Mask | None, k: int, retrieval: Retrieval
    ) -> Consultation:
        searched = None

        def retrieve() -> Neighbours:
            return retrieval.nearest(k, among, searched)

        if self.bayes:
            odds = self.bayes.probabilities(queries)
            labels = np.where(odds.any(axis=1), odds.argmax(axis=1), UNLABELLED)
            searched = self.bayes.to_search(odds, self.cases.class_sizes(among) > 0)
            return Consultation(queries, labels, retrieve, lambda: odds, self.indexes, searched)
        if self.ruler:
            labels, rules = self.ruler.conclude(queries)
            weigh = partial(self.ruler.support, rules)
            return Consultation(queries, labels, retrieve, weigh, self.indexes, rules=rules)
        return self._vote(queries, retrieve())

    def _vote(self, queries: Floats, near: Neighbours) -> Consultation:
        labels, classes = self.cases.labels, len(self.cases.classes)

        def weights() -> Floats:
            return weights_of(near, by_distance=self.by_distance)

        return Consultation(
            queries,
            weighted_votes(near.rows, weights(), labels)
            if self.by_distance
            else votes(near.rows, labels),
            lambda: near,
            lambda: support_of(near.rows, weights(), labels, classes),
            self.indexes,
        )

    @lazy
    def _labelled(self) -> Mask | None:
        has_label = np.asarray(self.cases.labels != UNLABELLED)
        return None if has_label.all() else has_label
