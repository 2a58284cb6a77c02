"""One round of the duties that the daemon, the timer and the crontab line share."""

import logging
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from clinic import QUICK, edit_definition, patients, read_cases, removals, write_cases
from operating import Inbox, configure, scheduled_runs

from maintainer import MaintainerError, Workspace
from maintainer.cli import main
from maintainer.daemon.duties import Duties
from maintainer.daemon.loop import run_once
from maintainer.daemon.setup import Setup
from maintainer.daemon.stopping import Stop
from maintainer.daemon.turns import turn
from maintainer.workflow.record.notifications import about_tokens
from maintainer.workflow.users.accounts import add_user, issue_token, revoke_token


def one_round(workspace):
    return run_once(workspace.folder, Stop())


def notify(workspace):
    Duties(workspace.folder, Stop()).notify()


def command(workspace, *words):
    return CliRunner().invoke(main, ["-w", str(workspace.folder), *words], catch_exceptions=False)


def stand_in_for_backups(*folders):
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "store.sqlite").touch()


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "maintainer")
    return caplog


@pytest.fixture
def notified(rested, inbox):
    """Plan 1 waits, and the inbox has heard so and been emptied."""
    configure(rested, notify={"urls": [inbox.url]})
    notify(rested)
    assert inbox.titles == ["clinic: plan 1 waits for review"]
    inbox.messages.clear()
    return rested


def test_a_scan_past_its_time_limit_is_recorded_and_the_next_base_commits(overdue, inbox, tmp_path):
    (tmp_path / "ward.toml").write_text(f"auto_commit = true\n{QUICK}")
    cases = write_cases(tmp_path / "ward.csv", patients(60))
    overdue.import_base("ward", cases, definition=tmp_path / "ward.toml")
    edit_definition(overdue, schedule={"time_limit_minutes": 0.005})
    configure(overdue, notify={"urls": [inbox.url]})

    with overdue.context.lock("scan", "clinic"):  # so its scan cannot finish
        assert not one_round(overdue)

    clinic, ward = overdue.status()
    assert clinic.failure == "The scan failed. It was stopped at time_limit_minutes = 0.005."
    assert (ward.plan, ward.active < 60) == (None, True)
    assert inbox.titles == ["clinic: the scan failed", "clinic: plan 1 waits for review"]
    assert one_round(overdue)  # the failed base waits for its next time
    assert scheduled_runs(overdue) == ["failed", "planned"]
    assert overdue.verify().ok


def test_a_base_falls_due_once_enough_cases_are_retained_since_its_last_scan(rested):
    configure(rested, schedule={"scan": "off", "after_retaining": 3})
    duties = Duties(rested.folder, Stop())

    rested.retain("clinic", patients(2, first=60))
    assert duties.reason_to_scan("clinic") is None
    rested.retain("clinic", patients(1, first=62))
    assert duties.reason_to_scan("clinic") == "it has gained 3 cases"
    rested.scan(if_due=True)
    assert duties.reason_to_scan("clinic") is None


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_message_is_left_to_whoever_has_the_turn(rested, inbox):
    configure(rested, notify={"urls": [inbox.url]})

    with turn(rested.context, "notify") as is_ours:
        notify(rested)
        assert (is_ours, inbox.messages) == (True, [])
    notify(rested)
    notify(rested)

    assert inbox.titles == ["clinic: plan 1 waits for review"]


