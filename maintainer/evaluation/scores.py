"""Paired differences between the never-pruned base and many candidates, with standard errors."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import kernel
from maintainer.evaluation.deviations import DIGITS, Deviations
from maintainer.plan.figures import Comparison, Paired

ACCURACY, BALANCED, RECALLS = 0, 1, 2  # columns; the recalls follow, one a class


@dataclass(frozen=True, eq=False)
class Scores:
    """Candidates by metrics, in points. A metric that cannot be taken is NaN."""

    before: Floats
    gains: Floats
    errors: Floats
    class_sizes: Ints
    neighbours_kept: Floats  # candidates by (five nearest, very nearest)
    deviations: Deviations | None = None  # where solutions are numbers
    with_recurring: Scores | None = None  # where problems recur: with those in their proportion

    def comparison(self, candidate: int, classes: tuple[str, ...]) -> Comparison:
        def paired(metric: int) -> Paired:
            before, gain = self.before[metric], self.gains[candidate, metric]
            error = self.errors[candidate, metric]
            return Paired(before=before, after=round(before + gain, DIGITS), standard_error=error)

        taken = ~np.isnan(self.before)
        return Comparison(
            cases=int(self.class_sizes.sum()),
            accuracy=paired(ACCURACY),
            balanced_accuracy=paired(BALANCED) if taken[BALANCED] else None,
            recalls={name: paired(m) for m, name in enumerate(classes, RECALLS) if taken[m]},
            neighbours_kept=self.neighbours_kept[candidate, 0],
            nearest_kept=self.neighbours_kept[candidate, 1],
            mean_errors=self.deviations.paired(candidate) if self.deviations else {},
        )


def score(
    solved: Ints,
    repeats: int,
    labels: Ints,
    groups: Ints,
    measurable: Mask,
    neighbours_kept: Floats,
) -> Scores:
    """Compare how often each case was solved: by the never-pruned base (row 0) and the others.

    A case answered in several repeats enters once, by its mean; errors count a group once.
    """
    sizes, before = np.bincount(labels, minlength=len(measurable)), solved[0] / repeats
    measurable = measurable & (sizes > 0)
    with np.errstate(invalid="ignore"):
        recalls = np.where(measurable, np.bincount(labels, before, len(sizes)) / sizes, np.nan)
        balanced = np.nansum(recalls) / measurable.sum()
    baseline = np.array([before.mean(), balanced, *recalls])
    order = np.lexsort((labels, groups))
    figures = _differences(solved[0], solved[1:], labels, groups, order, sizes, measurable)
    scale = np.where(np.isnan(baseline), np.nan, 100 / repeats)
    gains, errors = ((scale * figure).round(DIGITS) for figure in figures)
    return Scores((100 * baseline).round(DIGITS), gains, errors, sizes, neighbours_kept)


@kernel
def _differences(
    before: Ints,
    after: Ints,
    labels: Ints,
    groups: Ints,
    order: Ints,
    sizes: Ints,
    measurable: Mask,
) -> tuple[Floats, Floats]:
    """Return mean differences, and their errors from each group's summed residuals."""
    gains = np.zeros((len(after), RECALLS + len(sizes)))
    errors, classes = np.zeros_like(gains), measurable.sum()
    for c in range(len(after)):
        gain, squares, counts = gains[c], errors[c], np.zeros(gains.shape[1])
        for case, label in enumerate(labels):
            difference = float(after[c, case]) - float(before[case])
            gain[ACCURACY] += difference / len(labels)
            gain[BALANCED] += difference / sizes[label] / classes * measurable[label]
            gain[RECALLS + label] += difference / sizes[label]
        overall = balanced = within = 0.0
        for turn, case in enumerate(order):
            label, difference = labels[case], float(after[c, case]) - float(before[case])
            overall += (difference - gain[ACCURACY]) / len(labels)
            within += (difference - gain[RECALLS + label]) / sizes[label]
            ends_group = turn + 1 == len(order) or groups[order[turn + 1]] != groups[case]
            if ends_group or labels[order[turn + 1]] != label:
                squares[RECALLS + label] += within**2
                counts[RECALLS + label] += 1
                balanced, within = balanced + within / classes * measurable[label], 0.0
            if ends_group:
                squares[ACCURACY] += overall**2
                squares[BALANCED] += balanced**2
                counts[ACCURACY] = counts[BALANCED] = counts[ACCURACY] + 1
                overall = balanced = 0.0
        for metric, count in enumerate(counts):
            squares[metric] = np.sqrt(squares[metric] * count / max(count - 1, 1))
    return gains, errors
