"""Warnings about columns that would make distances or held-out figures mislead."""

from collections.abc import Iterator

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.config import Definition
from maintainer.formats.columns import SAMPLE, Column, matching
from maintainer.formats.kinds import ENOUGH_ROWS, all_differ, is_serial
from maintainer.formats.quantities import quantities, shown
from maintainer.formats.table import CaseFile, Notation
from maintainer.formats.typed import category_places, class_codes, feature_names

_SAMPLED_ROWS = 20_000
_GIVEAWAY = 0.02  # of the errors made by always answering the commonest class
FLATTENED = 0.2  # the share of a column's range that all but its outliers span


def cautions(file: CaseFile, definition: Definition, notation: Notation) -> Iterator[str]:
    """Word what a knowledge engineer should look at before trusting a scan."""
    labels, classes = class_codes(file.columns[definition.label], definition)
    yield from _label_cautions(definition.label, labels, len(classes))
    yield from _merged(file.columns[definition.label], definition.label, definition)
    labelled = np.flatnonzero(labels >= 0)
    sample = labelled[:: len(labels) // _SAMPLED_ROWS + 1]
    features = feature_names(definition)
    for name in features:
        column, kind = file.columns[name], definition.columns[name]
        if kind == "category":
            values = category_places(column, name, definition)[0].astype(float)
            yield from _merged(column, name, definition)
        else:
            missing = definition.missing.get(name, ())
            values, _ = quantities(column, kind, notation.get(name, {}), missing)
            if column.simple_numbers is None and column.holds(["none"]).any():
                yield f"{name}: none is read as missing. If it means zero, write 0."
            yield from _outlier(file, name, values, labelled)
            yield from _code_cautions(column, name)
        seen = values[column.codes[sample]]
        if len(features) > 1 and _gives_away(seen, labels[sample], kind == "category"):
            yield (
                f"{name} gives the label away: it alone answers nearly every case. If it is not "
                'known when a new case arrives, set it to "ignore".'
            )


def unlabelled_caution(labels: Ints) -> Iterator[str]:
    """Say how many cases have no label, if any."""
    if unlabelled := int((labels < 0).sum()):
        yield f"Cases with no label: {unlabelled:,}. They are kept, but neither vote nor count."


def _label_cautions(label: str, labels: Ints, classes: int) -> Iterator[str]:
    yield from unlabelled_caution(labels)
    if classes < 2:
        yield f"The label {label} has fewer than two classes. Is it the right column?"
    elif len(labels) >= ENOUGH_ROWS and 2 * classes > len(labels):
        yield f"The label {label} has a class for nearly every case. Is it the right column?"


def _code_cautions(column: Column, name: str) -> Iterator[str]:
    if is_serial(column) and all_differ(column):
        yield f'{name} may be an identifier. If it is, set it to "ignore".'
    elif matching(column.raw[:SAMPLE], r"0\d{2,}").any():
        yield f'{name} has leading zeros. If it holds codes, set it to "category".'


def _merged(column: Column, name: str, definition: Definition) -> Iterator[str]:
    places, keys = category_places(column, name, definition)
    if "na" in keys or "null" in keys:
        mark = "NA" if "na" in keys else "null"
        yield f"{name}: {mark} is read as a category. If it means missing, list it under [missing]."
    if (places >= 0).sum() > len(keys):
        first: dict[int, str] = {}
        for place, text in zip(
            places[:_SAMPLED_ROWS].tolist(), column.texts[:_SAMPLED_ROWS].to_pylist(), strict=True
        ):
            if place >= 0 and first.setdefault(place, text) != text:
                yield (
                    f"{name}: spellings such as {shown(first[place])} and {shown(text)} are read "
                    "as one category. If they differ, list the column under exact."
                )
                return


def _gives_away(values: Floats, labels: Ints, nominal: bool) -> bool:
    """Tell if a few rules on one column answer nearly every case."""
    if len(labels) < max(ENOUGH_ROWS, 4 * len(np.unique(labels))):
        return False
    codes = np.unique(values, return_inverse=True)[1]
    pairs, counts = np.unique(codes * (labels.max() + 1) + labels, return_counts=True)
    by_size = np.lexsort((-counts, pairs // (labels.max() + 1)))
    best = by_size[np.unique(pairs[by_size] // (labels.max() + 1), return_index=True)[1]]
    answers = pairs[best] % (labels.max() + 1)
    errors = len(labels) - counts[best].sum()
    # Each rule that the column needs beyond one a class is a case that it could not foresee.
    rules = len(best) if nominal else 1 + np.count_nonzero(np.diff(answers))
    unforeseen = (counts[best] == 1).sum() if nominal else rules - len(np.unique(answers))
    baseline = len(labels) - np.bincount(labels).max()
    return bool(baseline >= 5 and errors + unforeseen <= _GIVEAWAY * baseline)


def _outlier(file: CaseFile, name: str, by_text: Floats, rows: Ints) -> Iterator[str]:
    column = file.columns[name]
    codes = column.codes if len(rows) == len(column) else column.codes[rows]
    if len(rows) < len(column):
        by_text = np.where(np.bincount(codes, minlength=len(by_text)) > 0, by_text, np.nan)
    sample = by_text[codes[:: len(codes) // _SAMPLED_ROWS + 1]]
    sample = np.sort(sample[~np.isnan(sample)])
    if len(sample) < ENOUGH_ROWS // 2:
        return
    trimmed = max(1, len(sample) // 500)
    low, high = sample[trimmed], sample[-1 - trimmed]
    least, greatest = np.nanmin(by_text), np.nanmax(by_text)
    if 0 < high - low < FLATTENED * (greatest - least):
        text = np.nanargmax(by_text) if greatest - high > low - least else np.nanargmin(by_text)
        line = file.lines[rows[np.argmax(codes == text)]]
        yield (
            f"{name}: the outlier {column.texts[text]} in {file.unit} {line} flattens the range, "
            f"so that nearly all other values lie within {(high - low) / (greatest - least):.0%} "
            "of it. If it is a slip, correct it or list it under [missing]."
        )
