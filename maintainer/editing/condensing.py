"""Hart's condensed nearest neighbour rule, in two orders."""

import numpy as np

from maintainer.arrays import Ints, Mask, place_within
from maintainer.compiled import kernel
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked
from maintainer.reasoning import vote, votes
from maintainer.similarity import NO_ROW

LEAST_BLOCK = 64


def cnn(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, k: int | None) -> Removals:
    """From one case a class, add each that the store gets wrong until a pass adds none."""
    return _condense(hood, kept, must_keep, hood.shuffled(kept), k or hood.solver.k)


def rc_cnn(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, k: int | None) -> Removals:
    """CNN in falling order of relative coverage (Smyth and McKenna)."""
    turns = ranked(np.flatnonzero(kept), -hood.competence(kept).relative_coverage())
    return _condense(hood, kept, must_keep, turns, k or hood.solver.k)


def _condense(hood: Neighbourhood, kept: Mask, must_keep: Mask, turns: Ints, k: int) -> Removals:
    store = kept & must_keep
    store[turns[place_within(hood.labels[turns]) == 0]] = True
    size = 0
    while size < (size := int(store.sum())):
        waiting = turns[~store[turns]]
        while len(waiting):
            block = waiting[: max(LEAST_BLOCK, int(store.sum()) // 2)]
            earlier = votes(hood.graph.nearest(k, store, block).rows, hood.labels)
            done = _absorb(hood.graph.lists.rows, hood.labels, block, earlier, k, store)
            waiting = waiting[done:]
    reason = "The cases that were kept already answer it rightly"
    return Removals.of(hood.safest_first(kept & ~store, kept), reason)


@kernel
def _absorb(lists: Ints, labels: Ints, block: Ints, earlier: Ints, k: int, store: Mask) -> int:
    """Add wrongly answered cases to the store; return how many of the block were dealt with.

    Where a case's list holds too few stored cases, its `earlier` answer stands in. If that was
    right, the next pass checks again; if wrong, and the store has grown since, we stop to search.
    """
    voters, has_grown = np.empty(k, np.int32), False
    for turn, case in enumerate(block):
        count = 0
        for row in lists[case]:
            if row == NO_ROW or count == k:
                break
            if store[row]:
                voters[count] = row
                count += 1
        is_current = count == k or lists[case, -1] == NO_ROW
        if (vote(voters, count, labels) if is_current else earlier[turn]) != labels[case]:
            if has_grown and not is_current:
                return turn
            store[case] = has_grown = True
    return len(block)
