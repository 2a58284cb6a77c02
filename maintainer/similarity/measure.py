"""What steps and evaluation know of a measure: fit it, and ask for the nearest cases."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.plan.proposal import Scaling

Texts = Mapping[str, Sequence[str]]  # by feature


class Neighbours(NamedTuple):
    """Queries by k, nearest first and ties by row. Short lists end in NO_ROW and infinity."""

    rows: Ints  # int32
    distances: Floats  # float64


class Index(Protocol):
    """A measure fitted to some cases, ready to search them."""

    @property
    def scaling(self) -> Scaling:
        """The ranges that were learned, for a revision to store."""

    def nearest(
        self, queries: Floats, k: int, *, among: Mask | None = None, skip: Ints | None = None
    ) -> Neighbours:
        """Search exactly. `among` limits the cases; `skip` bars one row (or NO_ROW) a query."""

    def shares(self, query: Floats, rows: Ints) -> Floats:
        """Return rows by features: each one's share of the distance, or zeros at distance 0."""

    def for_queries(self, asked: Mask | None = None, texts: Texts | None = None) -> Index:
        """Return a view that leaves out the features not `asked`, instead of counting them missing.

        Where `texts` names a text feature, a query's cell is a place in that list.
        """

    def narrowed(self, rows: Ints | Mask) -> Index:
        """Return an index of some of the cases, numbered anew, that keeps all that was learned."""


class Measure(Protocol):
    """A way to measure distance. All that it learns, it learns in `fit`."""

    def fit(self, cases: Cases) -> Index: ...
