"""Taking erased cases' values out of a rule set, so that no case that stays changes its rule.

What an expert typed or accepted is left alone: it may be a guideline's figure that a case merely
shared, and moving it would change later diagnoses.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import Cases
from maintainer.rules.answering import column_of, places_of_forks, reached
from maintainer.rules.encoding import between
from maintainer.rules.values import Axis, Edit, Fork, Question, RuleSet

ERASED = "[erased]"
_ROUNDING = 1e-12
_DATE_SLACK = 2  # days; a threshold was moved up to a day to midnight, and mirroring doubles that


@dataclass(frozen=True)
class Trace:
    """The values that erased cases alone held in one column."""

    numbers: tuple[float, ...] = ()
    categories: frozenset[str] = frozenset()
    former: tuple[float, ...] = ()  # of other cases, before they were corrected or struck


def forget(
    rules: RuleSet, staying: Cases, traces: Mapping[str, Trace]
) -> tuple[RuleSet, list[int]]:
    """Return the cleared rules, and the forks whose change by an expert may still tell a value."""
    rows, forks, telling = reached(rules, staying), [], []
    for number, place in places_of_forks(rules):
        fork = rules.forks[number - 1]
        trace, values = traces[fork.learned.column], column_of(staying, fork.learned.column)[1]
        cleared = _cleared(fork.learned, trace, values, values[rows[place]])
        edit = fork.edit and _cleared_edit(fork.edit, trace)
        forks.append(Fork(learned=cleared, edit=edit))
        if edit and _edit_tells(edit, trace, values):
            telling.append(number)
    axes = tuple(_unnamed(axis, traces[axis.column]) for axis in rules.axes)
    return RuleSet(forks=tuple(forks), rules=rules.rules, axes=axes), telling


def _cleared(question: Question, trace: Trace, column: Floats, branch: Floats) -> Question:
    if (threshold := question.threshold) is None:
        named = tuple(name for name in question.categories if name not in trace.categories)
        return question.model_copy(update={"categories": named})
    theirs, (low, high) = np.array(trace.numbers), _gap(threshold, branch)
    # A learned threshold is the middle of two values, so with one of them it gives the other.
    partners = np.concatenate([column, theirs, trace.former])
    slack = _DATE_SLACK if question.is_date else 0
    is_middle = any(
        np.isclose(partners, mirrored, rtol=_ROUNDING, atol=slack).any()
        for mirrored in 2 * threshold - theirs
    )
    if not is_middle and not ((low < theirs) & (theirs < high)).any():
        return question
    if np.isinf([low, high]).any():
        low, high = _gap(threshold, column)
    if np.isfinite([low, high]).all():
        moved = between(low, high, question.is_date)
    else:
        moved = high if np.isfinite(high) else low + 1 if np.isfinite(low) else 0.0
    return question.model_copy(update={"threshold": moved})


def _cleared_edit(edit: Edit, trace: Trace) -> Edit:
    """Unname the categories on the right, which is where an unnamed one goes."""
    kept = tuple(
        pair for pair in edit.categories if pair[1] == "L" or pair[0] not in trace.categories
    )
    return edit.model_copy(update={"categories": kept})


def _edit_tells(edit: Edit, trace: Trace, column: Floats) -> bool:
    if edit.threshold is None:
        return any(name in trace.categories for name, _ in edit.categories)
    low, high = _gap(edit.threshold, column)
    return any(low < value < high for value in trace.numbers)


def _gap(threshold: float, values: Floats) -> tuple[float, float]:
    """Return the nearest value on each side of a threshold, or infinity."""
    return (
        float(values[values < threshold].max(initial=-np.inf)),
        float(values[values >= threshold].min(initial=np.inf)),
    )


def _unnamed(axis: Axis, trace: Trace) -> Axis:
    is_theirs = axis.category in trace.categories
    return axis.model_copy(update={"category": ERASED}) if is_theirs else axis
