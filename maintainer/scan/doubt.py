"""How much each case's neighbours doubt its label (ours).

Neighbours vote with weights that fall with distance, at the rate that predicts the labels best.
A doubted neighbour then counts for less, and the vote is taken again.
"""

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.compiled import kernel
from maintainer.similarity import NO_ROW, Neighbours

DECAYS = (0.5, 1.5, 3.0, 6.0, 12.0)  # e-foldings between the nearest and the farthest neighbour
ROUNDS = 2
MISLABELLED_SHARE = 0.05  # what we believe before looking
PRIOR_VOTES = 0.1


def label_doubt(near: Neighbours, labels: Ints) -> tuple[Floats, Ints]:
    """Return each label's chance of being wrong, and the class that is likeliest in its stead."""
    prior = np.bincount(labels) / len(labels)
    odds = MISLABELLED_SHARE / max(int(np.count_nonzero(prior)) - 1, 1) / (1 - MISLABELLED_SHARE)
    trust = np.ones(len(labels))
    ballots = {decay: _poll(*near, labels, trust, prior, decay) for decay in DECAYS}
    decay = min(DECAYS, key=lambda decay: round(ballots[decay][2], 6))
    support, likelier, _ = ballots[decay]
    for _ in range(ROUNDS):
        trust = support / (support + odds * (1 - support))
        support, likelier, _ = _poll(*near, labels, trust, prior, decay)
    return odds * (1 - support) / (support + odds * (1 - support)), likelier


@kernel
def _poll(
    rows: Ints, distances: Floats, labels: Ints, trust: Floats, prior: Floats, decay: float
) -> tuple[Floats, Ints, float]:
    """Return each own label's share of the vote, the best other class, and the Brier score."""
    support, likelier, brier = np.empty(len(labels)), labels.copy(), 0.0
    votes = np.empty(len(prior))
    for case, label in enumerate(labels):
        count, total = rows.shape[1], PRIOR_VOTES
        while count and rows[case, count - 1] == NO_ROW:
            count -= 1
        for other in range(len(prior)):
            votes[other] = PRIOR_VOTES * prior[other]
        for j in range(count):
            reach = distances[case, count - 1] - distances[case, 0] + 1e-12
            nearness = np.exp(-decay * (distances[case, j] - distances[case, 0]) / reach)
            votes[labels[rows[case, j]]] += nearness * trust[rows[case, j]]
            total += nearness * trust[rows[case, j]]
        support[case], most = votes[label] / total, 0.0
        for other in range(len(prior)):
            brier += (votes[other] / total - (other == label)) ** 2
            if other != label and votes[other] > most:
                likelier[case], most = other, votes[other]
    return support, likelier, brier
