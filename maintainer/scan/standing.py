"""Checking a kept set that was chosen earlier against the base as it is now."""

from dataclasses import dataclass, replace

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Cases, Evidence
from maintainer.config import ScanSettings
from maintainer.evaluation import BALANCED, Scores, score
from maintainer.evaluation.deviations import Deviations
from maintainer.plan.figures import GuardResult, Standing
from maintainer.policy.floors import Floors
from maintainer.policy.guards import Judge
from maintainer.policy.training_set import WATCHED_NEIGHBOURS, Answers
from maintainer.policy.validation import Validation
from maintainer.reasoning import Exam, Reasoner
from maintainer.scan.artificial import served_after
from maintainer.wording import count

SERVED_SAMPLE = 50_000


def score_standing(
    evidence: Evidence, settings: ScanSettings, kept: Mask, newer: Mask
) -> Standing | None:
    """Test a kept set twice: as it was chosen, on the newer cases; and as it is served now.

    A few cases say little, so a guard fails here only where it is clearly missed.
    """
    is_real = evidence.counted
    if not kept[is_real].any() or (kept[is_real].all() and not newer[is_real].any()):
        return None
    answers = is_real if evidence.artificial is None else is_real | (evidence.artificial & kept)
    cases = evidence.cases.take(answers)
    base = _KeptSet(cases, is_real[answers], kept[answers], newer[answers], settings)
    judge, served = Judge.of(settings.guards, cases.classes, settings.solution), base.as_served()
    guards = [
        verdict.model_copy(update={"guard": "served", "detail": f"As served: {verdict.detail}"})
        for verdict in judge.clear_verdicts(served, with_recalls=True, is_flattered=True)
    ]
    comparison = None
    if newer[is_real].any() and (kept & ~newer)[is_real].any():
        on_newer = base.on_newer()
        guards = judge.clear_verdicts(on_newer, with_recalls=True) + guards
        comparison = on_newer.comparison(0, cases.classes)
    return Standing(
        comparison=comparison, served=served.comparison(0, cases.classes), guards=guards
    )


def served_failures(evidence: Evidence, validation: Validation, kept: Mask) -> list[GuardResult]:
    """Test the very cases that a plan keeps, as approval will. Folds test only their like."""
    if kept.all() or not validation.is_measurable:
        return []
    served = served_after(evidence, validation, kept)
    standing = score_standing(evidence, validation.settings, served, np.zeros_like(served))
    return [guard for guard in standing.guards if not guard.passed] if standing else []


@dataclass(frozen=True, eq=False)
class _KeptSet:
    """The real labelled cases, and the kept artificial ones, which answer but are never asked."""

    cases: Cases
    is_real: Mask
    kept: Mask
    newer: Mask
    settings: ScanSettings

    def on_newer(self) -> Scores:
        """Put the newer cases to the kept older ones, and to all the older ones.

        Where some recur, ask again and let their twins and their subjects' cases answer too.
        """
        asked, older, groups = self.newer & self.is_real, ~self.newer, self.cases.groups
        solver = Reasoner(self.settings).fit(self.cases.take(older))

        def scored(apart: tuple[Ints, Ints] | None) -> Scores:
            exam = solver.pose(self.cases.take(asked), WATCHED_NEIGHBOURS, apart=apart)
            return _scores(exam, Answers.of(exam, self.kept[older]), groups[asked], self.settings)

        recurs = np.isin(groups[asked], groups[older]).any()
        as_new = scored((groups[asked], groups[older]))
        return replace(as_new, with_recurring=scored(None)) if recurs else as_new

    def as_served(self) -> Scores:
        """Put every case to the rest of the kept ones, arrivals among them, and to all the rest.

        This finds what newer cases alone cannot: a one-sided batch that swamps a small base, or a
        hole where a kept case was struck. It flatters, for the kept set was chosen on most of these
        cases, and a chosen case counts as solved.
        """
        cases, kept, groups = self.cases, self.kept, self.cases.groups
        lots = np.random.default_rng(self.settings.seed)
        rows = np.sort(lots.permutation(np.flatnonzero(self.is_real))[:SERVED_SAMPLE])
        solver = Reasoner(self.settings).fit(cases)
        exam = solver.pose(cases.take(rows), WATCHED_NEIGHBOURS, apart=(groups[rows], groups))
        chosen = cases.originals[kept & ~self.newer & self.is_real]
        is_chosen = np.isin(cases.originals[rows], chosen) & ~kept.all()
        after = Answers.of(exam, kept)
        after = after._replace(solved=after.solved | is_chosen)
        return _scores(exam, after, groups[rows], self.settings)


def _scores(exam: Exam, after: Answers, groups: Ints, settings: ScanSettings) -> Scores:
    problems, before = exam.problems, exam.marks(np.ones(len(exam.solver.cases), bool))
    measurable = problems.class_sizes() >= settings.guards.measurable_size
    solved = np.array([before.solved, after.solved], np.int8)
    neighbours = np.array([after.neighbours_kept])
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
