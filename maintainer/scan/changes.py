"""A plan's list of changes: the difference between a kept set and the active one."""

from collections.abc import Callable

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.editing import Neighbourhood
from maintainer.plan.proposal import NO_CASE, STAND_INS, Changes
from maintainer.plan.survey import ROLES
from maintainer.similarity import NO_ROW, Neighbours

LOOKED_AT = 8  # kept cases searched for the nearest friend and enemy


def list_changes(
    hood: Neighbourhood, active: Mask, kept: Mask, word: Callable[[Ints], list[str]]
) -> Changes:
    """List each case that changes state. `word` gives the reasons of removed rows."""
    cases, rows = hood.cases, np.flatnonzero(active != kept)
    near = hood.solver.index.nearest(cases.values[rows], LOOKED_AT, among=kept, skip=rows)
    doubt = _doubt(near, cases.labels, rows)
    order = np.lexsort((-doubt, kept[rows]))
    rows, stand_ins = rows[order], near.rows[order, :STAND_INS]
    restored = rows[kept[rows]]
    return Changes(
        cases=cases.numbers[rows],
        restores=kept[rows],
        labels=np.array(cases.classes, object)[cases.labels[rows]].tolist(),
        roles=np.array(ROLES, object)[hood.clusters.roles[rows]].tolist(),
        reasons=word(rows[~kept[rows]]) + _why_restored(hood, active, kept, restored),
        doubt=doubt[order],
        stand_ins=np.where(stand_ins == NO_ROW, NO_CASE, cases.numbers[stand_ins]),
    )


def _doubt(near: Neighbours, labels: Ints, rows: Ints) -> Floats:
    """Return f / (f + e) for the nearest kept friend and enemy: above a half, the enemy wins."""
    is_friend, found = labels[near.rows] == labels[rows, None], near.rows != NO_ROW
    horizon = np.where(found, near.distances, 0).max(axis=1, keepdims=True)
    friend = np.where(found & is_friend, near.distances, horizon).min(axis=1)
    enemy = np.where(found & ~is_friend, near.distances, horizon).min(axis=1)
    doubt = (friend + 1e-12) / (friend + enemy + 2e-12)
    return np.asarray(np.where((found & is_friend).any(axis=1), doubt, 1.0).round(4))


def _why_restored(hood: Neighbourhood, active: Mask, kept: Mask, rows: Ints) -> list[str]:
    if kept.all():
        return ["Restored with the rest: the plan is the never-pruned base"] * len(rows)
    solved = hood.solver.pose(hood.cases.take(rows), depth=1).solved(active)
    reasons = (
        "Restored: the active cases answer it wrongly",
        "Restored: the base chosen from all of today's evidence relies on it",
    )
    return [reasons[is_solved] for is_solved in solved.tolist()]
