"""Artificial cases start a small base, and are the first to go once real cases cover them."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Evidence
from maintainer.plan.proposal import NO_CASE, STAND_INS, Changes
from maintainer.policy.validation import Validation
from maintainer.similarity import NO_ROW

REASON = "Artificial: its class now has enough real cases to be measured"


def with_artificial(
    changes: Changes, evidence: Evidence, validation: Validation, kept: Mask, may_go: Mask
) -> Changes:
    """Put the removal of each artificial case of a measurable class ahead of the other changes."""
    if evidence.artificial is None or not validation.is_measurable:
        return changes
    is_covered = validation.design.measurable[evidence.cases.labels]
    going = evidence.cases.take(evidence.artificial & evidence.active & is_covered & may_go)
    hood, count = validation.training_set(None).hood, len(going)
    near = hood.solver.index.nearest(going.values, STAND_INS, among=kept).rows
    stand_ins = np.where(near == NO_ROW, NO_CASE, hood.cases.numbers[near])
    return Changes(
        cases=np.append(going.numbers, changes.cases),
        restores=np.append(np.zeros(count, bool), changes.restores),
        labels=[going.classes[label] for label in going.labels] + changes.labels,
        roles=["auxiliary"] * count + changes.roles,
        reasons=[REASON] * count + changes.reasons,
        doubt=np.append(np.zeros(count), changes.doubt),
        stand_ins=np.vstack([stand_ins, changes.stand_ins]),
    )
