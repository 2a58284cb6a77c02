"""Local similarities that take the place of a plain gap (after Ahmed, Begum and Funk)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import Feature
from maintainer.config.measure import Local
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.names import places_in
from maintainer.similarity.terms import Tabulator, Term, levels_of

SPREAD = 0.5


def fuzzy(local: Local) -> Term:
    kind = TermKind.FUZZY_OVER_SMALLER if local.over == "smaller" else TermKind.FUZZY_OVER_LARGER
    return Term(kind, spread=local.spread or SPREAD)


def matrix(local: Local, column: int, feature: Feature) -> tuple[Term, Tabulator]:
    costs = 1 - np.array(local.matrix)
    recode = places_in(local.categories, feature) if local.categories else _Bins(local.bins or ())
    term = Term(TermKind.TABLE, recode=recode, levels=len(costs))
    return term, _Matrix(column, term, np.vstack([costs, np.ones(len(costs))]))


@dataclass(frozen=True)
class _Bins:
    edges: tuple[float, ...]

    def __call__(self, cells: Floats) -> Floats:
        return np.where(np.isnan(cells), np.nan, np.searchsorted(self.edges, cells, side="right"))


@dataclass(frozen=True, eq=False)
class _Matrix(Tabulator):
    column: int
    term: Term
    costs: Floats  # with a last row for a query that has no value

    def tables(self, queries: Floats) -> Iterator[tuple[int, Floats]]:
        levels = levels_of(self.term.compared(queries[:, self.column]), self.term.levels)
        yield self.column, self.costs[levels]
