"""Confusion matrices, and the rates that clinicians read from them."""

from collections.abc import Sequence

import numpy as np

from maintainer.arrays import Ints
from maintainer.plan.assessment import ClassRates, Confusion, StepErrors


def confusion_of(truths: Ints, answers: Ints, labels: Sequence[str]) -> Confusion:
    """Count codes into `labels`."""
    size = len(labels)
    matrix = np.bincount(truths * size + answers, minlength=size * size).reshape(size, size)
    classes = [_rates(matrix, code, label) for code, label in enumerate(labels)]
    recalls = [own.sensitivity for own in classes if own.sensitivity is not None]
    return Confusion(
        labels=list(labels),
        matrix=matrix.tolist(),
        accuracy=100 * np.trace(matrix) / len(truths),
        balanced_accuracy=sum(recalls) / len(recalls),
        classes=classes,
    )


def step_errors(truths: Ints, answers: Ints) -> list[StepErrors]:
    """Count the answers by how far they lie from the truth. Both are places in an order."""
    steps, counts = np.unique(answers - truths, return_counts=True)
    return [
        StepErrors(steps=step, cases=count, percent=100 * count / len(truths))
        for step, count in zip(steps.tolist(), counts.tolist(), strict=True)
    ]


def _rates(matrix: Ints, code: int, label: str) -> ClassRates:
    hits, cases = int(matrix[code, code]), int(matrix[code].sum())
    alarms, others = int(matrix[:, code].sum()) - hits, int(matrix.sum()) - cases
    return ClassRates(
        label=label,
        cases=cases,
        true_positives=hits,
        false_positives=alarms,
        true_negatives=others - alarms,
        false_negatives=cases - hits,
        sensitivity=100 * hits / cases if cases else None,
        specificity=100 * (others - alarms) / others if others else None,
    )
