from datetime import UTC, datetime, timedelta

import pytest
from browsing import browser, page  # noqa: F401
from operating import Daemon, Inbox, configure

from maintainer import Workspace


@pytest.fixture
def inbox(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Inbox() as server:
        yield server


@pytest.fixture
def start(tmp_path):
    """Start the real command. Whatever is still running at the end is stopped."""
    started = []

    def start_daemon(workspace, *options):
        log = tmp_path / f"daemon-{len(started)}.log"
        started.append(Daemon(workspace, options or ["--no-web"], log))
        return started[-1]

    yield start_daemon
    for daemon in started:
        daemon.stop()


def last_scanned(workspace, ago):
    moment = datetime.now(UTC) - ago
    Workspace(workspace.folder, clock=lambda: moment).scan(if_due=True)
    # Half a day from now, so that no test runs across a scheduled time.
    nightly = f"0 {(datetime.now(UTC).hour + 12) % 24} * * *"
    configure(workspace, schedule={"scan": nightly, "backup": nightly, "timezone": "UTC"})
    return Workspace(workspace.folder)


@pytest.fixture
def overdue(scanned):
    """Plan 1 waits, and the last three nights' scans were missed."""
    return last_scanned(scanned, timedelta(days=3))


@pytest.fixture
def rested(scanned):
    """Plan 1 waits, and no scan is due."""
    return last_scanned(scanned, timedelta(0))
