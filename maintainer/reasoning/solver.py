"""A base's reasoner, and the one call by which it answers."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.config import ScanSettings
from maintainer.config.reasoner import Taxonomy
from maintainer.plan.proposal import Scaling
from maintainer.reasoning.adapting import Adapter
from maintainer.reasoning.bayes import NaiveBayes
from maintainer.reasoning.conclusions import Conclusions
from maintainer.reasoning.exam import CACHED_NEIGHBOURS, Exam
from maintainer.reasoning.retrieving import Retrieval
from maintainer.reasoning.voting import support_of, votes, weighted_votes, weights_of
from maintainer.similarity import NO_ROW, Index, Neighbours, measure_of
from maintainer.similarity.arguments import check_search
from maintainer.similarity.measure import Texts
lazy from maintainer.reasoning.checking import check_taxonomy
lazy from maintainer.reasoning.rule_classifier import RuleClassifier
lazy from maintainer.rules import RuleSet

type _Rules = RuleClassifier  # an alias, so that the field below does not load it


@dataclass(frozen=True)
class Reasoner:
    """A way to answer. A revision's `scaling` takes the place of learned ranges."""

    settings: ScanSettings
    scaling: Scaling | None = None

    def fit(self, cases: Cases) -> Solver:
        settings, similarity = self.settings, self.settings.similarity
        indexes = [measure_of(similarity, self.scaling).fit(cases)]
        bayes = by_rules = None
        if settings.reasoner.kind == "taxonomy":
            check_taxonomy(taxonomy := settings.reasoner.taxonomy or Taxonomy(), cases)
            bayes = NaiveBayes.fit(cases, taxonomy)
            if similarity.measure == "heom":
                indexes.append(measure_of(similarity.under("hvdm"), self.scaling).fit(cases))
        elif settings.reasoner.kind == "rules":
            by_rules = RuleClassifier.fit(cases, settings)
        adapter = Adapter.fit(cases, settings.solution) if settings.solution else None
        by_distance = settings.reasoner.votes == "inverse-distance"
        return Solver(
            cases, tuple(indexes), settings.reasoner.k, by_distance, bayes, by_rules, adapter
        )


