"""Holdouts, screening and clusters, with their thresholds lowered to suit a small base."""

import os
import signal

import pytest
from distributed import Client, LocalCluster
from small_bases import mixed, settings_of

from maintainer import scan
from maintainer.cases import Evidence
from maintainer.evaluation import folds
from maintainer.policy import screening
from maintainer.policy.catalogue import load_catalogue
from maintainer.similarity import graph
from maintainer.workers import ClusterError, on_cluster


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(folds, "HOLDOUT_ABOVE", 1_000)
    monkeypatch.setattr(folds, "LEAST_HOLDOUT_GROUPS", 1_000)
    monkeypatch.setattr(screening, "SCREEN_ABOVE", 1_000)
    monkeypatch.setattr(screening, "SAMPLE", 300)
    monkeypatch.setattr(graph, "CLUSTER_BLOCK", 900)
    return Evidence.fresh(mixed(2_500))


def propose(evidence, progress=None):
    return scan.propose(evidence, settings_of(), load_catalogue(), progress)


def test_a_large_base_runs_only_finalists_and_says_so(large):
    findings = propose(large).findings

    assert len(findings.competitors) <= 6
    assert {"master-symptom", "footprint"} <= {c.policy for c in findings.competitors}
    assert "first tried on a sample" in findings.notes[0]
    assert findings.headline.cases == pytest.approx(2_500 / 3, rel=0.05)
    assert findings.after < findings.before / 2


def test_a_cluster_gives_the_same_plan_though_a_worker_is_killed_midway(large):
    small = Evidence.fresh(mixed(600))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())

        def kill_one(done, _):
            if done == 1:
                os.kill(workers[0], signal.SIGKILL)

        with on_cluster(cluster.scheduler_address):
            remote = [propose(small, kill_one), propose(large)]
        tasks = {event[0].split("-")[0] for event in cluster.scheduler.transition_log}
        survivors = set(client.run(os.getpid).values())

    assert workers[0] not in survivors
    assert {"run", "search_block"} <= tasks
    for there, here in zip(remote, [propose(small), propose(large)], strict=True):
        assert there.changes.cases.tolist() == here.changes.cases.tolist()
        assert there.changes.reasons == here.changes.reasons
        assert there.findings.headline == here.findings.headline


def test_an_address_that_is_no_scheduler_is_a_clear_error():
    with pytest.raises(ClusterError, match="cannot be used"), on_cluster("nonsense://127.0.0.1:1"):
        pass
