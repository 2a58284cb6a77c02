"""Artificial cases start a small base, and are the first to go once real cases cover them."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Evidence
from maintainer.plan.proposal import NO_CASE, STAND_INS, Changes
from maintainer.policy.artificial import StayingArtificial
from maintainer.policy.validation import Validation
from maintainer.similarity import NO_ROW

REASON = "Artificial: its class now has enough real cases to be measured"


def staying(evidence: Evidence, validation: Validation, may_go: Mask) -> StayingArtificial | None:
    """Return the active artificial cases that must stay, or whose class cannot be measured."""
    if evidence.artificial is None or not validation.is_measurable:
        return None
    is_covered = validation.design.measurable[evidence.cases.labels]
    stays = evidence.artificial & evidence.active & ~(is_covered & may_go)
    return StayingArtificial(evidence.cases, stays) if stays.any() else None


def served_after(evidence: Evidence, validation: Validation, kept: Mask) -> Mask:
    """Return which of all the cases answer queries once a measured plan keeps these real ones."""
    served = np.zeros(len(evidence.cases), bool)
    served[evidence.counted] = kept
    return served | validation.artificial.stays if validation.artificial else served


def with_artificial(
    changes: Changes, evidence: Evidence, validation: Validation, kept: Mask
) -> Changes:
    """Put the removal of each artificial case that does not stay ahead of the other changes."""
    if evidence.artificial is None or not validation.is_measurable:
        return changes
    leaves = evidence.active & ~served_after(evidence, validation, kept)
    going = evidence.cases.take(evidence.artificial & leaves)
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
