"""The real command, in a process of its own."""

import signal
import struct
import time
from datetime import UTC, datetime, timedelta

from operating import configure, eventually, scheduled_runs


def zone_where_two_o_clock_comes_at(moment, file):
    """Write a time zone, so that a nightly scan is seconds away."""
    offset = (2 * 3600 - int(moment.timestamp())) % 86400
    counts = struct.pack(">6l", 0, 0, 0, 0, 1, 4)
    file.write_bytes(b"TZif" + bytes(16) + counts + struct.pack(">lBB", offset, 0, 0) + b"TST\0")


def test_two_daemons_make_up_three_missed_nights_once_and_send_one_message(overdue, inbox, start):
    configure(overdue, notify={"urls": [inbox.url]})

    with overdue.context.lock("scan", "clinic"):  # so that both find the scan due
        daemons = [start(overdue), start(overdue)]
        for daemon in daemons:
            daemon.has_logged("clinic: Scans:")
        time.sleep(0.3)
    eventually(lambda: any("Scanned: pending" in daemon.log.read_text() for daemon in daemons))
    eventually(lambda: inbox.messages)

    assert [daemon.stop() for daemon in daemons] == [0, 0]
    assert "".join(daemon.log.read_text() for daemon in daemons).count("Scanning, because") == 1
    assert scheduled_runs(overdue) == ["surveyed"]
    assert inbox.titles == ["clinic: plan 1 waits for review"]


def test_sigterm_ends_a_scan_with_exit_0_and_leaves_it_due(overdue, start):
    with overdue.context.lock("scan", "clinic"):  # the daemon's scan must wait for this one
        daemon = start(overdue)
        daemon.has_logged("clinic: Scanning")

        assert daemon.stop() == 0

    daemon.has_logged("was stopped, and stays due")
    assert scheduled_runs(overdue) == []
    assert overdue.verify().faults == []


def test_new_settings_are_taken_up_and_outlast_a_faulty_edit(rested, start, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", f"{tmp_path}:/usr/share/zoneinfo")
    file = rested.folder / "maintainer.toml"
    daemon = start(rested)
    daemon.has_logged("clinic: Scans:")
    two_o_clock = (datetime.now(UTC) + timedelta(seconds=4)).replace(microsecond=0)
    zone_where_two_o_clock_comes_at(two_o_clock, tmp_path / "Soon")
    good = file.read_text()
    daemon.process.send_signal(signal.SIGHUP)

    file.write_text(good.replace('"UTC"', '"Soon"').replace('scan = "', 'scan = "0 2 * * *" # '))
    daemon.has_logged("At 02:00 every day (Soon)")
    file.write_text(good.replace('scan = "', 'scan = "61 2 * * *" # '))
    daemon.has_logged("Bad minute")
    daemon.has_logged("Scanned: pending")

    assert daemon.stop() == 0
    file.write_text(good)
    assert scheduled_runs(rested) == ["surveyed"]
    assert rested.status()[0].last_scan >= two_o_clock


def test_one_round_with_nothing_due_is_silent(rested, start):
    once = start(rested, "--once")

    assert (once.process.wait(), once.log.read_text()) == (0, "")
    assert scheduled_runs(rested) == []
