"""Pooling the answers of several tests into one set of scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.config.reasoner import Solution
from maintainer.evaluation import Design, Scores, score
from maintainer.evaluation.deviations import Deviations
from maintainer.policy.training_set import Answers


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One test: the held-out cases that count, and the never-pruned base's answers to them."""

    rows: Ints
    counted: Mask  # which of a training set's held-out cases those are
    before: Answers


def pooled_scores(
    tests: Sequence[HeldOut],
    answers: Sequence[Sequence[Answers]],
    labels: Ints,
    design: Design,
    only: Mask | None = None,
    solution: Solution | None = None,
) -> tuple[Scores, Floats]:
    """Score tests-by-candidates answers; also return each candidate's share kept."""
    times = np.bincount(np.concatenate([test.rows for test in tests]), minlength=len(labels))
    rows = np.flatnonzero(times if only is None else times * only)
    solved = np.zeros((len(answers[0]) + 1, len(labels)), np.int8)
    for test, given in zip(tests, answers, strict=True):
        stacked = np.array([answer.solved for answer in (test.before, *given)])
        solved[:, test.rows] += stacked[:, test.counted]
    solved, repeats = np.ascontiguousarray(solved[:, rows]), int(times.max())
    neighbours = 100 * np.mean([[a.neighbours_kept for a in given] for given in answers], axis=0)
    scores = score(
        solved, repeats, labels[rows], design.groups[rows], design.measurable, neighbours
    )
    if solution:
        before, *afters = ([test.before for test in tests], *zip(*answers, strict=True))
        mean = partial(_mean_errors, tests, times, rows)
        found = Deviations.of(
            solution.columns, mean(before), map(mean, afters), design.groups[rows]
        )
        scores = replace(scores, deviations=found)
    return scores, np.mean([[a.kept_share for a in given] for given in answers], axis=0)


def _mean_errors(
    tests: Sequence[HeldOut], times: Ints, rows: Ints, answers: Sequence[Answers]
) -> Floats:
    """Return one candidate's errors on these rows, each averaged over the times it was asked."""
    errors = [answer.errors for answer in answers if answer.errors is not None]
    totals = np.zeros((len(times), errors[0].shape[1]))
    for test, own in zip(tests, errors, strict=True):
        totals[test.rows] += own[test.counted]
    return np.asarray(totals[rows] / times[rows, None])
