"""Steps that try a removal, and look at the cases that had it for a neighbour."""

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.competence import REACH_BOUND, listers
from maintainer.compiled import kernel
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked
from maintainer.reasoning import vote, votes
from maintainer.similarity import NO_ROW


def bbnr(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, k: int | None) -> Removals:
    """Blame-based noise reduction (Delany and Cunningham).

    The case that helps to misclassify most goes first, unless a case then goes wrong.
    """
    k, rows, labels = k or hood.solver.k, np.flatnonzero(kept), hood.labels
    near = hood.graph.nearest(k, kept, rows).rows
    wrong = votes(near, labels) != labels[rows]
    blamed = (near != NO_ROW) & (labels[near] != labels[rows, None]) & wrong[:, None]
    misleads = np.bincount(near[blamed], minlength=len(hood))
    suspects = ranked(np.flatnonzero((misleads > 0) & ~must_keep), -misleads)
    order, _ = _try_in_turn(hood, kept, rows, suspects, k, may_trade=False)
    reason = "It leads {misleads} of its neighbours to a wrong answer, and none needs it"
    return Removals.of(order, reason, misleads=misleads)


def drop3(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, k: int) -> Removals:
    """DROP3 after its ENN pass (Wilson and Martinez).

    Farthest from an enemy first, a case goes if its associates, removed ones included, do no
    worse without it. A case whose associates have outrun their lists waits for the next pass.
    """
    inside_first = ranked(np.flatnonzero(kept & ~must_keep), -hood.competence(kept).enemy_distance)
    asked = np.flatnonzero(kept | hood.cases.distinct)
    order, associates = _try_in_turn(hood, kept, asked, inside_first, k, may_trade=True)
    reason = "The cases that had it for a neighbour ({associates}) do no worse without it"
    return Removals.of(order, reason, associates=associates)


def _try_in_turn(
    hood: Neighbourhood, kept: Mask, asked: Ints, waiting: Ints, k: int, *, may_trade: bool
) -> tuple[Ints, Ints]:
    kept, associates = kept.copy(), np.zeros(len(hood), np.int64)
    removed = [waiting[:0]]
    while len(waiting):
        near = hood.graph.nearest(max(REACH_BOUND, 2 * k + 2), kept, asked).rows
        lists = (near, *listers(near, len(hood)))
        postponed = _try(*lists, asked, hood.labels, waiting, k, may_trade, kept, associates)
        removed.append(waiting[~kept[waiting]])
        waiting = waiting[postponed]
    return np.concatenate(removed), associates


@kernel
def _try(
    near: Ints,
    starts: Ints,
    positions: Ints,
    asked: Ints,
    labels: Ints,
    waiting: Ints,
    k: int,
    may_trade: bool,
    kept: Mask,
    associates: Ints,
) -> Mask:
    """Remove from `kept` each waiting case that passes; return which could not be judged."""
    postponed = np.zeros(len(waiting), np.bool_)
    voters = np.empty(k + 1, np.int32)
    for turn, case in enumerate(waiting):
        gained = lost = associates[case] = 0
        for position in positions[starts[case] : starts[case + 1]]:
            query = position // near.shape[1]
            count, seat = _seat_voters(near, query, kept, case, voters)
            if seat < 0:
                continue
            if count <= k and near[query, -1] != NO_ROW:
                postponed[turn] = True
                break
            associates[case] += 1
            before = vote(voters, min(count, k), labels) == labels[asked[query]]
            for j in range(seat, count - 1):
                voters[j] = voters[j + 1]
            after = vote(voters, count - 1, labels) == labels[asked[query]]
            gained += after and not before
            lost += before and not after
        kept[case] = postponed[turn] or lost > (gained if may_trade else 0)
    return postponed


@kernel
def _seat_voters(near: Ints, query: int, kept: Mask, case: int, voters: Ints) -> tuple[int, int]:
    """Seat a query's k voters and one reserve; return their number, and `case`'s seat or -1."""
    count, seat = 0, -1
    for j in range(near.shape[1]):
        row = near[query, j]
        if row == NO_ROW or count == len(voters):
            break
        if kept[row]:
            voters[count] = row
            if row == case and count < len(voters) - 1:
                seat = count
            count += 1
    return count, seat
