"""The greedy search behind `margin`, on fixed neighbour lists."""

import heapq
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.compiled import inlined, kernel
from maintainer.similarity import NO_ROW

# A query's state: for friends and then enemies, the distance that decides its vote and the one
# that takes over when a case is moved; then its score and its weight.
FRIEND, ENEMY, SCORE, WEIGHT = 0, 2, 4, 5
ROUND_SHARE = 8  # all cases are valued afresh each time the kept set changes by an eighth
GRAIN = 1e7  # values are rounded to its inverse, so that equal ones tie and go by id


class Lists(NamedTuple):
    """Some queries' nearest listed cases, and the same links seen from the cases."""

    asked: Ints  # each query's own row
    place: Ints  # each row's query, or NO_ROW
    near: Ints
    distances: Floats
    horizon: Floats  # stands in for a friend or enemy beyond the list
    starts: Ints
    positions: Ints


class Scoring(NamedTuple):
    labels: Ints
    weights: Floats
    sharpness: float
    fidelity: float
    rank: int


@kernel
def move_greedily(
    lists: Lists, scoring: Scoring, kept: Mask, movable: Mask, moves: int, worth: Floats
) -> Ints:
    """Move the best `moves` movable cases into or out of `kept`, noting what each is worth.

    Within a round the queue is lazy: a case is valued again only when it reaches the front.
    """
    waiting = [case for case in range(len(kept)) if movable[case]]
    moved, count = np.empty(min(moves, len(waiting)), np.int64), 0
    adding = len(waiting) > 0 and not kept[waiting[0]]
    state, size = np.empty((len(lists.asked), 6)), kept.sum()
    for query in range(len(lists.asked)):
        _refresh(lists, scoring, kept, adding, state, query)
    while count < len(moved):
        queue = [(_cost(lists, scoring, adding, state, c), c) for c in waiting if movable[c]]
        heapq.heapify(queue)
        goal = min(len(moved), count + 1 + (size + (count if adding else -count)) // ROUND_SHARE)
        while count < goal:
            case = heapq.heappop(queue)[1]
            cost = _cost(lists, scoring, adding, state, case)
            if queue and (cost, case) > queue[0]:
                heapq.heappush(queue, (cost, case))
                continue
            kept[case], movable[case], moved[count] = adding, False, case
            worth[case] = -cost if adding else cost
            count += 1
            _spread(lists, scoring, kept, adding, state, case)
    return moved


@inlined
def _score(friend: float, enemy: float, sharpness: float) -> float:
    margin = sharpness * (enemy - friend) / (enemy + friend + 1e-12)
    return float(margin / np.sqrt(1 + margin * margin))


@inlined
def _refresh(
    lists: Lists, scoring: Scoring, kept: Mask, adding: bool, state: Floats, query: int
) -> None:
    own, rank = lists.asked[query], scoring.rank
    successor = rank - 1 if adding else rank + 1
    for side in (FRIEND, ENEMY):
        state[query, side] = lists.horizon[query]
        state[query, side + 1] = lists.horizon[query] if successor else 0.0
    friends = enemies = 0
    for j in range(lists.near.shape[1]):
        row = lists.near[query, j]
        if row == NO_ROW or not kept[row]:
            continue
        if scoring.labels[row] == scoring.labels[own]:
            friends += 1
            side, seen = FRIEND, friends
        else:
            enemies += 1
            side, seen = ENEMY, enemies
        if seen in (rank, successor):
            state[query, side + (seen != rank)] = lists.distances[query, j]
        if min(friends, enemies) >= max(rank, successor):
            break
    state[query, SCORE] = _score(state[query, FRIEND], state[query, ENEMY], scoring.sharpness)
    state[query, WEIGHT] = scoring.weights[own] * (1 - scoring.fidelity * kept[own])


@inlined
def _cost(lists: Lists, scoring: Scoring, adding: bool, state: Floats, case: int) -> float:
    """Return what the summed score would lose if the case were moved."""
    width, cost = lists.near.shape[1], 0.0
    for link in range(lists.starts[case], lists.starts[case + 1]):
        query, j = divmod(lists.positions[link], width)
        distance = lists.distances[query, j]
        is_friend = scoring.labels[case] == scoring.labels[lists.asked[query]]
        side = FRIEND if is_friend else ENEMY
        if distance <= state[query, side]:
            changed = max(distance, state[query, side + 1])
            friend = changed if is_friend else state[query, FRIEND]
            enemy = state[query, ENEMY] if is_friend else changed
            loss = state[query, SCORE] - _score(friend, enemy, scoring.sharpness)
            cost += state[query, WEIGHT] * loss
    query = lists.place[case]
    if query != NO_ROW:
        alone = _score(0.0, state[query, ENEMY], scoring.sharpness) - state[query, SCORE]
        cost += scoring.weights[case] * scoring.fidelity * (-alone if adding else alone)
    return float(np.rint(cost * GRAIN) / GRAIN)


@inlined
def _spread(
    lists: Lists, scoring: Scoring, kept: Mask, adding: bool, state: Floats, case: int
) -> None:
    """Refresh the queries that a move has touched."""
    for link in range(lists.starts[case], lists.starts[case + 1]):
        query, j = divmod(lists.positions[link], lists.near.shape[1])
        is_friend = scoring.labels[case] == scoring.labels[lists.asked[query]]
        side = FRIEND if is_friend else ENEMY
        if lists.distances[query, j] <= max(state[query, side], state[query, side + 1]):
            _refresh(lists, scoring, kept, adding, state, query)
    if lists.place[case] != NO_ROW:
        _refresh(lists, scoring, kept, adding, state, lists.place[case])
