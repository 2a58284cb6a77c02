"""Time each policy with the guards off, and imbalanced-learn's ENN and CNN beside ours.

    python benchmarks/policies.py DATA [--set magic] [--peer-cnn]

Every time runs from the DataFrame to the kept rows, so the peer's includes its scaling. The peer's
CNN takes many minutes, and runs only with --peer-cnn. It keeps the smallest class whole and
makes one pass, so its rows are not ours; our CNN is checked to answer every case rightly.
"""

import argparse
from pathlib import Path

import numpy as np
from imblearn.under_sampling import CondensedNearestNeighbour, EditedNearestNeighbours
from sklearn.preprocessing import minmax_scale
from suite import load
from timing import timed

from maintainer import CaseClassifier, CaseSelector
from maintainer.compiled import thread_count
from maintainer.policy.catalogue import load_catalogue

TIED_SHARE = 0.002  # twins tie, and the peer orders ties its own way


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="magic", help="a numeric set with no missing value")
    parser.add_argument("--peer-cnn", action="store_true")
    options = parser.parse_args()
    features, labels = load(options.data, options.set)
    labels = labels.factorize()[0]  # the peer cannot vote on text

    def kept_by(sampler, scale=lambda frame: frame):
        sampler.fit_resample(scale(features), labels)
        return sampler.sample_indices_

    ours = {}
    for name in (name for name, policy in load_catalogue().items() if policy.steps):
        ours[name] = timed(lambda name=name: kept_by(CaseSelector(name, guards=False)), 3)
        print(f"{name:18} {ours[name].seconds:7.3f} s, keeps {len(ours[name].result):,}")
    condensed = CaseClassifier(selector=CaseSelector("cnn", guards=False)).fit(features, labels)
    assert condensed.score(features, labels) >= 1 - TIED_SHARE

    threads = thread_count()
    enn = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_jobs=threads)
    peers = {"enn": timed(lambda: kept_by(enn, minmax_scale), 3)}
    assert len(np.setxor1d(peers["enn"].result, ours["enn"].result)) <= TIED_SHARE * len(labels)
    if options.peer_cnn:
        peers["cnn"] = timed(
            lambda: kept_by(CondensedNearestNeighbour(random_state=0), minmax_scale)
        )
    for name, peer in peers.items():
        ratio = peer.seconds / ours[name].seconds
        print(
            f"imbalanced-learn's {name}: {peer.seconds:.3f} s. Ours is {ratio:.1f} times as fast."
        )


if __name__ == "__main__":
    main()
