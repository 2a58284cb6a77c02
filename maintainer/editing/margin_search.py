"""The greedy search behind `margin`, on fixed neighbour lists."""

import heapq
from typing import NamedTuple

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, Cases
from maintainer.competence import listers
from maintainer.compiled import inlined, kernel
from maintainer.similarity import NO_ROW, Neighbours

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
    slots: Ints  # for each link: twice its query, plus one if the case is that query's enemy
    lengths: Floats

    @classmethod
    def of(cls, asked: Ints, found: Neighbours, cases: Cases) -> Lists:
        near, distances = found
        horizon = distances.max(axis=1, where=near != NO_ROW, initial=0)
        subjects = cases.subjects
        if (subjects != NO_SUBJECT).any():  # a new patient finds none of their own cases
            own = (subjects[near] == subjects[asked, None]) & (subjects[asked, None] != NO_SUBJECT)
            near = np.where(own, NO_ROW, near)
        place = np.full(len(cases), NO_ROW)
        place[asked] = np.arange(len(asked))
        starts, positions = listers(near, len(cases))
        labels = cases.labels.astype(np.int16)
        is_enemy = labels[near] != labels[asked, None]
        slots = (2 * np.arange(len(asked), dtype=np.int32)[:, None] + is_enemy).ravel()[positions]
        return cls(
            asked, place, near, distances, horizon, starts, slots, distances.ravel()[positions]
        )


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
    Adding uses up the lists' `slots` and `lengths`.
    """
    waiting = [case for case in range(len(kept)) if movable[case]]
    moved, count = np.empty(min(moves, len(waiting)), np.int64), 0
    adding = len(waiting) > 0 and not kept[waiting[0]]
    state, size = np.empty((len(lists.asked), 6)), int(kept.sum())
    live = lists.starts[1:].copy()  # where each case's links end
    for query in range(len(lists.asked)):
        _refresh(lists, scoring, kept, adding, state, query)
    while count < len(moved):
        queue = [(_cost(lists, live, scoring, adding, state, c), c) for c in waiting if movable[c]]
        heapq.heapify(queue)
        goal = min(len(moved), count + 1 + (size + (count if adding else -count)) // ROUND_SHARE)
        while count < goal:
            case = heapq.heappop(queue)[1]
            cost = _cost(lists, live, scoring, adding, state, case)
            if queue and (cost, case) > queue[0]:
                heapq.heappush(queue, (cost, case))
                continue
            kept[case], movable[case], moved[count] = adding, False, case
            worth[case] = -cost if adding else cost
            count += 1
            _spread(lists, live, scoring, kept, adding, state, case)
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
def _cost(
    lists: Lists, live: Ints, scoring: Scoring, adding: bool, state: Floats, case: int
) -> float:
    """Return what the summed score would lose if the case were moved.

    While adding, distances only fall: a link that does not matter now never will, and is dropped.
    """
    cost, end = 0.0, lists.starts[case]
    for link in range(lists.starts[case], live[case]):
        slot, distance = lists.slots[link], lists.lengths[link]
        query, side = slot >> 1, ENEMY * (slot & 1)
        if distance <= state[query, side]:
            changed = max(distance, state[query, side + 1])
            friend = state[query, FRIEND] if side else changed
            enemy = changed if side else state[query, ENEMY]
            loss = state[query, SCORE] - _score(friend, enemy, scoring.sharpness)
            cost += state[query, WEIGHT] * loss
            if adding:
                lists.slots[end], lists.lengths[end] = slot, distance
                end += 1
    if adding:
        live[case] = end
    query = lists.place[case]
    if query != NO_ROW:
        alone = _score(0.0, state[query, ENEMY], scoring.sharpness) - state[query, SCORE]
        cost += scoring.weights[case] * scoring.fidelity * (-alone if adding else alone)
    return float(np.rint(cost * GRAIN) / GRAIN)


@inlined
def _spread(
    lists: Lists, live: Ints, scoring: Scoring, kept: Mask, adding: bool, state: Floats, case: int
) -> None:
    """Refresh the queries that a move has touched."""
    for link in range(lists.starts[case], live[case]):
        query, side = lists.slots[link] >> 1, ENEMY * (lists.slots[link] & 1)
        if lists.lengths[link] <= max(state[query, side], state[query, side + 1]):
            _refresh(lists, scoring, kept, adding, state, query)
    if lists.place[case] != NO_ROW:
        _refresh(lists, scoring, kept, adding, state, lists.place[case])
