"""Exact inference for many queries at once, by passing messages in a tree of buckets.

A table has an axis for each variable of its bucket, in order of node, and a last one for queries.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod

import numpy as np

from maintainer.arrays import Floats
from maintainer.errors import LimitError
from maintainer.similarity.bayes.network import Network

MOST_CELLS = 1_000_000  # in the tables of one query
MOST_AXES = 30
CELLS_AT_ONCE = 1 << 21
TINY = np.finfo(float).tiny


@dataclass(eq=False)
class _Bucket:
    """Where one variable is summed out."""

    node: int
    scope: list[int]
    table: Floats  # the product of the network's tables that belong here
    children: list[_Bucket] = field(default_factory=list)

    @property
    def rest(self) -> list[int]:
        """The variables that it shares with its parent."""
        return [node for node in self.scope if node != self.node]


class Inference:
    """A network made ready for queries."""

    def __init__(self, network: Network) -> None:
        self._sizes = [len(node.states) for node in network.nodes]
        families = [[*node.parents, i] for i, node in enumerate(network.nodes)]
        scopes = dict(_eliminations(families, self._sizes))
        cells = sum(prod(self._sizes[node] for node in scope) for scope in scopes.values())
        if cells > MOST_CELLS or any(len(scope) > MOST_AXES for scope in scopes.values()):
            raise LimitError(
                f"The network is too densely linked: a query may take {MOST_CELLS:,} table cells"
                f" and {MOST_AXES} variables in a table. Remove some links."
            )
        self._step = CELLS_AT_ONCE // (cells + 1)
        self._buckets = [_Bucket(node, scope, np.ones(1)) for node, scope in scopes.items()]
        turns = {node: turn for turn, node in enumerate(scopes)}
        for family, node in zip(families, network.nodes, strict=True):
            bucket = self._buckets[min(turns[member] for member in family)]
            table = node.table.transpose(np.argsort(family))[..., None]
            bucket.table = bucket.table * self._within(bucket, table, family)
        for bucket in self._buckets:
            if bucket.rest:
                self._buckets[min(turns[node] for node in bucket.rest)].children.append(bucket)

    def given_the_others(self, evidence: list[Floats]) -> list[Floats]:
        """Return each node's probabilities, given the evidence on all the other nodes.

        Both are states by queries. Evidence is 1 for a possible state and 0 otherwise. Where the
        network holds it impossible, every probability that depends on it is 0.
        """
        starts = range(0, evidence[0].shape[1], self._step)
        parts = [self._pass([own[:, at : at + self._step] for own in evidence]) for at in starts]
        return [np.hstack([part[node] for part in parts]) for node in range(len(evidence))]

    def _pass(self, evidence: list[Floats]) -> dict[int, Floats]:
        seen = {b: self._within(b, evidence[b.node], [b.node]) for b in self._buckets}
        up: dict[_Bucket, Floats] = {}
        before: dict[_Bucket, list[Floats]] = {}  # the table, times ever more children's messages
        for bucket in self._buckets:
            before[bucket] = products = [bucket.table]
            for child in bucket.children:
                products.append(_scaled(products[-1] * self._within(bucket, up[child], child.rest)))
            up[bucket] = _summed(bucket, products[-1] * seen[bucket], bucket.rest)
        down: dict[_Bucket, Floats] = {}
        found = {}
        for bucket in reversed(self._buckets):
            above = self._within(bucket, down[bucket], bucket.rest) if bucket.rest else 1.0
            own = _summed(bucket, before[bucket][-1] * above, [bucket.node])
            found[bucket.node] = np.broadcast_to(own, evidence[bucket.node].shape)
            after = seen[bucket] * above
            for child, product in zip(bucket.children[::-1], before[bucket][-2::-1], strict=True):
                down[child] = _summed(bucket, product * after, child.rest)
                after = _scaled(after * self._within(bucket, up[child], child.rest))
        return found

    def _within(self, bucket: _Bucket, table: Floats, nodes: list[int]) -> Floats:
        """Give a table over some of a bucket's variables the axes of all of them."""
        return table.reshape(*(self._sizes[n] if n in nodes else 1 for n in bucket.scope), -1)


def _summed(bucket: _Bucket, table: Floats, kept: list[int]) -> Floats:
    return _scaled(table.sum(tuple(i for i, node in enumerate(bucket.scope) if node not in kept)))


def _scaled(table: Floats) -> Floats:
    """Make each query's cells sum to 1, which also keeps long products from underflowing."""
    return np.asarray(table / (table.reshape(-1, table.shape[-1]).sum(axis=0) + TINY))


def _eliminations(families: list[list[int]], sizes: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Yield each node with its bucket's variables. Those with the fewest links go first."""
    linked = {node: {node} for node in range(len(sizes))}
    for family in families:
        for member in family:
            linked[member].update(family)
    while linked:
        node = min(linked, key=lambda own: (len(linked[own]), sizes[own]))
        scope = linked.pop(node)
        for other in scope - {node}:
            linked[other] = (linked[other] | scope) - {node}
        yield node, sorted(scope)
