"""`scan --cluster`, on a real Dask scheduler and worker on loopback."""

import pickle

import dask
import pytest
from click.testing import CliRunner
from clinic import edit_definition, patients, removals, write_cases
from distributed import LocalCluster, WorkerPlugin

from maintainer import workers
from maintainer.cli import main

ARRIVED = []
ON_LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}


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

    with LocalCluster(n_workers=1, processes=False, plugins=[Witness()], **ON_LOOPBACK) as cluster:
        result = scan(scanned, "--cluster", cluster.scheduler_address)

    assert result.exit_code == 0, result.output
    assert removals(scanned, 3) == removals(scanned, 2)
    assert b"cold" in b"".join(ARRIVED)
    assert [word for word in (b"hunter2", b"MRN", b"secret") if word in b"".join(ARRIVED)] == []


@pytest.mark.parametrize(
    "address",
    ["tls://example.org:1", "tcp://127.0.0.1:1", "127.8.9.1:1", "tcp://[::1]:1", "LocalHost:1"],
)
def test_an_address_is_private_if_it_is_encrypted_or_on_loopback(address):
    assert workers.is_private(address)


@pytest.mark.parametrize(
    "address",
    [
        *("tcp://example.org:1", "example.org:1", "ws://example.org:1", "tcp://192.0.2.1:1"),
        *("tcp://0.0.0.0:1", "tcp://:1", "tcp://[2001:db8::1]:1", "tls:1"),
        *("tcp://localhost.example.org:1", "tcp://127.0.0.1.example.org:1"),
    ],
)
def test_any_other_address_is_not(address):
    assert not workers.is_private(address)


@pytest.mark.parametrize("part", ["scheduler", "worker"])
def test_no_case_is_sent_if_any_part_of_a_cluster_is_not_private(imported, part, monkeypatch):
    ARRIVED.clear()

    with LocalCluster(n_workers=1, processes=False, plugins=[Witness()], **ON_LOOPBACK) as cluster:
        exposed = (cluster.scheduler if part == "scheduler" else cluster.workers[0]).address
        monkeypatch.setattr(workers, "is_private", lambda address: address != exposed)
        result = scan(imported, "--cluster", cluster.scheduler_address)

    assert (result.exit_code, ARRIVED) == (1, [])
    assert f"{exposed} unencrypted" in result.stderr


def test_tls_without_certificates_says_where_to_name_them(imported):
    result = scan(imported, "--cluster", "tls://127.0.0.1:1")

    assert (result.exit_code, "distributed.comm.tls" in result.stderr) == (1, True)


def test_plain_tcp_is_a_clear_error_where_dask_requires_encryption(imported):
    with dask.config.set({"distributed.comm.require-encryption": True}):
        result = scan(imported, "--cluster", "tcp://127.0.0.1:1")

    assert (result.exit_code, "set to require encryption" in result.stderr) == (1, True)


def test_naming_a_cluster_leaves_a_waiting_plan_valid(scanned):
    edit_definition(scanned, schedule={"cluster": "nonsense://127.0.0.1:1"})

    assert scanned.scan(if_due=True)[0].planned is False
    assert scanned.approve(1).status == "committed"


def test_a_cluster_that_cannot_be_used_fails_the_scan_and_says_why(imported):
    result = scan(imported, "--cluster", "nonsense://127.0.0.1:1")

    assert (result.exit_code, "nonsense://127.0.0.1:1 cannot be" in result.stderr) == (1, True)
