"""A PostgreSQL server of the test's own, which goes down during a scan."""

import sqlite3
import threading

import pytest
from clinic import exported, patients, removals
from postgres_server import run_program, server_programs, shared_server
from sqlalchemy import event
from sqlmodel import Session

from maintainer import MaintainerError, Workspace


@pytest.fixture(scope="module")
def meeting(tmp_path_factory):
    return tmp_path_factory.mktemp("restarted") / "postgresql"


@pytest.fixture(scope="module")
def own_server(meeting):
    with shared_server(meeting) as server:
        with server.connect() as connection:  # the tests' servers otherwise forget late commits
            connection.execute("ALTER ROLE postgres SET synchronous_commit = on")
        yield server


@pytest.fixture
def on_server(imported, own_server, tmp_path):
    return imported.recover(tmp_path / "moved", database=own_server.url(own_server.create()))


def control(meeting, action):
    folder = meeting.read_text().split("\n")[0]
    options = ["-D", f"{folder}/data", "-l", f"{folder}/log", "-m", "immediate"]
    run_program(server_programs() / "pg_ctl", action, *options)


def scan_with(workspace, fault):
    struck, one_thread = [], threading.Lock()

    def progress(_task, done, _total):
        with one_thread:
            if done and not struck:
                struck.append(fault())

    try:
        return Workspace(workspace.folder, progress=progress).scan()
    finally:
        assert struck


def assert_goes_on(workspace):
    assert workspace.verify().faults == []
    [scanned] = workspace.scan()
    assert [plan.status for plan in workspace.plans()].count("pending") == 1
    workspace.approve(scanned.plan)
    assert len(exported(workspace)) == 60 - len(removals(workspace, scanned.plan))
    assert exported(workspace, revision=1) == patients(60)
    assert workspace.verify().faults == []


def test_a_scan_outlives_a_crash_and_restart_of_the_database(on_server, meeting):
    [scanned] = scan_with(on_server, lambda: control(meeting, "restart"))
    assert scanned.status == "pending", scanned.note
    assert_goes_on(on_server)


def test_a_scan_that_lost_its_turn_in_a_restart_supersedes_no_later_plan(on_server, meeting):
    def overtake():
        control(meeting, "restart")
        assert on_server.scan()[0].status == "pending"

    assert scan_with(on_server, overtake)[0].status == "failed"
    assert [plan.status for plan in on_server.plans()] == ["pending"]
    assert_goes_on(on_server)


def test_a_scan_that_lost_its_turn_to_an_erasure_stores_no_erased_range(on_server, meeting):
    def overtake():
        control(meeting, "restart")
        on_server.erase("clinic", "MRN0001")

    assert scan_with(on_server, overtake)[0].status == "failed"
    assert on_server.plans() == []


def test_a_database_that_stays_down_fails_the_scan_with_a_message(on_server, meeting):
    try:
        with pytest.raises(MaintainerError, match="Cannot use the store"):
            scan_with(on_server, lambda: control(meeting, "stop"))
    finally:
        control(meeting, "restart")
    assert on_server.plans() == []
    assert_goes_on(on_server)


def test_a_commit_whose_answer_is_lost_keeps_its_report(imported):
    losses = [sqlite3.OperationalError("the connection is lost")]

    def lose_answer(_session):
        if losses and any(imported.folder.glob("reports/clinic/*")):
            raise losses.pop()

    event.listen(Session, "after_commit", lose_answer)
    try:
        assert imported.scan()[0].status == "failed"
    finally:
        event.remove(Session, "after_commit", lose_answer)
    assert [plan.status for plan in imported.plans()] == ["pending"]
    assert_goes_on(imported)
