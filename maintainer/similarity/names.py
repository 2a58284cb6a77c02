"""Matching the names in settings to features and categories, as a file's would be matched."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from maintainer.cases import Feature
from maintainer.formats.cells.columns import find_column, keys_of
from maintainer.similarity.terms import Lookup


def column_of(name: str, features: Sequence[Feature]) -> int | None:
    names = [feature.name for feature in features]
    found = find_column(name, names)
    return None if found is None else names.index(found)


def by_column[Value](given: Mapping[str, Value], features: Sequence[Feature]) -> dict[int, Value]:
    """Key settings by their feature's column, leaving out any that name no feature."""
    columns = ((column_of(name, features), value) for name, value in given.items())
    return {column: value for column, value in columns if column is not None}


def places_in(names: tuple[str, ...], feature: Feature) -> Lookup:
    """Give each of a feature's categories its place among `names`."""
    return Lookup(np.array(_places(names, feature.categories or ()), np.float64))


@lru_cache(maxsize=1024)  # every fold asks again
def _places(names: tuple[str, ...], categories: tuple[str, ...]) -> tuple[float, ...]:
    exact = {name: place for place, name in enumerate(names)}
    taken = set(categories)  # a name that spells one category exactly stands for no other
    loose = {key: exact[n] for n, key in zip(names, keys_of(names), strict=True) if n not in taken}
    keyed = zip(categories, keys_of(categories), strict=True)
    return tuple(exact.get(category, loose.get(key, np.nan)) for category, key in keyed)
