"""Checking a taxonomy against a base's features and classes."""

from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from maintainer.cases import Cases, Feature
from maintainer.config.reasoner import Taxonomy
from maintainer.errors import SettingsError, list_faults, unknown
from maintainer.similarity.names import column_of, places_in

SLIP = 0.85  # names this alike are taken for a misspelling


def check_taxonomy(taxonomy: Taxonomy, cases: Cases, *, names_too: bool = False) -> None:
    """Refuse features that do not fit and, with `names_too`, classes and categories.

    A query skips those: a base must still answer after it retains a new class or category.
    """
    faults = list(_feature_faults(taxonomy, cases, names_too))
    faults += _class_faults(taxonomy, cases) if names_too else []
    if faults:
        faults = [f"reasoner.taxonomy.{fault}" for fault in faults]
        raise SettingsError(list_faults("Fix the reasoner", faults))


def _feature_faults(taxonomy: Taxonomy, cases: Cases, names_too: bool) -> Iterator[str]:
    features = cases.features
    chosen = [feature for feature in features if not feature.is_text]
    for name in taxonomy.features or ():
        if column_of(name, chosen) is None:
            yield f"features: {unknown('feature', name, [f.name for f in chosen])}"
    if taxonomy.features:
        columns = {column_of(name, chosen) for name in taxonomy.features}
        chosen = [feature for column, feature in enumerate(chosen) if column in columns]
    chosen = [feature for feature in chosen if feature.categories is not None]
    for label, priors in taxonomy.priors.items():
        for name, prior in priors.items():
            if (column := column_of(name, chosen)) is None:
                valid = [feature.name for feature in chosen]
                yield f"priors.{label}: {unknown('chosen feature with categories', name, valid)}"
            elif names_too:
                slips = _slips(prior.categories, chosen[column])
                yield from (f"priors.{label}.{name}: {slip}" for slip in slips)


def _class_faults(taxonomy: Taxonomy, cases: Cases) -> Iterator[str]:
    members = [name for names in taxonomy.tree.values() for name in names]
    known = [*cases.classes, *members, *taxonomy.tree]
    for name in taxonomy.priors:
        if name.casefold() not in map(str.casefold, known):
            yield f"priors: {unknown('class', name, dict.fromkeys(known))}"
    for label in cases.classes if taxonomy.tree else ():
        if label.casefold() in map(str.casefold, taxonomy.tree):
            yield f"tree: {label!r} is a family, but cases belong to its classes only."
        elif label.casefold() not in map(str.casefold, members):
            yield f"tree: cases hold the class {label!r}, which it leaves out. Add it."


def _slips(names: tuple[str, ...], feature: Feature) -> Iterator[str]:
    """An expert may name a category that no case holds yet, unless it is nearly one that is."""
    places, held = places_in(names, feature).table, feature.categories or ()
    left_out = [name for name, place in zip(held, places, strict=True) if np.isnan(place)]
    for place, name in enumerate(names):
        if place not in places and get_close_matches(name.casefold(), left_out, 1, SLIP):
            yield unknown("category", name, left_out)
