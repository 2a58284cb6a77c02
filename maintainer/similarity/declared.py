"""Any measure that a base declares: fitting it turns its settings into a formula."""

from dataclasses import dataclass

import numpy as np

from maintainer.cases import Cases
from maintainer.config.measure import Similarity
from maintainer.plan.proposal import Scaling
from maintainer.similarity import hvdm, local
from maintainer.similarity.arguments import check_cases
from maintainer.similarity.bayes.term import NetworkTabulator, network_of
from maintainer.similarity.checking import check_features
from maintainer.similarity.indexes.embedded import index_of
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.measure import Index
from maintainer.similarity.names import by_column, places_in
from maintainer.similarity.terms import Formula, Tabulator, Term, heom_term, own_scaling
lazy from maintainer.similarity.text.term import text_term


@dataclass(frozen=True)
class Declared:
    """A base's own measure. Ranges are the fitted cases' unless `scaling` gives them."""

    settings: Similarity
    scaling: Scaling | None = None

    def fit(self, cases: Cases) -> Index:
        check_cases(cases)
        check_features(self.settings, cases.features)
        scaling = own_scaling(cases) if self.scaling is None else self.scaling
        return index_of(_Fitting(self.settings, cases, scaling).formula(), cases.values, scaling)


class _Fitting:
    """Starts from HEOM's terms, and replaces those that the settings define otherwise."""

    def __init__(self, settings: Similarity, cases: Cases, scaling: Scaling) -> None:
        self.settings, self.cases, self.features = settings, cases, cases.features
        self.is_mean = settings.measure == "local"
        gap = TermKind.GAP if self.is_mean else TermKind.SQUARED_GAP
        self.terms = [heom_term(feature, scaling, gap) for feature in self.features]
        self.tabulators: list[Tabulator] = []
        for column, order in by_column(settings.order, self.features).items():
            ranks = places_in(order, self.features[column])
            self.terms[column] = Term(gap, (0, len(order) - 1), ranks)

    def formula(self) -> Formula:
        given = by_column(self.settings.weights, self.features)
        weights = np.array(
            [given.get(j, not f.is_text) for j, f in enumerate(self.features)], float
        )
        for column, feature in enumerate(self.features):
            if feature.is_text and weights[column]:
                self._text(column)
        steps = {"hvdm": self._hvdm, "network": self._network, "local": self._local}
        if step := steps.get(self.settings.measure):
            step()
        return Formula(tuple(self.terms), weights, tuple(self.tabulators), self.is_mean)

    def _put(self, column: int, term: Term, tabulator: Tabulator | None = None) -> None:
        self.terms[column] = term
        self.tabulators += [tabulator] if tabulator else []

    def _symbols(self) -> dict[int, int]:
        """Count the categories of each feature that is still compared by equality."""
        plain = (j for j, term in enumerate(self.terms) if term.kind == TermKind.MISMATCH)
        return {j: len(f.categories or ()) for j in plain if not (f := self.features[j]).is_text}

    def _text(self, column: int) -> None:
        power = 1 if self.is_mean else 2
        self._put(column, *text_term(self.cases, column, self.settings.text, power))

    def _hvdm(self) -> None:
        cells, labels = self.cases.values.T, self.cases.labels
        for column, term in enumerate(self.terms):
            if term.kind == TermKind.SQUARED_GAP:
                self._put(column, hvdm.by_deviation(term, cells[column]))
        for column, count in self._symbols().items():
            self._put(column, *hvdm.value_difference(column, cells[column], count, labels))

    def _network(self) -> None:
        symbols = self._symbols()
        tabulator = NetworkTabulator.of(
            network_of(self.settings, self.cases), self.features, set(symbols)
        )
        for column in tabulator.tabulated:
            self._put(column, Term(TermKind.TABLE, levels=symbols[column]))
        self.tabulators += [tabulator] if tabulator.tabulated else []

    def _local(self) -> None:
        given = by_column(self.settings.local, self.features)
        for column, feature in enumerate(self.features):
            own = given.get(column, self.settings.numbers if feature.categories is None else None)
            if own and own.function == "fuzzy":
                self._put(column, local.fuzzy(own))
            elif own and own.function == "matrix":
                self._put(column, *local.matrix(own, column, feature))
