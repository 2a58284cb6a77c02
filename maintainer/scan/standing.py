"""Checking a kept set that was chosen earlier against the base as it is now."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases, Evidence
from maintainer.config import ScanSettings
from maintainer.evaluation import BALANCED, Scores, score
from maintainer.evaluation.deviations import Deviations
from maintainer.plan.figures import Standing
from maintainer.policy.floors import Floors
from maintainer.policy.guards import Judge
from maintainer.policy.training_set import WATCHED_NEIGHBOURS, Answers
from maintainer.reasoning import Exam, Reasoner
from maintainer.wording import count

SERVED_SAMPLE = 50_000


def score_standing(
    evidence: Evidence, settings: ScanSettings, kept: Mask, newer: Mask
) -> Standing | None:
    """Test a kept set twice: as it was chosen, on the newer cases; and as it is served now.

    A few cases say little, so a guard fails here only where it is clearly missed.
    """
    has_label = evidence.counted
    cases, kept, newer = evidence.cases.take(has_label), kept[has_label], newer[has_label]
    if not kept.any() or (kept.all() and not newer.any()):
        return None
    judge, groups = Judge.of(settings.guards, cases.classes, settings.solution), cases.groups
    served = _as_served(cases, groups, settings, kept, newer)
    verdicts = judge.clear_verdicts(served, with_recalls=True, is_flattered=True)
    guards = [
        verdict.model_copy(update={"guard": "served", "detail": f"As served: {verdict.detail}"})
        for verdict in verdicts
    ]
    comparison = None
    if newer.any() and kept[~newer].any():
        on_newer = _on_newer(cases, groups, settings, kept, newer)
        guards = judge.clear_verdicts(on_newer, with_recalls=True) + guards
        comparison = on_newer.comparison(0, cases.classes)
    return Standing(
        comparison=comparison, served=served.comparison(0, cases.classes), guards=guards
    )


def _on_newer(
    cases: Cases, groups: Ints, settings: ScanSettings, kept: Mask, newer: Mask
) -> Scores:
    """Put the newer cases to the kept older ones, and to all the older ones."""
    solver = Reasoner.of(settings).fit(cases.take(~newer))
    exam = solver.pose(cases.take(newer), WATCHED_NEIGHBOURS, apart=(groups[newer], groups[~newer]))
    return _scores(exam, Answers.of(exam, kept[~newer]), groups[newer], settings)


def _as_served(
    cases: Cases, groups: Ints, settings: ScanSettings, kept: Mask, newer: Mask
) -> Scores:
    """Put every case to the rest of the kept ones, new arrivals among them, and to all the rest.

    This finds what newer cases alone cannot: a one-sided batch that swamps a small base, or a hole
    where a kept case was struck. It flatters, for the kept set was chosen on most of these cases,
    and a chosen case counts as solved.
    """
    rows = np.sort(np.random.default_rng(settings.seed).permutation(len(cases))[:SERVED_SAMPLE])
    solver = Reasoner.of(settings).fit(cases)
    exam = solver.pose(cases.take(rows), WATCHED_NEIGHBOURS, apart=(groups[rows], groups))
    is_chosen = np.isin(cases.originals[rows], cases.originals[kept & ~newer]) & ~kept.all()
    after = Answers.of(exam, kept)
    return _scores(exam, after._replace(solved=after.solved | is_chosen), groups[rows], settings)


def _scores(exam: Exam, after: Answers, groups: Ints, settings: ScanSettings) -> Scores:
    problems, before = exam.problems, exam.marks(np.ones(len(exam.solver.cases), bool))
    measurable = problems.class_sizes() >= settings.guards.measurable_size
    solved, neighbours = (
        np.array([before.solved, after.solved], np.int8),
        np.array([after.neighbours_kept]),
    )
    scores = score(solved, 1, problems.labels, groups, measurable, 100 * neighbours)
    if measurable.sum() < 2:
        scores.before[BALANCED] = np.nan  # one class alone balances nothing
    if settings.solution and before.errors is not None and after.errors is not None:
        found = Deviations.of(settings.solution.columns, before.errors, [after.errors], groups)
        return replace(scores, deviations=found)
    return scores


def floor_breaches(evidence: Evidence, settings: ScanSettings, kept: Mask) -> list[str]:
    """Word each class floor that `kept` breaks, and any protected case that it removes."""
    evidence, kept = evidence.take(evidence.counted), kept[evidence.counted]
    cases = evidence.cases
    is_large = cases.class_sizes() >= settings.guards.measurable_size
    least = Floors.of(evidence, settings.guards, is_large).least
    sizes = cases.class_sizes(kept)
    breaches = [
        f"Class {cases.classes[code]} would keep {count(sizes[code], 'case')}; "
        f"its floor is {least[code]}."
        for code in np.flatnonzero(sizes < least)
    ]
    if lost := int((evidence.protected & evidence.active & ~kept).sum()):
        breaches.append(f"It would remove {count(lost, 'protected case')}.")
    return breaches
