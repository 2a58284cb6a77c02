"""The heterogeneous value difference metric (Wilson and Martinez, 1997).

Categories differ by the summed absolute differences of P(class | value), their N1 form.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import UNLABELLED
from maintainer.compiled import kernel
from maintainer.similarity.kernels.blocks import TermKind
from maintainer.similarity.terms import Lookup, Tabulator, Term, levels_of

DEVIATIONS = 4


def by_deviation(term: Term, cells: Floats) -> Term:
    """Return a gap's term with four standard deviations as its range."""
    known = term.compared(cells)
    known = known[known == known]
    if not len(known) or known.min() == known.max():  # a rounded mean would leave a deviation
        return Term(TermKind.SQUARED_GAP, recode=term.recode)
    size = np.ldexp(1.0, np.frexp(np.abs(known).max())[1] - 1)  # keeps the squares finite
    span = DEVIATIONS * float((known / size).std()) * float(size)
    return Term(TermKind.SQUARED_GAP, (0.0, min(span, 1e308)), term.recode)


def value_difference(
    column: int, cells: Floats, count: int, labels: Ints
) -> tuple[Term, Tabulator | None]:
    """Learn the term of a feature with `count` categories. One with no labelled case is missing."""
    codes = levels_of(cells, count)
    counted = (codes < count) & (labels != UNLABELLED)
    seen, levels = np.unique(codes[counted], return_inverse=True)
    classes, answers = np.unique(labels[counted], return_inverse=True)
    pairs = np.bincount(levels * len(classes) + answers, minlength=len(seen) * len(classes))
    counts = pairs.reshape(len(seen), len(classes))
    profiles = counts / counts.sum(axis=1, keepdims=True)
    table = np.full(count, np.nan)
    if len(seen) > 2 and len(classes) > 2:
        table[seen] = np.arange(len(seen))
        term = Term(TermKind.TABLE, recode=Lookup(table), levels=len(seen))
        return term, _Differences(column, term, profiles)
    if len(seen):  # the profiles lie on a line, so each is a number: its way from one end
        table[seen] = np.abs(profiles - profiles[profiles[:, 0].argmax()]).sum(axis=1)
    return Term(TermKind.SQUARED_GAP, (0.0, 1.0), Lookup(table)), None


@dataclass(frozen=True, eq=False)
class _Differences(Tabulator):
    column: int
    term: Term
    profiles: Floats  # levels by classes

    def tables(self, queries: Floats) -> Iterator[tuple[int, Floats]]:
        levels = levels_of(self.term.compared(queries[:, self.column]), self.term.levels)
        yield self.column, _squared_differences(self.profiles, levels)


@kernel
def _squared_differences(profiles: Floats, levels: Ints) -> Floats:
    terms = np.ones((len(levels), len(profiles)))
    for query, level in enumerate(levels):
        for other in range(len(profiles) if level < len(profiles) else 0):
            total = 0.0
            for label in range(profiles.shape[1]):
                total += abs(profiles[level, label] - profiles[other, label])
            terms[query, other] = total * total
    return terms
