"""Checking a measure's settings against a base's features."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Feature
from maintainer.config.measure import Similarity
from maintainer.errors import LISTED_CHOICES, SettingsError, list_faults, unknown
from maintainer.similarity.bayes.bif import read_bif
from maintainer.similarity.names import by_column, column_of, places_in
from maintainer.similarity.text.words import Vocabulary

_HIDDEN = " A variable that is no feature needs the line: property hidden;"


class _Mention(NamedTuple):
    """A setting that names a feature."""

    setting: str
    name: str
    kinds: tuple[str, ...]  # that the feature may be of
    categories: tuple[str, ...] = ()


def check(settings: Similarity, features: Sequence[Feature]) -> None:
    """Refuse settings that do not fit the features, or that leave out one of their categories."""
    faults = list(_feature_faults(settings, features))
    for mention in _mentions(settings):
        if mention.categories and (column := column_of(mention.name, features)) is not None:
            own = _category_faults(mention.categories, features[column])
            faults += [f"{mention.setting}.{mention.name}: {fault}" for fault in own]
    _refuse(faults)
    Vocabulary(settings.text)  # refuses an unknown language, or words that cannot work


def check_features(settings: Similarity, features: Sequence[Feature]) -> None:
    """Check all but the categories: a base must still answer after it retains a new one."""
    _refuse(list(_feature_faults(settings, features)))


def _refuse(faults: list[str]) -> None:
    if faults:
        raise SettingsError(list_faults("Fix the measure", [f"similarity.{f}" for f in faults]))


def has_weight(settings: Similarity, features: Sequence[Feature]) -> Mask:
    """Return which features count in the distance. A text does only if it is given a weight."""
    weights = by_column(settings.weights, features)
    return np.array([weights.get(j, not one.is_text) for j, one in enumerate(features)], bool)


def _mentions(settings: Similarity) -> Iterator[_Mention]:
    for name in settings.weights:
        yield _Mention("weights", name, ("number", "category", "text"))
    for name, order in settings.order.items():
        yield _Mention("order", name, ("category",), order)
    for name, own in settings.local.items():
        kinds = ("category",) if own.categories else ("number",)
        either = own.function == "distance"
        yield _Mention(
            "local", name, (*kinds, "category") if either else kinds, own.categories or ()
        )
    for node in read_bif(settings.network).nodes if settings.network else ():
        if not node.is_hidden:
            yield _Mention("network", node.name, ("category",), node.states)


def _feature_faults(settings: Similarity, features: Sequence[Feature]) -> Iterator[str]:
    seen = set()
    for setting, name, kinds, _ in _mentions(settings):
        column = column_of(name, features)
        if column is None:
            hint = _HIDDEN if setting == "network" else ""
            yield f"{setting}: {unknown('feature', name, (f.name for f in features))}{hint}"
        elif (kind := _kind(features[column])) not in kinds:
            yield f"{setting}: {name!r} is a {kind}, but this is for a {' or a '.join(kinds)}."
        elif (setting, column) in seen:
            yield f"{setting}: {features[column].name!r} is named twice."
        seen.add((setting, column))
    if not has_weight(settings, features).any():
        yield "weights: no feature has any weight, so cases cannot be compared."


def _kind(feature: Feature) -> str:
    return "text" if feature.is_text else "number" if feature.categories is None else "category"


def _category_faults(names: tuple[str, ...], feature: Feature) -> Iterator[str]:
    """A name that no case holds is a slip only if a category is left out: scales have rare ends."""
    yield from (f"{name!r} is named twice." for name, n in Counter(names).items() if n > 1)
    places = places_in(names, feature).table
    left_out = [c for c, p in zip(feature.categories or (), places, strict=True) if np.isnan(p)]
    if left_out and not feature.is_text:
        used = set(places.tolist())
        yield from (unknown("category", n, left_out) for i, n in enumerate(names) if i not in used)
        listed = ", ".join(map(repr, left_out[:LISTED_CHOICES]))
        yield f"cases hold categories that it leaves out: {listed}. Add them."