@dataclass(frozen=True, eq=False)
class Solver:
    """A reasoner that has learned from some cases. Any number of threads may use it."""

    cases: Cases
    indexes: tuple[Index, ...]  # the base's own measure first; last, the one across classes
    k: int
    by_distance: bool
    bayes: NaiveBayes | None
    by_rules: _Rules | None
    adapter: Adapter | None

    @property
    def index(self) -> Index:
        return self.indexes[0]

    @property
    def is_by_vote(self) -> bool:
        """Whether the nearest cases decide the class, and not rules or a taxonomy."""
        return self.bayes is None and self.by_rules is None

    def trained_on(self, among: Mask) -> Solver:
        """Learn the class counts or the rules again, from these cases alone. Measures stay."""
        if self.bayes:
            return replace(self, bayes=self.bayes.trained_on(among))
        return replace(self, by_rules=self.by_rules.trained_on(among)) if self.by_rules else self

    def with_rules(self, rules: RuleSet) -> Solver:
        """Answer by these rules instead of learned ones, if the reasoner is rules."""
        return (
            replace(self, by_rules=replace(self.by_rules, given=rules)) if self.by_rules else self
        )

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> Solver:
        """Return a view for partial queries, or those with texts: see `Index.for_queries`."""
        asked = None if asked is None or asked.all() else asked
        if asked is None and not texts:
            return self
        return replace(self, indexes=tuple(i.for_queries(asked, texts) for i in self.indexes))

    def solve(
        self,
        queries: Floats,
        *,
        among: Mask | None = None,
        listed: int = 0,
        retrieval: Retrieval | None = None,
    ) -> Conclusions:
        """Answer from the labelled cases in `among`. A scan gives its own `retrieval`.

        At least `listed` neighbours are found, but only the nearest `k` vote.
        """
        if retrieval is None:
            check_search(self.cases.values.shape, queries, among, None)
            retrieval = Retrieval(self.cases, self.indexes, queries)
        among = self._labelled_among(among)
        found = self._classify(queries, among, max(listed, self.k), retrieval)
        if self.adapter:
            donors = self.adapter.is_donor if among is None else among & self.adapter.is_donor
            searched = found.searched
            if self.bayes:  # the likeliest class may have no donor
                searched = self.bayes.to_search(found.support, self.cases.class_sizes(donors) > 0)
            found.adapted = self.adapter.adapt(queries, retrieval.nearest(self.k, donors, searched))
        return found

    def tied_rivals(self, found: Conclusions, among: Mask | None = None) -> Ints:
        """Return the class that would win if the cases stood in another order.

        It is UNLABELLED where there is none. `found` must list more neighbours than vote.
        """
        rivals = np.full(len(found.labels), UNLABELLED)
        if self.bayes:  # of equally likely classes the first wins, so look for the last
            last = found.support.shape[1] - 1 - found.support[:, ::-1].argmax(axis=1)
            return np.where((last > found.labels) & found.support.any(axis=1), last, rivals)
        if self.by_rules:
            return rivals
        rows, distances = (part[:, : self.k + 1] for part in found.neighbours)
        has_tie = ((distances[:, 1:] == distances[:, :-1]) & (rows[:, 1:] != NO_ROW)).any(axis=1)
        among = self._labelled_among(among)
        for winner in set(found.labels[has_tie].tolist()):
            tied = np.flatnonzero(has_tie & (found.labels == winner))
            is_other = self.cases.labels != winner
            searched = is_other if among is None else is_other & among
            others = self.index.nearest(found.queries[tied], self.k, among=searched)
            own = Neighbours(
                np.where(is_other[rows[tied]], NO_ROW, rows[tied]),
                np.where(is_other[rows[tied]], np.inf, distances[tied]),
            )
            other_way = self._winners(_nearest_of(others, own, self.k))
            rivals[tied] = np.where(other_way == winner, UNLABELLED, other_way)
        return rivals

    def pose(
        self,
        problems: Cases,
        depth: int = CACHED_NEIGHBOURS,
        *,
        apart: tuple[Ints, Ints] | None = None,
    ) -> Exam:
        """Prepare to score the solver, on any subset of its cases, against held-out problems.

        `apart` gives the problems' groups and the cases': none is answered from its own group.
        """
        return Exam(self, problems, max(depth, self.k), apart)

    def _classify(
        self, queries: Floats, among: Mask | None, k: int, retrieval: Retrieval
    ) -> Conclusions:
        searched = None

        def retrieve() -> Neighbours:
            return retrieval.nearest(k, among, searched)

        if self.bayes:
            odds = self.bayes.probabilities(queries)
            labels = np.where(odds.any(axis=1), odds.argmax(axis=1), UNLABELLED)
            searched = self.bayes.to_search(odds, self.cases.class_sizes(among) > 0)
            return Conclusions(queries, labels, retrieve, lambda: odds, self.indexes, searched)
        if self.by_rules:
            labels, rules = self.by_rules.conclude(queries)
            weigh = partial(self.by_rules.support, rules)
            return Conclusions(queries, labels, retrieve, weigh, self.indexes, rules=rules)
        return self._vote(queries, retrieve())

    def _vote(self, queries: Floats, near: Neighbours) -> Conclusions:
        first = np.s_[:, : self.k]
        voters = Neighbours(
            np.ascontiguousarray(near.rows[first]), np.ascontiguousarray(near.distances[first])
        )

        def support() -> Floats:
            weights = weights_of(voters, by_distance=self.by_distance)
            return support_of(voters.rows, weights, self.cases.labels, len(self.cases.classes))

        return Conclusions(queries, self._winners(voters), lambda: near, support, self.indexes)

    def _winners(self, voters: Neighbours) -> Ints:
        if not self.by_distance:
            return votes(voters.rows, self.cases.labels)
        return weighted_votes(voters.rows, weights_of(voters, by_distance=True), self.cases.labels)

    def _labelled_among(self, among: Mask | None) -> Mask | None:
        if self._labelled is None:
            return among
        return self._labelled if among is None else among & self._labelled

    @cached_property
    def _labelled(self) -> Mask | None:
        has_label = np.asarray(self.cases.labels != UNLABELLED)
        return None if has_label.all() else has_label


def _nearest_of(first: Neighbours, second: Neighbours, k: int) -> Neighbours:
    """Merge two lists. Among equally near cases, those of the first come first."""
    rows, distances = (np.hstack(parts) for parts in zip(first, second, strict=True))
    order = np.argsort(distances, axis=1, kind="stable")[:, :k]
    return Neighbours(*(np.take_along_axis(part, order, axis=1) for part in (rows, distances)))
