"""Mixed, incomplete cases as columns that scikit-learn's trees can split.

Numbers that float32 would blur, such as timestamps, become ranks. A column with gaps enters
twice, with its gaps first and last, so that each split learns which way they go and no value is
made up.

Categories stand in order of a class's share in them, so that a cut is a set: for two classes
the best one at the root (Breiman and others, 1984).
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.errors import InputError
from maintainer.rules.values import Question, Side

ORDERING_CLASSES = 8  # categories are ordered once for each of so many commonest classes
FAR = 1e38  # where gaps stand: near the end of float32
LEAST_STEP = 1e-6  # scikit-learn takes values within 1e-7 for equal


@dataclass(frozen=True, eq=False)
class TreeInput:
    """Cases as a tree's columns, as far as that is the same for every subset of them."""

    cases: Cases
    numbers: Floats
    numbered: Ints  # the feature behind each column of `numbers`
    codes: Ints  # categories numbered across features; "missing" is one more in each
    coded: Ints  # the feature behind each column of `codes`
    code_count: int

    @classmethod
    def of(cls, cases: Cases) -> TreeInput:
        if all(feature.is_text for feature in cases.features):
            raise InputError("Rules need a number, date or category among the features.")
        columns = [
            (feature, column)
            for feature in np.flatnonzero(~cases.nominal)
            for column in _number_columns(cases.values[:, feature])
        ]
        flat = np.array([c for _, c in columns], np.float32).reshape(len(columns), len(cases))
        # Nearly every free text is unique, so a set of them would only memorise the cases.
        is_text = np.array([feature.is_text for feature in cases.features], bool)
        coded = np.flatnonzero(cases.nominal & ~is_text)
        codes = np.nan_to_num(cases.values[:, coded] + 1).astype(np.int64)
        sizes = codes.max(axis=0) + 1
        codes += np.cumsum(sizes) - sizes
        numbered = np.array([feature for feature, _ in columns], np.int64)
        return cls(cases, np.ascontiguousarray(flat.T), numbered, codes, coded, int(sizes.sum()))

    def table(self, rows: Ints, training: Mask) -> Floats:
        """Return the columns of `rows`, with categories ordered by the training ones alone."""
        if not len(self.coded):
            return self.numbers[rows]
        codes, labels = self.codes[rows], self.cases.labels[rows[training]]
        seen, sizes = codes[training], np.bincount(labels)
        totals = np.bincount(seen.ravel(), minlength=self.code_count)
        present = np.count_nonzero(sizes)
        parts = [self.numbers[rows]]
        orders = min(present, ORDERING_CLASSES) if present > 2 else 1
        for label in np.argsort(-sizes, kind="stable")[:orders]:
            hits = np.bincount(seen[labels == label].ravel(), minlength=self.code_count)
            shares = np.where(totals > 0, hits / totals.clip(1), sizes[label] / len(labels))
            parts.append(shares.astype(np.float32)[codes])
        return np.hstack(parts)

    def question(self, column: int, rows: Ints, low: Mask, here: Mask) -> tuple[Question, Side]:
        """Word a cut of a column, and say which side its `low` rows take.

        `here` marks the training `rows` that reach the cut. What it has never seen, be that a
        gap or a category, goes with the greater number of them.
        """
        beyond = column - len(self.numbered)
        place = self.numbered[column] if beyond < 0 else self.coded[beyond % len(self.coded)]
        feature, values = self.cases.features[place], self.cases.values[rows, place]
        known, low_is_fewer = ~np.isnan(values), 2 * np.count_nonzero(low & here) <= here.sum()
        gaps = low[here & ~known]
        gaps_are_low = bool(gaps[0]) if len(gaps) else not low_is_fewer
        lower, upper = values[here & known & low], values[here & known & ~low]
        ask = partial(Question, column=feature.name)
        if not len(lower) or not len(upper):
            return ask(missing="L", missing_meets=True), _left_if(gaps_are_low)
        if feature.categories is None:
            cut = between(float(lower.max()), float(upper.min()), feature.is_date)
            return ask(threshold=cut, missing=_left_if(gaps_are_low), is_date=feature.is_date), "L"
        listed = np.unique(values[known & (low == low_is_fewer)])
        names = tuple(sorted(feature.categories[int(code)] for code in listed))
        missing = _left_if(gaps_are_low == low_is_fewer)
        return ask(categories=names, missing=missing), _left_if(low_is_fewer)


def _left_if(holds: bool | np.bool_) -> Side:
    return "L" if holds else "R"


def _number_columns(values: Floats) -> list[Floats]:
    gaps = np.isnan(values)
    distinct = np.unique(values[~gaps])
    too_large = (np.abs(distinct) > FAR / 10).any()
    if too_large or (np.diff(distinct.astype(np.float32)) < LEAST_STEP).any():
        values = np.searchsorted(distinct, values).astype(float)
    return [np.where(gaps, end, values) for end in (FAR, -FAR)] if gaps.any() else [values]


def between(low: float, high: float, is_date: bool = False) -> float:
    """Return a threshold that parts two values: their middle, or for dates the midnight after."""
    middle = float(f"{low / 2 + high / 2:.14g}")  # 1.655, not 1.6549999999999998
    if is_date and low < math.ceil(middle) <= high:
        return float(math.ceil(middle))
    return middle if low < middle <= high else high
