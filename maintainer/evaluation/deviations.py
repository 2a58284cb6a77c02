"""How far numeric solutions are off, before and after a reduction."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.plan.figures import Paired

DIGITS = 9


@dataclass(frozen=True, eq=False)
class Deviations:
    """Mean absolute errors, in each column's own unit. `rises` is candidates by columns."""

    columns: tuple[str, ...]
    before: Floats
    rises: Floats
    errors: Floats  # the rises' standard errors

    @classmethod
    def of(
        cls, columns: tuple[str, ...], before: Floats, afters: Iterable[Floats], groups: Ints
    ) -> Deviations | None:
        """Compare cases-by-columns errors. Return None if no case has a solution to aim at."""
        judged = ~np.isnan(before[:, 0])
        if not judged.any():
            return None
        before, groups = before[judged], np.unique(groups[judged], return_inverse=True)[1]
        figures = [[mean_of(own, groups) for own in (after[judged] - before).T] for after in afters]
        rises, errors = np.moveaxis(np.round(figures, DIGITS), 2, 0)
        return cls(columns, before.mean(axis=0).round(DIGITS), rises, errors)

    def paired(self, candidate: int) -> dict[str, Paired]:
        rows = zip(
            self.columns, self.before, self.rises[candidate], self.errors[candidate], strict=True
        )
        return {
            name: Paired(before=before, after=round(before + rise, DIGITS), standard_error=error)
            for name, before, rise, error in rows
        }


def mean_of(values: Floats, groups: Ints) -> tuple[float, float]:
    """Return a mean, and a standard error that counts each group, numbered from 0, once."""
    mean = float(values.mean())
    residuals = np.bincount(groups, values - mean) / len(values)
    return mean, float(np.sqrt((residuals**2).sum() * len(residuals) / max(len(residuals) - 1, 1)))
