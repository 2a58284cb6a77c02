"""Steps that need no distances."""

import numpy as np

from maintainer.arrays import Mask, place_within
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals


def duplicates(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """Propose every exact copy but the first. Twins of different classes are no copies."""
    rows, originals = np.flatnonzero(kept), hood.cases.originals
    copies = rows[(place_within(originals[rows]) > 0) & ~must_keep[rows]]
    return Removals.of(
        copies,
        "A repeat: {alike} cases have exactly these features and this label",
        alike=np.bincount(originals, minlength=len(hood))[originals],
    )


def random(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, keep: float) -> Removals:
    """Propose cases by lot, each class in proportion: the baseline that a policy must beat."""
    order = hood.shuffled(kept & ~must_keep)[::-1]
    cut = min(len(order), int(kept.sum() * (1 - keep)))
    return Removals(order, cut, ("Drawn by lot",))
