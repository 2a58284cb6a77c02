import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from clinic import active_ids, events, patients

from maintainer import Workspace
from maintainer.errors import RefusedError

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


def test_a_scan_holds_its_lock_against_other_processes(imported):
    command = [sys.executable, "-c", TRY_THE_LOCK, imported.folder / "locks/scan-clinic"]
    _, attempt = during_a_scan(
        imported, lambda: subprocess.run(command, capture_output=True, check=False)
    )
    assert b"Timeout" in attempt.stderr


def test_a_case_retained_during_a_scan_survives_its_plan(imported):
    scanned, _ = during_a_scan(imported, lambda: imported.retain("clinic", patients(1, 60)))
    imported.approve(scanned.plan)
    assert "MRN0060" in active_ids(imported)


def test_a_correction_during_a_scan_leaves_its_plan_stale(imported):
    during_a_scan(imported, lambda: imported.invalidate("clinic", "MRN0001"))
    assert "invalidate" in imported.status()[0].stale
