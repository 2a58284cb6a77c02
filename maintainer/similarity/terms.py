"""A fitted measure as a formula: a weighted term for each feature. A missing value's term is 1."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases, Feature
from maintainer.errors import InputError
from maintainer.plan.proposal import Scaling
from maintainer.similarity.arguments import plain
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.kernels.space import ranges
from maintainer.similarity.measure import Texts


@dataclass(frozen=True, eq=False)
class Term:
    """How one feature's values are compared."""

    kind: TermKind
    ends: tuple[float, float] = (0.0, 0.0)  # a gap counts as a share of this range
    recode: Callable[[Floats], Floats] | None = None  # from cells to what is compared
    spread: float = 0.0  # of a fuzzy value
    levels: int = 0  # of a table, which a `Tabulator` fills for each query

    def compared(self, cells: Floats) -> Floats:
        return cells if self.recode is None else self.recode(cells)


class Tabulator(ABC):
    """Works out a query's term for every level of a feature, where no simple function gives it."""

    @abstractmethod
    def tables(self, queries: Floats) -> Iterator[tuple[int, Floats]]:
        """Yield a feature's column and its table: queries by the levels that a case may hold."""

    def with_texts(self, texts: Texts) -> Tabulator:
        """Return the tabulator for queries that bring their own texts."""
        return self


@dataclass(frozen=True, eq=False)
class Formula:
    """The distance is the root of the terms' weighted sum, or else their weighted mean."""

    terms: tuple[Term, ...]
    weights: Floats
    tabulators: tuple[Tabulator, ...] = ()
    is_mean: bool = False

    def compared(self, values: Floats) -> Floats:
        result = np.array(values, np.float64, order="C")
        for column, term in enumerate(self.terms):
            if term.recode is not None:
                result[:, column] = term.recode(result[:, column])
        return result


@dataclass(frozen=True, eq=False)
class Lookup:
    """Gives each category a number, or a row of them. Any other cell gets NaN."""

    table: Floats

    def __call__(self, cells: Floats) -> Floats:
        padded = np.concatenate([self.table, np.full((1, *self.table.shape[1:]), np.nan)])
        return padded[levels_of(cells, len(self.table))]


def levels_of(cells: Floats, count: int) -> Ints:
    """Return codes as integers, with `count` for a cell that is missing or unseen."""
    return np.where((cells >= 0) & (cells < count), cells, count).astype(np.int64)


def heom_term(feature: Feature, scaling: Scaling, gap: TermKind = TermKind.SQUARED_GAP) -> Term:
    return (
        Term(gap, range_of(feature, scaling))
        if feature.categories is None
        else Term(TermKind.MISMATCH)
    )


def own_scaling(cases: Cases) -> Scaling:
    lows, highs = ranges(plain(cases.values, np.float64))
    ends = zip(cases.features, lows.tolist(), highs.tolist(), strict=True)
    return {feature.name: (low, high) for feature, low, high in ends if feature.categories is None}


def range_of(feature: Feature, scaling: Scaling) -> tuple[float, float]:
    if feature.name not in scaling:
        raise InputError(f"The scaling has no range for the feature {feature.name!r}.")
    return scaling[feature.name]
