"""The few changes that the page lists; the CSV holds them all."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from maintainer.config.links import VANISHED
from maintainer.plan.proposal import NO_CASE, Changes

MOST_LISTED = 200
Kind = Literal["remove", "restore", "invalidate"]


@dataclass(frozen=True)
class Listed:
    """One removal or restoration."""

    case: int
    label: str
    role: str
    reason: str
    doubt: float
    stand_ins: list[int]


def kinds_of(changes: Changes) -> np.ndarray:
    """Return the `Kind` of each change. A vanished case is invalidated."""
    kinds: np.ndarray = np.array(["remove", "restore"], object)[changes.restores.astype(int)]
    kinds[np.array(changes.roles, object) == VANISHED] = "invalidate"
    return kinds


def listed(changes: Changes, kind: Kind) -> list[Listed]:
    """Return the first changes of one kind, in the plan's order: the most doubtful first."""
    return [
        Listed(
            int(changes.cases[row]),
            changes.labels[row],
            changes.roles[row],
            changes.reasons[row],
            float(changes.doubt[row]),
            [case for case in changes.stand_ins[row].tolist() if case != NO_CASE],
        )
        for row in np.flatnonzero(kinds_of(changes) == kind)[:MOST_LISTED].tolist()
    ]
