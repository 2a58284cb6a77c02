"""Solutions that are numbers: a vote, by inverse distance, of the cases that turned out well."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.config.reasoner import Solution
from maintainer.errors import SettingsError, unknown
from maintainer.reasoning.voting import weights_of
from maintainer.similarity import Neighbours
from maintainer.similarity.names import column_of

SLACK = 1e-9  # an error exactly at the tolerance is within it, whatever the rounding


class Adapted(NamedTuple):
    """Queries by solution columns, NaN where there is no donor or no current value to change."""

    values: Floats
    changes: Floats | None  # from the current values, where the base declares those
    donors: Neighbours  # the nearest cases with a known solution and an acceptable outcome
    weights: Floats  # each donor's share of the vote


@dataclass(frozen=True, eq=False)
class Adapter:
    """Proposes amounts from donors: cases with a whole solution and an acceptable outcome."""

    current: Ints | None  # the features that the solution revises
    tolerances: Floats
    offers: Floats  # by case: its solution or, with `current`, the change that it made
    is_donor: Mask
    least: Floats  # a quantity that was never negative is never proposed so
    worst: Floats  # the error that giving no answer counts as

    @classmethod
    def fit(cls, cases: Cases, settings: Solution) -> Adapter:
        if cases.solutions is None or cases.solutions.shape[1] != len(settings.columns):
            raise SettingsError("solution: the cases do not hold these columns.")
        current = np.array([_current(n, cases) for n in settings.current or ()], np.int64)
        offers = cases.solutions - (cases.values[:, current] if len(current) else 0)
        low = np.fmin.reduce(cases.solutions, initial=np.inf)
        high = np.fmax.reduce(cases.solutions, initial=-np.inf)
        return cls(
            current if len(current) else None,
            np.array(settings.tolerances),
            np.nan_to_num(offers),
            _turned_out_well(cases, offers),
            np.where(low < 0, -np.inf, 0),
            np.fmax(high - low, 2 * np.array(settings.tolerances)),
        )

    def adapt(self, queries: Floats, donors: Neighbours) -> Adapted:
        weights = weights_of(donors, by_distance=True)
        voted = np.full((len(queries), len(self.tolerances)), np.nan)
        if (found := weights.any(axis=1)).any():
            voted[found] = (weights[found, :, None] * self.offers[donors.rows[found]]).sum(axis=1)
        if self.current is None:
            return Adapted(voted, None, donors, weights)
        values = np.maximum(queries[:, self.current] + voted, self.least)
        return Adapted(values, values - queries[:, self.current], donors, weights)

    def errors(self, proposed: Floats, problems: Cases) -> Floats:
        """Return absolute errors; NaN for a problem whose own solution is nothing to aim at."""
        assert problems.solutions is not None
        starts = 0 if self.current is None else problems.values[:, self.current]
        errors = np.where(np.isnan(proposed), self.worst, np.abs(proposed - problems.solutions))
        errors[~_turned_out_well(problems, problems.solutions - starts)] = np.nan
        return errors

    def exceeds(self, errors: Floats) -> Mask:
        return np.asarray(errors > self.tolerances * (1 + SLACK))


def _turned_out_well(cases: Cases, offers: Floats) -> Mask:
    is_known = np.asarray(~np.isnan(offers).any(axis=1))
    return is_known if cases.acceptable is None else is_known & cases.acceptable


def _current(name: str, cases: Cases) -> int:
    column = column_of(name, cases.features)
    if column is None or cases.nominal[column]:
        numbers = [feature.name for feature in cases.features if feature.categories is None]
        raise SettingsError(f"solution.current: {unknown('numeric feature', name, numbers)}")
    return column
