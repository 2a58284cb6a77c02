"""HEOM and its ranking, written as plainly as possible, to check the search against."""

import numpy as np

from maintainer.cases import Cases, Feature
from maintainer.similarity import NO_ROW


def cases_of(values, nominal=()):
    """Make unlabelled cases. `nominal` lists the columns that hold category codes."""
    values = np.array(values, float)
    values = values[:, None] if values.ndim == 1 else values
    features = [Feature(f"f{j:03}", () if j in nominal else None) for j in range(values.shape[1])]
    return Cases.build(features, values, (), np.full(len(values), -1))


def distances(cases, queries, scaling=None):
    total = np.zeros((len(queries), len(cases)))
    for feature, column, asked in zip(cases.features, cases.values.T, queries.T, strict=True):
        gaps = asked[:, None] - column
        if feature.categories is not None:
            total += gaps != 0
            continue
        own = np.fmin.reduce(column, initial=np.inf), np.fmax.reduce(column, initial=-np.inf)
        low, high = scaling[feature.name] if scaling else own
        terms = (gaps / (high - low)) ** 2 if high > low else gaps * 0
        total += np.where(np.isnan(gaps), 1, terms)
    return np.sqrt(total)


def first(table, k, among=None, skip=None):
    """Rank a table of distances, queries by cases, and break ties by row."""
    barred = np.zeros(table.shape, bool)
    if among is not None:
        barred |= ~among
    if skip is not None:
        barred |= skip[:, None] == np.arange(table.shape[1])
    padded = np.pad(np.where(barred, np.inf, table), ((0, 0), (0, k)), constant_values=np.inf)
    rows = np.argsort(padded, axis=1, kind="stable")[:, :k]
    nearest = np.take_along_axis(padded, rows, axis=1)
    return np.where(np.isinf(nearest), NO_ROW, rows), nearest
