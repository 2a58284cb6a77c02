"""Judging a set of kept cases on the base as it stands today."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.plan.figures import Standing
from maintainer.plan.proposal import Changes
lazy from maintainer import scan


def kept_after(evidence: Evidence, changes: Changes) -> Mask:
    """Return which cases would be active after a plan's changes."""
    numbers = evidence.cases.numbers
    removed = np.isin(numbers, changes.cases[~changes.restores])
    return (evidence.active & ~removed) | np.isin(numbers, changes.cases[changes.restores])


def score_on_newer(
    evidence: Evidence, settings: ScanSettings, kept: Mask, chosen_at: int
) -> Standing | None:
    """Score the kept cases on those that arrived after a revision, and as they are served."""
    newer = evidence.arrived > chosen_at
    if kept.all() and not newer.any():
        return None
    return scan.score_standing(evidence, settings, kept, newer)


def breaches(evidence: Evidence, settings: ScanSettings, kept: Mask) -> list[str]:
    """Word the class floors that `kept` breaks, and the protection that moving to it would."""
    if kept.all():
        return []
    return scan.floor_breaches(evidence, settings, kept)
