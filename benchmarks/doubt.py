"""How well the doubt ranking finds flipped labels, beside cleanlab with a k-NN model.

    python benchmarks/doubt.py DATA

A tenth of the labels in up to 2,500 rows of each set are changed at random. The score is average
precision. cleanlab gets five-fold probabilities from scikit-learn's k-NN on scaled, one-hot
features; "best" is its best of four k and three scoring methods, picked per set with hindsight.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from suite import load, sizes

from maintainer.clustering import Space
from maintainer.competence import REACH_BOUND
from maintainer.estimators.frames import Encoding
from maintainer.scan.doubt import label_doubt
from maintainer.similarity import Heom

ROWS, FLIPPED = 2_500, 0.1
METHODS = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")


def compare(features: pd.DataFrame, labels: pd.Series, seed: int) -> dict[str, float]:
    codes, classes = pd.factorize(labels)
    random = np.random.default_rng(seed)
    flipped = random.random(len(codes)) < FLIPPED
    codes = (codes + flipped * random.integers(1, len(classes), len(codes))) % len(classes)
    cases = Encoding.learn(features).cases(features, list(classes), codes)
    near = Heom().fit(cases).nearest(cases.values, REACH_BOUND, skip=np.arange(len(cases)))
    points, theirs = Space.fit(cases).points(cases.values), {}
    for k in (5, 10, 20, 40):
        model = KNeighborsClassifier(k, weights="distance")
        chances = cross_val_predict(model, points, cases.labels, cv=5, method="predict_proba")
        for method in METHODS:
            quality = get_label_quality_scores(cases.labels, chances, method=method)
            theirs[k, method] = average_precision_score(flipped, -quality)
    return {
        "ours": average_precision_score(flipped, label_doubt(near, cases.labels)[0]),
        "cleanlab, k = 10": theirs[10, METHODS[0]],
        "cleanlab, best": max(theirs.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "The least populated class|Number of classes in training")
    names = sizes(options.data)
    table = pd.DataFrame({n: compare(*load(options.data, n, ROWS), options.seed) for n in names}).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
