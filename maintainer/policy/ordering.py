"""Running a policy's steps, to get one order of removal that respects the floors."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from maintainer import editing
from maintainer.arrays import Ints, Mask, place_within
from maintainer.editing import Neighbourhood, Removals
from maintainer.policy.steps import Step


@dataclass(frozen=True, eq=False)
class RemovalOrder:
    """Steps run so far. Each earlier one removed its default cut; the last may be cut anywhere."""

    given: Mask  # the cases that the last step was given
    rows: Ints  # that step's order, less the cases that a floor spares
    default_cut: int
    removals: Removals | None = None
    earlier: RemovalOrder | None = None

    @classmethod
    def start(cls, size: int) -> RemovalOrder:
        return cls(np.ones(size, bool), np.empty(0, np.int64), 0)

    def then(self, step: Step, hood: Neighbourhood, must_keep: Mask, least: Ints) -> RemovalOrder:
        """Run one more step. The last cases of a class to go are spared, up to its floor."""
        given = self.kept(self.default_cut)
        run = getattr(editing, step.step.replace("-", "_"))
        removals: Removals = run(hood, given, must_keep, **step.parameters)
        labels = hood.labels[removals.order]
        allowed = place_within(labels) < (hood.cases.class_sizes(given) - least)[labels]
        cut = int(allowed[: removals.cut].sum())
        return RemovalOrder(given, removals.order[allowed], cut, removals, self)

    def cut_for(self, share: float | None) -> int:
        """Return the cut that keeps this share of the cases given, or the default one."""
        if share is None:
            return self.default_cut
        size = int(np.count_nonzero(self.given))
        return min(size - ceil(size * share), len(self.rows))

    def kept(self, cut: int) -> Mask:
        kept = self.given.copy()
        kept[self.rows[:cut]] = False
        return kept

    def removed(self, cut: int) -> Ints:
        """Return the rows that every step has removed, in order."""
        own = self.rows[:cut]
        return (
            np.append(self.earlier.removed(self.earlier.default_cut), own) if self.earlier else own
        )

    def reasons(self, rows: Ints) -> list[str]:
        """Word why each of these removed rows went."""
        reasons = np.empty(len(rows), object)
        is_own = self.given[rows]
        if self.removals:
            reasons[is_own] = self.removals.worded(rows[is_own])
        if self.earlier:
            reasons[~is_own] = self.earlier.reasons(rows[~is_own])
        return list(reasons)