def test_a_scan_whose_process_is_killed_is_recorded_as_failed(overdue, monkeypatch, log):
    class Killed(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.kill()

    monkeypatch.setattr(subprocess, "Popen", Killed)

    assert not one_round(overdue)
    assert scheduled_runs(overdue) == ["failed"]
    assert "killed by signal 9" in log.text


def test_a_faulty_source_puts_no_value_or_password_in_log_or_message(overdue, inbox, log):
    write_cases(overdue.folder / "in.csv", [patients(1)[0] | {"temp": "secret fever"}])
    edit_definition(overdue, source={"file": "in.csv"})
    configure(overdue, notify={"urls": [inbox.url]})

    assert not one_round(overdue)

    assert "clinic: the scan failed" in inbox.titles
    assert "secret fever" in overdue.scan()[0].note
    for private in ("secret", "MRN", "hunter2"):
        assert private not in log.text + str(inbox.messages)


def test_a_missed_backup_is_made_once_and_only_our_oldest_and_drafts_are_deleted(rested, tmp_path):
    configure(rested, schedule={"backup_folder": str(tmp_path / "safe"), "backups_kept": 2})
    backups, now = Setup.read(rested.folder).backups, datetime.now(UTC)
    older, old = (backups.place_at(now - timedelta(days=days)) for days in (4, 3))
    others = backups.folder / "backup-00000000-20200101T000000Z"
    killed = old.with_name(f".draft-{old.name}-x.maintainer") / "draft"
    stand_in_for_backups(older, old, others, killed)

    assert one_round(rested)
    assert one_round(rested)

    [new] = set(backups.folder.iterdir()) - {old, others}
    assert (older.exists(), old.exists(), others.exists()) == (False, True, True)
    assert Workspace(new).verify().ok
    assert [path for path in (new, *new.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_another_store_at_the_same_path_never_deletes_our_backups(rested, tmp_path):
    schedule = {"backup_folder": str(tmp_path / "safe"), "backups_kept": 1}
    configure(rested, schedule=schedule)
    ours = Setup.read(rested.folder).backups.place_at(datetime.now(UTC) - timedelta(days=3))
    stand_in_for_backups(ours)
    rested.folder.rename(tmp_path / "lost")
    configure(Workspace.init(rested.folder), schedule=schedule)

    assert one_round(rested)

    assert (ours.exists(), len(list(ours.parent.iterdir()))) == (True, 2)


def test_a_backup_that_did_not_verify_or_was_emptied_never_displaces_a_sound_one(rested, tmp_path):
    configure(rested, schedule={"backup_folder": str(tmp_path / "safe"), "backups_kept": 2})
    backups, now = Setup.read(rested.folder).backups, datetime.now(UTC)
    old, failed, emptied, later = (backups.place_at(now + timedelta(d)) for d in (-3, -2, 2, 3))
    stand_in_for_backups(old)
    rested.plans()[0].report.write_text("altered")
    with pytest.raises(MaintainerError, match="does not verify"):
        rested.backup(failed)  # as when the daemon is stopped before it hears of the failure
    assert not one_round(rested)
    emptied.mkdir()
    stand_in_for_backups(later)

    backups.prune(now + timedelta(days=4))

    assert (old.exists(), len(backups.made())) == (True, 5)


def test_a_failed_backup_is_told_once_and_stays_due(notified, inbox, tmp_path):
    (tmp_path / "safe").touch()
    configure(notified, schedule={"backup_folder": str(tmp_path / "safe")})

    assert not one_round(notified)
    notify(notified)

    assert inbox.titles == ["The backup failed"]
    assert "Due now" in command(notified, "schedule").output


def test_a_failed_publish_is_told_once_and_retried(notified, inbox, tmp_path):
    edit_definition(notified, target={"file": str(tmp_path / "app/clinic.csv")})
    notified.publish()
    notify(notified)
    (tmp_path / "app").mkdir()

    assert one_round(notified)

    assert inbox.titles == ["clinic: publishing failed"]
    assert len(read_cases(tmp_path / "app/clinic.csv")) == 60


def test_neither_a_restart_a_rescan_nor_a_veto_repeats_a_message(notified, inbox):
    notified.scan(if_due=True)
    notified.amend(1, removals(notified)[0])

    notify(notified)

    assert inbox.messages == []


def test_a_blocked_plan_is_told_with_its_link_and_never_commits_itself(notified, inbox):
    configure(notified, web={"url": "https://cases.example.org"})
    edit_definition(notified, auto_commit=True, policy="random", objective="budget:6")
    notified.retain("clinic", [case | {"dx": "rash"} for case in patients(30, 61)])
    [scanned] = notified.scan(if_due=True)

    notify(notified)

    assert scanned.status == "blocked"
    assert inbox.titles == ["clinic: plan 2 is blocked"]
    assert inbox.messages[0]["message"].endswith("https://cases.example.org/plans/2")


def test_a_source_that_has_gone_quiet_is_told_once(notified, inbox):
    write_cases(notified.folder / "in.csv", patients(60))
    edit_definition(notified, source={"file": "in.csv", "quiet_days": 7})
    Workspace(notified.folder, clock=lambda: datetime.now(UTC) - timedelta(days=8)).scan()

    notify(notified)
    notify(notified)

    assert inbox.titles.count("clinic: the source has gone quiet") == 1


def test_a_token_is_announced_once_a_month_and_a_week_before_its_end_and_then(notified, inbox, log):
    def days_ago(days):
        return Workspace(notified.folder, clock=lambda: datetime.now(UTC) - timedelta(days)).context

    add_user(days_ago(340), "ward", "client")
    for age in (100, 366, 400, 360):
        issue_token(days_ago(age), "ward")
    revoke_token(notified.context, 5)

    notify(notified)
    notify(notified)

    titles = [title.partition(" on ")[0] for title in inbox.titles]
    assert titles == ["Token 1 of ward expires", "Token 3 of ward expired"]
    assert log.text.count("maintainer user revoke 1") == 1
    keys = {about_tokens(days_ago(-days))[0].key for days in (0, 17, 19, 26)}
    assert len(keys) == 3


def test_a_fault_that_returns_is_told_again_and_the_base_keeps_its_schedule(notified, inbox):
    edit_definition(notified, schedule={"scan": "@weekly"})
    duties = Duties(notified.folder, Stop())

    for scan in ("sundays", "sundays", "@weekly", "sundays"):
        edit_definition(notified, schedule={"scan": scan})
        duties.reload()
        duties.notify()

    assert inbox.titles == ["bases/clinic.toml has a fault"] * 2
    assert duties.setup.schedules["clinic"].scan == "0 0 * * 0"
    shown = command(notified, "schedule")
    assert (shown.exit_code, "'sundays' is not a cron" in shown.stderr) == (1, True)


def test_a_message_is_retried_only_where_it_was_not_delivered(rested, inbox, log):
    with Inbox() as down:
        down.status = 500
        configure(rested, notify={"urls": [down.url, inbox.url]})
        assert not one_round(rested)
        assert command(rested, "notify").exit_code == 1
        down.status = 200

        assert one_round(rested)

    assert down.titles == ["clinic: plan 1 waits for review"]
    assert inbox.titles == [*down.titles, "A test from casebase-maintainer"]
    assert "hunter2" not in log.text


def test_an_unusable_url_is_refused_without_being_shown(rested):
    configure(rested, notify={"urls": ["nonesuch://ops:hunter2@127.0.0.1"]})

    refused = command(rested, "schedule")

    assert refused.exit_code == 1
    assert "notify.urls.1: Apprise cannot use this URL" in refused.output
    assert "hunter2" not in refused.output


def test_a_scheduled_scan_goes_to_the_cluster_and_says_if_it_cannot(overdue):
    configure(overdue, schedule={"cluster": "nonsense://127.0.0.1:1"})
    edit_definition(overdue, seed=1)

    assert not one_round(overdue)

    assert "could not use its cluster. Run `scan clinic --cluster" in overdue.status()[0].failure
