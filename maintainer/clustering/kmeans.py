"""scikit-learn's K-means, made repeatable and bounded in cost."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases
from maintainer.clustering.space import Space
from maintainer.config import Clustering

STARTS = 10
START_SAMPLE = 1_000  # the starts compete on this many distinct cases
REFINING_CELLS = 2_000_000  # the best start is refined on as many cases as fit in this
SILHOUETTE_CHOICES = range(2, 11)


def find_centres(cases: Cases, space: Space, settings: Clustering, seed: int) -> Floats:
    """Return the centres. Twins enter once, weighted by their number."""
    rows, copies = np.unique(cases.twins, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(rows))

    def sample(size: int) -> tuple[Floats, Floats]:
        chosen = np.sort(shuffled[:size])
        return space.points(cases.values[rows[chosen]]), copies[chosen] / copies.min()

    if isinstance(settings.clusters, int):
        counts = [settings.clusters]
    elif settings.clusters == "classes":
        counts = [int(np.count_nonzero(cases.class_sizes()))]
    else:
        counts = list(SILHOUETTE_CHOICES)
    points, weights = sample(max(START_SAMPLE, 3 * counts[-1]))
    distinct = len({point.tobytes() for point in points.round(9)})
    models = [
        KMeans(min(count, distinct), n_init=STARTS, random_state=seed).fit(points, None, weights)
        for count in counts
    ]
    best = max(models, key=lambda m: _silhouette(points, m.labels_)) if models[1:] else models[0]
    if len(points) < len(rows):
        points, weights = sample(max(REFINING_CELLS // space.width, len(points)))
        best = KMeans(best.n_clusters, init=best.cluster_centers_).fit(points, None, weights)
    return np.asarray(best.cluster_centers_)


def _silhouette(points: Floats, members: Ints) -> float:
    is_defined = 1 < len(np.unique(members)) < len(points)
    return round(float(silhouette_score(points, members)), 9) if is_defined else -1.0
