"""Case ids: read from a column, or assigned in an order that no layout of the file changes."""

from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Ints
from maintainer.config import Definition
from maintainer.formats.cells.columns import TEXT, Column, matching, name_key
from maintainer.formats.features import category_codes, feature_names


def read_ids(column: Column) -> pa.Array:
    """Return each row's id. Whole numbers that a program saved as 12.0 are read as 12."""
    ids = column.texts
    if pc.ends_with(ids, ".0").true_count and matching(ids, r"\d+(?:\.0)?").all():
        ids = pc.replace_substring(ids, ".0", "")
    return ids.take(column.codes)


def assign_ids(
    columns: Mapping[str, Column],
    quantities: Mapping[str, Floats],
    labels: Ints,
    definition: Definition,
    last_id: int,
) -> pa.Array:
    """Number rows after `last_id`: by features, then class, then other cells, then occurrence.

    `quantities` holds the value of each text in the columns of numbers and dates.
    """

    def codes(name: str) -> Ints:
        column = columns[name]
        if name in quantities:
            return np.unique(quantities[name], return_inverse=True)[1][column.codes]
        return category_codes(column, name, definition)[0] + 1

    features = feature_names(definition)
    ranks = _refined(np.zeros(len(labels), np.int64), map(codes, features))
    if not _all_differ(ranks):
        others = sorted(sorted({*columns} - {*features, definition.label}), key=name_key)
        rest = _refined(np.zeros_like(ranks), map(codes, others))
        classes = _class_ranks(labels + 1, ranks, rest)
        ranks = _refined(ranks, [classes, rest, np.arange(len(ranks))])
    return pa.array(ranks + last_id + 1).cast(TEXT)


def _refined(ranks: Ints, keys: Iterable[Ints]) -> Ints:
    """Rank rows by `ranks`, then by each key. Keys are packed so as to sort seldom."""
    span = int(ranks.max()) + 1
    for key in keys:
        size = int(key.max()) + 1
        if span * size >= 2**63:
            ranks = _dense(ranks)
            if _all_differ(ranks):
                return ranks
            span = int(ranks.max()) + 1
        ranks, span = ranks * size + key, span * size
    return _dense(ranks)


def _class_ranks(labels: Ints, features: Ints, rest: Ints) -> Ints:
    """Rank classes by the cases that they hold, so that their names do not count."""
    order = np.argsort(labels, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
    both = features * (int(rest.max()) + 1) + rest
    # Big-endian bytes compare as the numbers do.
    held = [
        [np.sort(key[rows]).astype(">i8").tobytes() for key in (features, both)] for rows in members
    ]
    return np.argsort(sorted(range(len(held)), key=held.__getitem__))[labels]


def _dense(keys: Ints) -> Ints:
    return np.unique(keys, return_inverse=True)[1]


def _all_differ(ranks: Ints) -> bool:
    return int(ranks.max()) + 1 == len(ranks)
