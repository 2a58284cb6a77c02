"""Warnings about a first file, where only a person can tell if a guess is right."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.config import Definition
from maintainer.formats.cells.columns import Column
from maintainer.formats.cells.quantities import quantities, shown
from maintainer.formats.features import category_places, class_codes, feature_names
from maintainer.formats.guessing.column_types import (
    ENOUGH_ROWS,
    all_differ,
    has_leading_zeros,
    is_serial,
)
from maintainer.formats.guessing.misleading import SAMPLED_ROWS, gives_away, labelled_sample
from maintainer.formats.table import CaseFile, Notation

FLATTENED = 0.2  # the share of a column's range that all but its outliers span
_ROWS_PER_OUTLIER = 500


def cautions(file: CaseFile, definition: Definition, notation: Notation) -> Iterator[str]:
    """Word what a knowledge engineer should look at before trusting a scan."""
    labels, classes = class_codes(file.columns[definition.label], definition)
    yield from _label_cautions(definition.label, labels, len(classes))
    yield from _spelling_cautions(file.columns[definition.label], definition.label, definition)
    labelled, sample = np.flatnonzero(labels >= 0), labelled_sample(labels)
    features = feature_names(definition)
    for name in features:
        column, kind = file.columns[name], definition.columns[name]
        if nominal := kind == "category":
            values = category_places(column, name, definition)[0].astype(float)
            yield from _spelling_cautions(column, name, definition)
        else:
            missing = definition.missing.get(name, ())
            values, _ = quantities(column, kind, notation.get(name, {}), missing)
            yield from _outlier(file, name, values, labelled)
            yield from _number_cautions(column, name)
        sampled = values[column.codes[sample]]
        if len(features) > 1 and gives_away(sampled, labels[sample], nominal=nominal):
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


def _number_cautions(column: Column, name: str) -> Iterator[str]:
    if column.simple_numbers is None and column.holds(["none"]).any():
        yield f"{name}: none is read as missing. If it means zero, write 0."
    if is_serial(column) and all_differ(column):
        yield f'{name} may be an identifier. If it is, set it to "ignore".'
    elif has_leading_zeros(column):
        yield f'{name} has leading zeros. If it holds codes, set it to "category".'


def _spelling_cautions(column: Column, name: str, definition: Definition) -> Iterator[str]:
    places, keys = category_places(column, name, definition)
    if "na" in keys or "null" in keys:
        mark = "NA" if "na" in keys else "null"
        yield f"{name}: {mark} is read as a category. If it means missing, list it under [missing]."
    yield from _near_twins(name, keys[:SAMPLED_ROWS])
    if (places >= 0).sum() > len(keys):
        first: dict[int, str] = {}
        for place, text in zip(
            places[:SAMPLED_ROWS].tolist(), column.texts[:SAMPLED_ROWS].to_pylist(), strict=True
        ):
            if place >= 0 and first.setdefault(place, text) != text:
                yield (
                    f"{name}: spellings such as {shown(first[place])} and {shown(text)} are read "
                    "as one category. If they differ, list the column under exact."
                )
                return


def _near_twins(name: str, keys: list[str]) -> Iterator[str]:
    """Word two categories that differ only by a closing mark, or by the width of their letters."""
    first: dict[str, str] = {}
    for key in keys:
        bare = unicodedata.normalize("NFKC", key).rstrip(".,;:! ")
        if first.setdefault(bare, key) != key:
            yield (
                f"{name}: {shown(first[bare])} and {shown(key)} are read as two categories. "
                "If they are one, spell them alike."
            )
            return


def _outlier(file: CaseFile, name: str, by_text: Floats, rows: Ints) -> Iterator[str]:
    column = file.columns[name]
    codes = column.codes if len(rows) == len(column) else column.codes[rows]
    if len(rows) < len(column):
        by_text = np.where(np.bincount(codes, minlength=len(by_text)) > 0, by_text, np.nan)
    sample = by_text[codes[:: len(codes) // SAMPLED_ROWS + 1]]
    sample = np.sort(sample[~np.isnan(sample)])
    if len(sample) < ENOUGH_ROWS // 2:
        return
    trimmed = max(1, len(sample) // _ROWS_PER_OUTLIER)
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
