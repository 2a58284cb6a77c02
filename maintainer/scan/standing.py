"""Checking a kept set that was chosen earlier against the base as it is now."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import UNLABELLED, Evidence
from maintainer.config import ScanSettings
from maintainer.evaluation import BALANCED, RECALLS, groups_of, score
from maintainer.plan.figures import Standing
from maintainer.policy.attempt import WATCHED_NEIGHBOURS, Answers
from maintainer.policy.floors import Floors
from maintainer.policy.guards import Judge
from maintainer.reasoning import Reasoner


def score_standing(
    evidence: Evidence, settings: ScanSettings, kept: Mask, newer: Mask
) -> Standing | None:
    """Put the newer cases to the kept older ones, and to all the older ones.

    A few cases say little, so a guard fails here only where it is clearly missed.
    """
    cases, has_label = evidence.cases, evidence.cases.labels != UNLABELLED
    older, problems = has_label & ~newer, cases.take(has_label & newer)
    if not len(problems) or not kept[older].any():
        return None
    exam = Reasoner.of(settings).fit(cases.take(older)).pose(problems, WATCHED_NEIGHBOURS)
    before, after = (Answers.of(exam, among[older]) for among in (older, kept))
    scores = score(
        np.array([before.solved, after.solved], np.int8),
        1,
        problems.labels,
        groups_of(problems),
        problems.class_sizes() >= settings.guards.measurable_size,
        100 * np.array([after.neighbours_kept]),
    )
    if np.isnan(scores.before[RECALLS:]).sum() > len(cases.classes) - 2:
        scores.before[BALANCED] = np.nan  # one class alone balances nothing
    verdicts = Judge.of(settings.guards, cases.classes).clear_verdicts(scores, with_recalls=True)
    return Standing(comparison=scores.comparison(0, cases.classes), guards=verdicts)


def floor_breaches(evidence: Evidence, settings: ScanSettings, kept: Mask) -> list[str]:
    """Word each class floor that `kept` breaks, and any protected case that it removes."""
    cases = evidence.cases
    is_large = cases.class_sizes() >= settings.guards.measurable_size
    least = Floors.of(evidence, settings.guards, is_large).least
    sizes = cases.class_sizes(kept)
    breaches = [
        f"Class {cases.classes[code]} would keep {sizes[code]} cases; its floor is {least[code]}."
        for code in np.flatnonzero(sizes < least)
    ]
    if lost := int((evidence.protected & evidence.active & ~kept).sum()):
        breaches.append(f"It would remove {lost:,} protected case{'s' * (lost > 1)}.")
    return breaches
