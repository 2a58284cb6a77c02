"""The paper's method on the complete cases of its public bases."""

import numpy as np
import pytest
from small_bases import example, hood_of, proposed

from maintainer import editing, scan
from maintainer.clustering import cluster
from maintainer.policy.catalogue import load_catalogue


@pytest.mark.parametrize(
    ("name", "size", "misclustered", "spread", "deleted", "accuracies"),
    [
        ("thyroid", 215, 24, 10.651, 15, (88.8, 95.5)),
        ("wisconsin", 683, 27, 238.558, 12, (96.0, 97.8)),
    ],
)
def test_clusters_and_deletions(name, size, misclustered, spread, deleted, accuracies):
    evidence, definition = example(name, complete=True)
    hood = hood_of(evidence.cases, evidence.symptoms)

    removed = proposed(editing.master_symptom, hood, rounds=1)

    kept = evidence.cases.take(np.delete(np.arange(size), removed))
    clusterings = hood.clusters, cluster(kept, definition.clustering, definition.seed)
    assert (len(hood), hood.clusters.misclustered.sum()) == (size, misclustered)
    assert hood.clusters.spread == pytest.approx(spread, abs=5e-4)
    assert len(removed) == deleted
    assert [100 - 100 * c.misclustered.mean() for c in clusterings] == pytest.approx(
        accuracies, abs=0.05
    )


@pytest.mark.parametrize(
    ("name", "before", "after"), [("thyroid", 96.9, 94.0), ("wisconsin", 96.0, 95.6)]
)
def test_held_out_accuracy_matches_within_the_noise_of_other_folds(name, before, after):
    evidence, definition = example(name, complete=True)
    settings = definition.model_copy(update={"policy": "master-symptom"})

    headline = scan.propose(evidence, settings, load_catalogue()).findings.headline

    assert headline.accuracy.before == pytest.approx(before, abs=1.5)
    assert headline.accuracy.gain == pytest.approx(after - before, abs=1)


def test_the_papers_policy_is_blocked_on_thyroid_for_its_loss_of_recall():
    evidence, definition = example("thyroid")
    settings = definition.model_copy(update={"policy": "master-symptom"})

    findings = scan.propose(evidence, settings, load_catalogue()).findings

    assert findings.blocked
    assert findings.paper_after.error_percent < findings.survey.paper.error_percent
    assert any("hyper" in (g.label or "") and not g.passed for g in findings.guards)
