"""The guards that shape a plan: class floors, and the cap on one plan."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases, Evidence
from maintainer.config import Guards


@dataclass(frozen=True, eq=False)
class Floors:
    """What each class must keep. Sizes are the whole base's, inside folds too."""

    whole: Mask  # a class that cannot be measured keeps every case
    least: Ints
    least_share: float = 0.0  # of all the cases, where one plan may remove only so many

    @classmethod
    def of(cls, evidence: Evidence, guards: Guards, measurable: Mask) -> Floors:
        cases, cap = evidence.cases, guards.max_removed_share
        sizes = cases.class_sizes()
        own = np.array([guards.for_class(label).class_floor for label in cases.classes], int)
        least_share = 0.0 if cap is None else (1 - cap) * float(evidence.active.mean())
        return cls(~measurable, np.where(measurable, np.minimum(own, sizes), sizes), least_share)

    @classmethod
    def none(cls, cases: Cases) -> Floors:
        return cls(np.zeros(len(cases.classes), bool), np.zeros(len(cases.classes), int))
