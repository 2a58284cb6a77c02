"""The few changes that the page lists; the CSV holds them all."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from maintainer.arrays import Ints
from maintainer.config.links import VANISHED
from maintainer.plan.proposal import NO_CASE, Changes

MOST_LISTED = 200


@dataclass(frozen=True)
class Listed:
    """One removal or restoration."""

    case: int
    label: str
    role: str
    reason: str
    doubt: float
    stand_ins: list[int]


def kinds_of(changes: Changes) -> Ints:
    """Return 0 for each removal, 1 for each restoration and 2 for each vanished case."""
    return np.where(np.array(changes.roles, object) == VANISHED, 2, changes.restores)


def listed(changes: Changes, kind: Literal["removals", "restorations", "vanished"]) -> list[Listed]:
    """Return the first changes of one kind, in the plan's order: the most doubtful first."""
    is_listed = kinds_of(changes) == ("removals", "restorations", "vanished").index(kind)
    return [
        Listed(
            int(changes.cases[row]),
            changes.labels[row],
            changes.roles[row],
            changes.reasons[row],
            float(changes.doubt[row]),
            [case for case in changes.stand_ins[row].tolist() if case != NO_CASE],
        )
        for row in np.flatnonzero(is_listed)[:MOST_LISTED].tolist()
    ]
