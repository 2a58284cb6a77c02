"""Pooling the answers of several tests into one set of scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.evaluation import Design, Scores, score
from maintainer.policy.attempt import Answers


@dataclass(frozen=True, eq=False)
class Paper:
    """One test: the held-out cases that count, and the never-pruned base's answers to them."""

    rows: Ints
    counted: Mask  # which of an attempt's held-out cases those are
    before: Answers


def tally(
    papers: Sequence[Paper],
    answers: Sequence[Sequence[Answers]],
    labels: Ints,
    design: Design,
    only: Mask | None = None,
) -> tuple[Scores, Floats]:
    """Score papers-by-candidates answers; also return each candidate's share kept."""
    times = np.bincount(np.concatenate([paper.rows for paper in papers]), minlength=len(labels))
    rows = np.flatnonzero(times if only is None else times * only)
    solved = np.zeros((len(answers[0]) + 1, len(labels)), np.int8)
    for paper, given in zip(papers, answers, strict=True):
        stacked = np.array([answer.solved for answer in (paper.before, *given)])
        solved[:, paper.rows] += stacked[:, paper.counted]
    solved, repeats = np.ascontiguousarray(solved[:, rows]), int(times.max())
    neighbours = 100 * np.mean([[a.neighbours_kept for a in given] for given in answers], axis=0)
    scores = score(
        solved, repeats, labels[rows], design.groups[rows], design.measurable, neighbours
    )
    return scores, np.mean([[a.kept_share for a in given] for given in answers], axis=0)
