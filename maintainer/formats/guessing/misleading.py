"""Columns that could be compared, but would mislead. Each is left out unless it is asked for."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.config import Definition
from maintainer.formats.cells.columns import SAMPLE, Column, find_column, matching
from maintainer.formats.cells.quantities import quantities
from maintainer.formats.features import category_places, class_codes
from maintainer.formats.guessing.column_types import (
    ENOUGH_ROWS,
    LABELS,
    Kind,
    all_differ,
    is_serial,
    words_of,
)
from maintainer.formats.table import CaseFile

SAMPLED_ROWS = 20_000

_DATES = 'it holds dates; to compare cases by them, set it to "{}"'
_GIVEAWAY = 'it gives the label away; if it is known when a case arrives, set it to "{}"'
_ANSWER = 'it is named like an answer; if it is known when a case arrives, set it to "{}"'
_IDENTIFIER = 'it looks like an identifier; if it is a measurement, set it to "number"'

_ANSWERS = {"label", "solution", "outcome"}  # a `class` or `diagnosis` may be a finding
_FOLLOWS_THE_ANSWER = re.compile(
    rf".*\b(?:{'|'.join(LABELS)}|diag|disease|icd\d*|drg|snomed|code|discharge"
    r"|drug|medication|rx|prescription|treatment|therapy|advice)s?\b.*"
)
_FINDING = re.compile(r".*\b(?:symptom|sign|finding|complaint|test)s?\b.*")
_NO_FINDING = ("no", "none", "absent", "negative")
_DATE_WORDS = {"date", "datetime", "timestamp", "dob", "birthdate"}
_DATED_EVENTS = {"admitted", "admission", "discharged", "discharge", "born", "seen", "onset"}
# 45322 is a spreadsheet's day, and 20240131 a day without marks.
_DAY_NUMBER = r"[1-6]\d{4}(?:[.,]\d+)?|(?:19|20)\d{4,12}(?:\.0)?"
_UNIX_TIME = r"1\d{9}(?:\d{3})*(?:\.\d+)?"
_WITH_YEAR = r".*\b(?:19|20)\d\d(?:\D.*)?"
_GIVEAWAY_ERRORS = 0.02  # as a share of those made by always answering the commonest class
_LEAST_ERRORS = 5
_SURE_REPEATS = 5  # where chance would bring this many, under 1% of measured columns have none
_LONG_NUMBER = 10**6


def without_misleading(
    file: CaseFile, definition: Definition, kinds: Mapping[str, Kind]
) -> dict[str, Kind]:
    """Return the kinds, with "ignore" for dates, copies of the label and record numbers.

    A column that the definition types or refers to stays. So do dates in a file that holds nothing
    else, and the rest where no other feature would be left.
    """
    asked = _asked_for(definition, list(kinds))
    guessed = {
        n: kind.type for n, kind in kinds.items() if n not in asked and kind.type != "ignore"
    }
    dates = [n for n, kind in guessed.items() if kind == "date" or _holds_dates(n, file.columns[n])]
    if len(dates) == len(kinds):
        return dict(kinds)
    labels, classes = class_codes(file.columns[definition.label], definition)
    rows = labelled_sample(labels)
    reasons = {}
    for name, kind in guessed.items():
        if words_of(name) in _ANSWERS:
            reasons[name] = _ANSWER
        elif kind == "number" and _holds_record_numbers(file.columns[name]):
            reasons[name] = _IDENTIFIER
        elif _may_restate_label(name, file.columns[name], kind, definition, classes):
            values = _values(name, file.columns[name], kind, definition, rows)
            if gives_away(values, labels[rows], nominal=True):
                reasons[name] = _GIVEAWAY
    if {*reasons, *dates} == {name for name, kind in kinds.items() if kind.type != "ignore"}:
        reasons = {}
    reasons |= dict.fromkeys(dates, _DATES)
    return {**kinds, **{n: Kind("ignore", why.format(guessed[n])) for n, why in reasons.items()}}


def labelled_sample(labels: Ints) -> Ints:
    """Return evenly spread rows that have a label."""
    return np.flatnonzero(labels >= 0)[:: len(labels) // SAMPLED_ROWS + 1]


def gives_away(values: Floats, labels: Ints, *, nominal: bool) -> bool:
    """Tell if a few rules on one column answer nearly every case."""
    if len(labels) < max(ENOUGH_ROWS, 4 * len(np.unique(labels))):
        return False
    answers, right = _commonest_labels(values, labels)
    # Each rule that the column needs beyond one a class is a case that it could not foresee.
    if nominal:
        unforeseen = np.count_nonzero(right == 1)
    else:
        unforeseen = 1 + np.count_nonzero(np.diff(answers)) - len(np.unique(answers))
    errors = len(labels) - right.sum() + unforeseen
    baseline = len(labels) - np.bincount(labels).max()
    return bool(baseline >= _LEAST_ERRORS and errors <= _GIVEAWAY_ERRORS * baseline)


def _commonest_labels(values: Floats, labels: Ints) -> tuple[Ints, Ints]:
    """Return the commonest label of each distinct value, in order, and how many rows have both."""
    classes = labels.max() + 1
    codes = np.unique(values, return_inverse=True)[1]
    pairs, counts = np.unique(codes * classes + labels, return_counts=True)
    by_size = np.lexsort((-counts, pairs // classes))
    best = by_size[np.unique(pairs[by_size] // classes, return_index=True)[1]]
    return pairs[best] % classes, counts[best]


def _asked_for(definition: Definition, names: list[str]) -> set[str | None]:
    similarity = definition.similarity
    asked = [*definition.columns, *definition.set_aside]
    asked += [*similarity.weights, *similarity.order, *similarity.local]
    asked += [symptom.column for symptom in definition.master_symptoms]
    return {find_column(name, names) for name in asked}


def _holds_dates(name: str, column: Column) -> bool:
    """Tell by its name and cells if a column of numbers or categories is one of dates."""
    words = set(words_of(name).split())
    if words_of(name).endswith("to date"):  # a running total
        return False
    if words & _DATE_WORDS or words_of(name) in _DATED_EVENTS:
        pattern = f"{_DAY_NUMBER}|{_UNIX_TIME}|{_WITH_YEAR}"
    elif words & {"time", "at", "ts"}:
        pattern = _UNIX_TIME
    else:
        return False
    head = column.texts[:SAMPLE]
    return bool(2 * matching(head, pattern).sum() > matching(head, r".*\d.*").sum())


def _holds_record_numbers(column: Column) -> bool:
    """Tell long whole numbers that all differ from counts, such as platelets per microlitre."""
    values = column.plain_numbers
    if values is None or not (is_serial(column) and all_differ(column)):
        return False
    repeats_by_chance = len(values) ** 2 / (2 * (np.ptp(values) + 1))
    has_one_width = len(str(int(values.min()))) == len(str(int(values.max())))
    is_rounded = np.mean(values % 10 == 0) > 0.5
    is_long = values.min() >= _LONG_NUMBER and has_one_width and not is_rounded
    return bool(repeats_by_chance >= _SURE_REPEATS or is_long)


def _may_restate_label(
    name: str, column: Column, kind: str, definition: Definition, classes: Sequence[str]
) -> bool:
    """Tell if a column looks like the answer in other words, or like what follows from it.

    That it decides the label is not enough: so does a telltale sign, such as Koplik's spots.
    """
    words = words_of(name)
    if kind not in ("category", "number") or _FINDING.fullmatch(words):
        return False
    if _FOLLOWS_THE_ANSWER.fullmatch(words) or f" {words_of(definition.label)} " in f" {words} ":
        return True
    if kind == "number" or column.holds(_NO_FINDING).any():
        return False
    categories = category_places(column, name, definition)[1]
    names_classes = {one.casefold() for one in classes} <= set(categories)
    return names_classes or len(categories) == len(classes) > 2


def _values(name: str, column: Column, kind: str, definition: Definition, rows: Ints) -> Floats:
    if kind == "category":
        return category_places(column, name, definition)[0].astype(float)[column.codes[rows]]
    return quantities(column, kind, {})[0][column.codes[rows]]
