"""The few changes that the page lists; the CSV holds them all."""

from dataclasses import dataclass

import numpy as np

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


def listed(changes: Changes, *, restorations: bool) -> list[Listed]:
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
        for row in np.flatnonzero(changes.restores == restorations)[:MOST_LISTED].tolist()
    ]
