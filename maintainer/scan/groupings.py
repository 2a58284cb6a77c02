"""Classes as a user asks to see them: merged into groups, or in an order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Ints
from maintainer.config.reasoner import Taxonomy
from maintainer.errors import SettingsError, unknown


class Grouping(NamedTuple):
    """Each class's place among some names."""

    places: Ints
    names: Sequence[str]


def grouped(
    classes: Sequence[str], groups: Mapping[str, Sequence[str]], taxonomy: Taxonomy | None
) -> Grouping:
    """Merge classes, or a taxonomy's families. A class in no group stands alone."""
    taxonomy = taxonomy or Taxonomy()
    lineages = [[name.casefold() for name in taxonomy.lineage(label)] for label in classes]
    places, names = np.full(len(classes), -1), list(groups)
    for place, members in enumerate(groups.values()):
        for member in members:
            codes = [code for code, line in enumerate(lineages) if member.casefold() in line]
            if not codes:
                raise SettingsError(unknown("class", member, [*classes, *taxonomy.tree]))
            if not np.isin(places[codes], (-1, place)).all():
                raise SettingsError(f"{member!r} would be in two groups. Give each class one.")
            places[codes] = place
    alone = np.flatnonzero(places < 0)
    places[alone] = len(names) + np.arange(len(alone))
    names += [classes[code] for code in alone.tolist()]
    if twice := [name for name in groups if names.count(name) > 1]:
        raise SettingsError(f"The group {twice[0]!r} is named like a class that it leaves out.")
    return Grouping(places, names)


def ordered(classes: Sequence[str], order: Sequence[str]) -> Grouping:
    """Rank classes. The order may name grades that no case has, but must leave none out."""
    ranks = {name.casefold(): place for place, name in enumerate(order)}
    if len(ranks) < len(order):
        raise SettingsError("The order of classes names one twice.")
    if left_out := [label for label in classes if label.casefold() not in ranks]:
        raise SettingsError(f"The order of classes leaves out {left_out[0]!r}. Add it.")
    return Grouping(np.array([ranks[label.casefold()] for label in classes]), list(order))
