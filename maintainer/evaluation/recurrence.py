"""Problems that come again, as they do where features are symptoms or grades.

Folds hold twins out together, so they ask only problems that the base has never met. The
never-pruned base answers a recurring one from its earlier twin, which a plan may have removed.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask, place_within
from maintainer.cases import NO_SUBJECT, Cases


@dataclass(frozen=True, eq=False)
class Recurrence:
    """Which cases met an earlier twin of another subject, and how all cases then count."""

    recurs: Mask
    is_single: Mask  # neither recurs nor is the earlier twin of one that does
    seconds: Ints  # each set's first recurrence, which also counts in its earlier twin's stead

    @classmethod
    def of(cls, cases: Cases) -> "Recurrence | None":
        """Return None where no problem recurs. Rows that all stand twice over do not recur."""
        twins, originals, subjects = cases.twins, cases.originals, cases.subjects
        if np.array_equal(twins, np.arange(len(cases))):
            return None
        copies = np.bincount(originals)
        counts = place_within(originals) < copies[originals] // np.gcd.reduce(copies)
        is_stranger = (subjects != subjects[twins]) | (subjects == NO_SUBJECT)
        recurs = counts & is_stranger & (twins != np.arange(len(cases)))
        if not recurs.any():
            return None
        firsts, places = np.unique(twins[recurs], return_index=True)
        is_single = counts & ~recurs
        is_single[firsts] = False
        return cls(recurs, is_single, np.flatnonzero(recurs)[places])
