"""A reasoner's answers to a batch of queries, and what stands behind them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from maintainer.arrays import Floats, Ints, Mask
from maintainer.reasoning.adapting import Adapted
from maintainer.reasoning.retrieving import ACROSS, WITHIN
from maintainer.similarity import NO_ROW, Index, Neighbours


@dataclass(eq=False)
class Conclusions:
    """One entry a query. What a scan has no use for is worked out when first read."""

    queries: Floats
    labels: Ints  # the proposed classes, or UNLABELLED where there is none
    _retrieve: Callable[[], Neighbours]
    _weigh: Callable[[], Floats]
    _indexes: tuple[Index, ...]
    searched: Mask | None = None  # queries by classes; None where every class is searched
    rules: Ints | None = None  # the number of the rule that covers each query
    adapted: Adapted | None = None

    @cached_property
    def neighbours(self) -> Neighbours:
        return self._retrieve()

    @cached_property
    def support(self) -> Floats:
        """Queries by classes: shares of the vote or of a rule's cases, or probabilities."""
        return self._weigh()

    def is_across(self, query: int) -> bool:
        """Tell whether a taxonomy searched several classes for a query."""
        return self.searched is not None and bool(self.searched[query].sum() > 1)

    def shares(self, query: int) -> Floats:
        """Return one query's neighbours by features: each feature's share of the distance."""
        rows = self.neighbours.rows[query]
        index = self._indexes[ACROSS if self.is_across(query) else WITHIN]
        return index.shares(self.queries[query], rows[rows != NO_ROW])
