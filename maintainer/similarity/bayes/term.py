"""The term of two unequal categories: 1 - P(the case's value | the query's other known values)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases, Feature
from maintainer.config.measure import Similarity
from maintainer.similarity.bayes.bif import read_bif
from maintainer.similarity.bayes.inference import Inference
from maintainer.similarity.bayes.network import Network, learn
from maintainer.similarity.names import column_of, places_in
from maintainer.similarity.terms import Tabulator, levels_of

LEAST_TERM = 1e-6  # an exact match comes first, however sure the network is of another value


def network_of(settings: Similarity, cases: Cases) -> Network:
    return read_bif(settings.network) if settings.network else learn(cases)


@dataclass(frozen=True, eq=False)
class NetworkTabulator(Tabulator):
    """Gives a category a larger term, the less the network expects it."""

    network: Network
    inference: Inference
    columns: dict[int, int]  # by node, unless it is hidden
    states: dict[int, Ints]  # by node: each category's state, then one past the last for any other
    tabulated: set[int]  # columns; the others only inform the network

    @classmethod
    def of(
        cls, network: Network, features: Sequence[Feature], wanted: set[int]
    ) -> NetworkTabulator:
        columns, states = {}, {}
        for i, node in enumerate(network.nodes):
            if not node.is_hidden and (column := column_of(node.name, features)) is not None:
                places = np.append(places_in(node.states, features[column]).table, np.nan)
                columns[i], states[i] = column, levels_of(places, len(node.states))
        return cls(network, Inference(network), columns, states, wanted & {*columns.values()})

    def tables(self, queries: Floats) -> Iterator[tuple[int, Floats]]:
        evidence: list[Floats] = [
            np.ones((len(n.states), len(queries))) for n in self.network.nodes
        ]
        for node, column in self.columns.items():
            states, count = self.states[node], len(evidence[node])
            given = states[levels_of(queries[:, column], len(states) - 1)]
            evidence[node] *= (given == np.arange(count)[:, None]) | (given == count)
        chances = self.inference.given_the_others(evidence)
        for node, column in self.columns.items():
            if column in self.tabulated:
                padded = np.vstack([chances[node], np.zeros(len(queries))])
                terms = np.maximum(1 - padded[self.states[node][:-1]].T, LEAST_TERM)
                yield column, terms * (queries[:, column, None] != np.arange(terms.shape[1]))
