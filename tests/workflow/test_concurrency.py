import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from clinic import active_ids, events, patients, sql

from maintainer import Workspace
from maintainer.errors import RefusedError

WAITING = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'advisory'"
TRY_THE_LOCK = "import filelock, sys; filelock.FileLock(sys.argv[1]).acquire(timeout=0)"


def at_once(count, work):
    start = threading.Barrier(count)

    def run(number):
        start.wait()
        try:
            return work(number)
        except RefusedError:
            return None

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def during_a_scan(workspace, work):
    """Scan, and do some work once the scan has begun to compute."""
    done, first = [], threading.Lock()

    def on_progress(task, step, steps):
        if steps and first.acquire(blocking=False):
            done.append(work())

    [scanned] = Workspace(workspace.folder, progress=on_progress).scan()
    return scanned, done[0]


def test_two_approvals_at_once_commit_once(scanned):
    outcomes = at_once(2, lambda _: Workspace(scanned.folder).approve(1))
    assert outcomes.count(None) == 1
    assert (len(events(scanned, "commit")), len(events(scanned, "refuse"))) == (1, 1)
    assert scanned.verify().ok


def test_retains_at_once_each_get_a_revision(imported):
    outcomes = at_once(4, lambda number: imported.retain("clinic", patients(1, 60 + number)))
    assert sorted(outcome.revision for outcome in outcomes) == [2, 3, 4, 5]
    assert imported.verify().ok


def test_two_scans_at_once_take_turns_and_plan_once(imported):
    outcomes = at_once(2, lambda _: Workspace(imported.folder).scan()[0])
    assert sorted((one.plan, one.planned) for one in outcomes) == [(1, False), (1, True)]


@pytest.mark.sqlite_only
def test_a_scan_holds_its_lock_against_other_processes(imported):
    command = [sys.executable, "-c", TRY_THE_LOCK, imported.folder / "locks/scan-clinic"]
    _, attempt = during_a_scan(
        imported, lambda: subprocess.run(command, capture_output=True, check=False)
    )
    assert b"Timeout" in attempt.stderr


@pytest.mark.sqlite_only
def test_on_postgresql_a_scan_waits_for_another_machines(imported, server, new_database, tmp_path):
    here = imported.recover(tmp_path / "here", database=server.url(new_database()))
    there = Workspace(shutil.copytree(here.folder, tmp_path / "there"))
    with ThreadPoolExecutor(1) as pool:
        with here.context.lock("scan", "clinic"):
            scan = pool.submit(there.scan)
            while not sql(here, f"{WAITING} AND datname = current_database()"):
                assert not wait([scan], timeout=0.02).done
        assert scan.result()[0].status == "pending"


def test_a_case_retained_during_a_scan_survives_its_plan(imported):
    scanned, _ = during_a_scan(imported, lambda: imported.retain("clinic", patients(1, 60)))
    imported.approve(scanned.plan)
    assert "MRN0060" in active_ids(imported)


def test_a_correction_during_a_scan_leaves_its_plan_stale(imported):
    during_a_scan(imported, lambda: imported.invalidate("clinic", "MRN0001"))
    assert "invalidate" in imported.status()[0].stale
