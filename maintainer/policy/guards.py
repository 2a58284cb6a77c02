"""The guards that decide a plan, applied to many candidates at once and worded for one."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.config import Guards
from maintainer.config.reasoner import Solution
from maintainer.evaluation import ACCURACY, BALANCED, RECALLS, Scores
from maintainer.plan.figures import GuardResult

SIGNIFICANT = 1.64  # standard errors: one-sided, at 5%
SLACK = 1e-4  # points; a loss exactly at its limit passes, whatever the rounding
ONE_CASE = 1.01  # likewise, for a loss counted in cases


@dataclass(frozen=True, eq=False)
class Judge:
    """A base's guards, with each class's own limits laid out beside the scores' columns."""

    guards: Guards
    classes: tuple[str, ...]
    limits: Floats
    significant_limits: Floats
    tolerances: Floats  # of the numeric solution's columns

    @classmethod
    def of(
        cls, guards: Guards, classes: tuple[str, ...], solution: Solution | None = None
    ) -> Judge:
        own = [guards.for_class(label) for label in classes]
        overall = [guards.accuracy_loss, guards.balanced_accuracy_loss]
        limits = np.array(overall + [limit.recall_loss for limit in own])
        significant = np.array([limit.significant_recall_loss for limit in own])
        return cls(
            guards, classes, limits, significant, np.array(solution.tolerances if solution else ())
        )

    def failures(self, scores: Scores) -> Mask:
        """Return candidates by metrics: where a guard fails. What is not measured cannot fail."""
        losses = -scores.gains
        losses[:, ACCURACY] += scores.errors[:, ACCURACY]
        fails = losses > self.limits + SLACK
        recall_losses = losses[:, RECALLS:]
        fails[:, RECALLS:] &= recall_losses * scores.class_sizes / 100 > 1 + SLACK
        is_significant = recall_losses > SIGNIFICANT * scores.errors[:, RECALLS:]
        fails[:, RECALLS:] |= is_significant & (recall_losses > self.significant_limits + SLACK)
        return fails

    def passes(self, scores: Scores) -> Mask:
        passes = ~self.failures(scores).any(axis=1) & self._keeps_neighbours(scores)
        if found := scores.deviations:
            passes &= ~self._is_past_limit(found.rises + found.errors).any(axis=1)
        if scores.with_recurring:
            passes &= self.passes(scores.with_recurring)
        return np.asarray(passes)

    def verdicts(self, scores: Scores, candidate: int) -> list[GuardResult]:
        """Word each guard's verdict on one candidate."""
        fails = self.failures(scores)[candidate]
        results = [
            self._result(scores, candidate, m, not fails[m], self._rule(scores, candidate, m))
            for m in np.flatnonzero(~np.isnan(scores.before)).tolist()
        ]
        results += self._error_verdicts(scores, candidate, 1)
        if (least := self.guards.min_neighbours_kept) is not None:
            kept = scores.neighbours_kept[candidate, 0]
            detail = f"Queries keep {kept:.0f}% of their five nearest cases; {least:.0%} must stay."
            passed = bool(self._keeps_neighbours(scores)[candidate])
            results.append(GuardResult(guard="neighbours", passed=passed, detail=detail))
        if scores.with_recurring:
            results += _on_recurring(self.verdicts(scores.with_recurring, candidate))
        return results

    def clear_verdicts(
        self, scores: Scores, *, with_recalls: bool, is_flattered: bool = False
    ) -> list[GuardResult]:
        """Judge a second opinion on one candidate: it fails only a guard that it clearly misses.

        That takes a loss past the limit by more than chance explains, and more than one case.
        Where the test flatters the candidate already, accuracy gets no allowance for chance.
        """
        losses, errors = -scores.gains[0], scores.errors[0].copy()
        errors[ACCURACY] *= not is_flattered
        sizes = scores.class_sizes
        cases = np.array([sizes.sum(), sizes.sum(), *sizes])
        fails = losses - SIGNIFICANT * errors > self.limits + SLACK
        fails &= losses / 100 * cases > ONE_CASE
        metrics = np.flatnonzero(~np.isnan(scores.before[: None if with_recalls else RECALLS]))

        def rule(metric: int) -> str:
            chance = SIGNIFICANT * errors[metric]
            beyond = f", beyond the {chance:.1f} that chance can explain" if chance else ""
            return f"the limit is a loss of {_points(self.limits[metric])}{beyond}"

        results = [self._result(scores, 0, m, not fails[m], rule(m)) for m in metrics.tolist()]
        if scores.with_recurring:
            results += _on_recurring(
                self.clear_verdicts(scores.with_recurring, with_recalls=with_recalls)
            )
        return results + self._error_verdicts(scores, 0, -SIGNIFICANT)

    def _is_past_limit(self, rises: Floats) -> Mask:
        return np.asarray(100 * rises / self.tolerances > self.guards.error_loss + SLACK)

    def _error_verdicts(
        self, scores: Scores, candidate: int, added_errors: float
    ) -> list[GuardResult]:
        """Judge each numeric column, with this many standard errors added to its rise."""
        if not (found := scores.deviations):
            return []
        margins = added_errors * found.errors[candidate]
        fails, results = self._is_past_limit(found.rises[candidate] + margins), []
        for j, (name, own) in enumerate(found.paired(candidate).items()):
            limit = self.guards.error_loss / 100 * self.tolerances[j]
            allowance = (
                f"counting {margins[j]:.2g} of uncertainty as a rise"
                if added_errors > 0
                else f"beyond the {abs(margins[j]):.2g} that chance can explain"
            )
            detail = (
                f"The mean error of {name} goes from {own.before:.3g} to {own.after:.3g};"
                f" the limit is a rise of {limit:.3g}, {allowance}."
            )
            results.append(GuardResult(guard="error", passed=not fails[j], detail=detail))
        return results

    def _keeps_neighbours(self, scores: Scores) -> Mask:
        least = 100 * (self.guards.min_neighbours_kept or 0)
        return np.asarray(scores.neighbours_kept[:, 0] >= least - SLACK)

    def _rule(self, scores: Scores, candidate: int, metric: int) -> str:
        limit = f"the limit is a loss of {_points(self.limits[metric])}"
        if metric == ACCURACY:
            error = scores.errors[candidate, metric]
            return f"{limit}, counting {error:.1f} of uncertainty as loss"
        if metric == BALANCED:
            return limit
        significant = _points(self.significant_limits[metric - RECALLS])
        return f"{limit} or one case, or of {significant} where chance cannot explain it"

    def _result(
        self, scores: Scores, candidate: int, metric: int, passed: bool, rule: str
    ) -> GuardResult:
        before, gain = scores.before[metric], scores.gains[candidate, metric]
        label = self.classes[metric - RECALLS] if metric >= RECALLS else None
        subject = {ACCURACY: "Accuracy", BALANCED: "Balanced accuracy"}.get(metric)
        change = f"{'gains' if gain > 0 else 'loses'} {abs(gain):.1f} points"
        figures = f"{change}, from {before:.1f}% to {before + gain:.1f}%"
        detail = f"{subject or f'Recall of {label}'} "
        detail += f"{figures}; {rule}." if abs(gain) >= 0.05 else f"stays at {before:.1f}%; {rule}."
        guard = subject.lower() if subject else "recall"
        return GuardResult.model_validate(
            {"guard": guard, "label": label, "passed": passed, "detail": detail}
        )


def _on_recurring(verdicts: list[GuardResult]) -> list[GuardResult]:
    """Word accuracy and any failure as verdicts on a mix of new and recurring problems."""
    return [
        GuardResult(
            guard="recurring", passed=v.passed, detail=f"With recurring problems: {v.detail}"
        )
        for v in verdicts
        if v.guard == "accuracy" or not (v.passed or v.guard == "neighbours")
    ]


def _points(limit: float) -> str:
    return f"{limit:g} point{'s' * int(limit != 1)}"
