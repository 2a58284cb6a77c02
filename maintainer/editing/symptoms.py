"""Master-symptom deletion: Algorithm 2 of the K-means case-deletion paper."""

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.clustering import AUXILIARY, cluster
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.removals import Removals, ranked
from maintainer.editing.symptom_inference import infer_symptoms

REASON = (
    "Misclustered and auxiliary, with {{negative}} negative and {{positive}} positive"
    " {}master symptoms"
)


def master_symptom(hood: Neighbourhood, kept: Mask, must_keep: Mask, *, rounds: int) -> Removals:
    """Propose misclustered auxiliary cases whose negative symptoms outnumber their positive.

    The most negative go first. The paper reclusters "until well maintained"; we stop after
    `rounds`, or when a round deletes nothing. Undeclared symptoms are inferred from the cases.
    """
    is_declared = hood.symptoms.shape[1] > 0
    signs = hood.symptoms if is_declared else infer_symptoms(hood.cases)[1]
    negative, positive = (signs < 0).sum(axis=1), (signs > 0).sum(axis=1)
    kept, settings = kept.copy(), hood.settings
    removed: list[Ints] = [np.empty(0, np.int64)]
    for _ in range(rounds):
        rows = np.flatnonzero(kept)
        if not len(rows):
            break
        clusters = (
            hood.clusters
            if kept.all()
            else cluster(hood.cases.take(rows), settings.clustering, settings.seed)
        )
        strays = rows[clusters.misclustered & (clusters.roles == AUXILIARY)]
        unwanted = strays[(negative[strays] > positive[strays]) & ~must_keep[strays]]
        if not len(unwanted):
            break
        removed.append(ranked(unwanted, -negative))
        kept[unwanted] = False
    reason = REASON.format("" if is_declared else "inferred ")
    return Removals.of(np.concatenate(removed), reason, negative=negative, positive=positive)
