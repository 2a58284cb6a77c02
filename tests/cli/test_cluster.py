"""`scan --cluster`, on a real Dask scheduler and worker on loopback."""

import pickle

from click.testing import CliRunner
from clinic import edit_definition, patients, removals, write_cases
from distributed import LocalCluster, WorkerPlugin

from maintainer.cli import main

ARRIVED = []


class Witness(WorkerPlugin):
    def setup(self, worker):
        self.worker = worker

    def transition(self, key, start, finish, **_):
        if finish == "memory":
            ARRIVED.append(pickle.dumps(self.worker.data[key]))


def scan(workspace, *options):
    return CliRunner().invoke(main, ["-w", str(workspace.folder), "scan", *options])


def test_a_cluster_makes_the_same_plan_and_gets_no_id_or_source(scanned):
    write_cases(scanned.folder / "hunter2.csv", patients(60))
    private = {"protect": [{"column": "id", "one_of": ["MRN0003"]}], "description": "secret"}
    edit_definition(scanned, source={"file": "hunter2.csv"}, **private)
    scanned.reject(scanned.scan()[0].plan, "To compare.")
    on_loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}

    with LocalCluster(n_workers=1, processes=False, plugins=[Witness()], **on_loopback) as cluster:
        result = scan(scanned, "--cluster", cluster.scheduler_address)

    assert result.exit_code == 0, result.output
    assert removals(scanned, 3) == removals(scanned, 2)
    assert b"cold" in b"".join(ARRIVED)
    assert [word for word in (b"hunter2", b"MRN", b"secret") if word in b"".join(ARRIVED)] == []


def test_naming_a_cluster_leaves_a_waiting_plan_valid(scanned):
    edit_definition(scanned, schedule={"cluster": "nonsense://127.0.0.1:1"})

    assert scanned.scan(if_due=True)[0].planned is False
    assert scanned.approve(1).status == "committed"


def test_a_cluster_that_cannot_be_used_fails_the_scan_and_says_why(imported):
    result = scan(imported, "--cluster", "nonsense://127.0.0.1:1")

    assert (result.exit_code, "nonsense://127.0.0.1:1 cannot be" in result.stderr) == (1, True)
