"""Problems that come again: the very values of a stored case, or a stored subject's next visit.

Folds hold such cases out together, so they ask only problems that the base has never met. The
never-pruned base answers a recurring one from the rest of its group, which a plan may remove.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask, place_within
from maintainer.cases import Cases

ONE_IN = 4  # of a group's cases, one in this many is asked, and counts for them all


@dataclass(frozen=True, eq=False)
class Recurrence:
    """Which cases are held out while the rest of their group stays, and how all then count."""

    recurs: Mask
    is_single: Mask  # alone in its group, so always a new problem
    weights: Ints  # how many cases each single or recurring one counts for

    @classmethod
    def of(cls, cases: Cases, seed: int) -> Recurrence | None:
        """Return None where no problem recurs. Rows that all stand twice over do not recur."""
        count = int(cases.groups.max(initial=-1)) + 1
        if count == len(cases):
            return None
        firsts, entry_of = _entries(cases)
        if count == len(firsts):
            return None
        groups = cases.groups[firsts]
        by_lot = np.random.default_rng(seed).permutation(len(firsts))
        places = np.empty_like(by_lot)
        places[by_lot] = place_within(groups[by_lot])
        sizes, is_asked = np.bincount(groups)[groups], places % ONE_IN == 0
        weights = np.zeros(len(cases), np.int64)
        weights[firsts] = np.minimum(sizes - places, ONE_IN) * is_asked
        return cls((is_asked & (sizes > 1))[entry_of], (sizes == 1)[entry_of], weights)


def _entries(cases: Cases) -> tuple[Ints, Ints]:
    """Number the cases so that, where every row stands n times over, n rows make one entry.

    Return each entry's first row, and each row's entry.
    """
    keys = cases.originals * (cases.subjects.max() + 2) + cases.subjects + 1
    _, firsts, kinds, copies = np.unique_all(keys)
    keys = firsts[kinds] * len(cases) + place_within(kinds) // np.gcd.reduce(copies)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
