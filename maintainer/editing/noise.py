"""Steps that remove cases which mislead their neighbours."""

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked
from maintainer.reasoning import votes
from maintainer.similarity import NO_ROW


def enn(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, k: int, repeat: bool) -> Removals:
    """Propose cases that their k neighbours outvote (Wilson, 1972); repeated, until none is."""
    kept, labels = kept.copy(), hood.labels
    rivals, voters = np.zeros((2, len(hood)), np.int64)
    rounds: list[Ints] = []
    while not rounds or (repeat and len(rounds[-1])):
        rows = np.flatnonzero(kept & ~must_keep)
        near = hood.graph.nearest(k, kept, rows).rows
        voters[rows] = (near != NO_ROW).sum(axis=1)
        rivals[rows] = ((near != NO_ROW) & (labels[near] != labels[rows, None])).sum(axis=1)
        outvoted = rows[(votes(near, labels) != labels[rows]) & (voters[rows] > 0)]
        rounds.append(ranked(outvoted, -rivals))
        kept[outvoted] = False
    reason = "Outvoted: {rivals} of its {voters} nearest cases have another label"
    return Removals.of(np.concatenate(rounds), reason, rivals=rivals, voters=voters)


def lssm(hood: Neighbourhood, kept: Mask, must_keep: Mask) -> Removals:
    """Propose cases that are nearest enemy to more cases than they solve (Leyva, 2015)."""
    model = hood.competence(kept)
    harms = np.bincount(model.enemy[model.enemy != NO_ROW], minlength=len(hood))
    solves = model.coverage.sizes
    order = ranked(np.flatnonzero((harms > solves) & ~must_keep), solves - harms)
    reason = "It is the nearest case of another class to {harms} cases, and solves only {solves}"
    return Removals.of(order, reason, harms=harms, solves=solves)
