import csv
import hashlib
import json
import shutil

import pytest
from clinic import exported, files_holding, patients, sql
from postgres_server import PASSWORD

from maintainer import MaintainerError, Workspace
from maintainer.errors import InputError
from maintainer.store.copying import copy_store
from maintainer.store.verification import verify


def test_a_copy_ignores_an_unfinished_write_and_a_restored_backup_goes_on_working(
    scanned, database, request, tmp_path
):
    sql(scanned, "INSERT INTO notices VALUES ('sent', '2030-01-01 00:00:00')")
    sql(scanned, "INSERT INTO accounts VALUES ('ann', 'auditor', NULL, '2030-01-01 00:00:00')")
    sql(scanned, "INSERT INTO sign_ins VALUES ('digest', 'ann', '2031-01-01 00:00:00')")
    placement = {}
    if database == "postgresql":
        name = request.getfixturevalue("new_database")()
        placement["database"] = request.getfixturevalue("server").url(name)
    head, store = scanned.verify().head, scanned.context.store
    backup = scanned.backup(tmp_path / "backup")
    with store.writing() as session:
        session.connection().exec_driver_sql("DELETE FROM events")
        with copy_store(store, tmp_path / "live.sqlite").reading() as copy:
            assert verify(copy, scanned.folder / "reports").ok
    shutil.rmtree(scanned.folder)

    restored = Workspace(backup.folder).recover(tmp_path / "restored", **placement)

    assert exported(restored) == patients(60)
    assert sql(restored, "SELECT key FROM notices") == [("sent",)]
    assert sql(restored, "SELECT * FROM sign_ins") == []
    restored.approve(1)
    assert restored.verify(head).ok
    assert backup.head == head
    assert files_holding(backup.folder, PASSWORD) == []
    assert not [
        path for path in [backup.folder, *backup.folder.rglob("*")] if path.stat().st_mode & 0o77
    ]


@pytest.mark.sqlite_only
def test_a_backup_overwrites_nothing_and_owns_up_to_a_broken_record(scanned, tmp_path):
    for place, fault in ((tmp_path, "in use"), (scanned.folder / "reports/b", "workspace's own")):
        with pytest.raises(MaintainerError, match=fault):
            scanned.backup(place)
    scanned.plans()[0].report.unlink()
    with pytest.raises(MaintainerError, match="does not verify"):
        scanned.backup(tmp_path / "backup")
    with pytest.raises(MaintainerError, match="does not verify"):
        Workspace(tmp_path / "backup").recover(tmp_path / "restored")
    assert not (tmp_path / "restored").exists()


def digest(content):
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def test_an_exported_trail_can_be_checked_without_the_program(scanned, tmp_path):
    scanned.reject(1, "=1+1 größer")
    head = scanned.export_audit(tmp_path / "trail.jsonl").head
    previous = ""
    for event in map(json.loads, (tmp_path / "trail.jsonl").read_text().splitlines()):
        text, own = (
            {key: event.pop(key) for key in ("reason", "details", "salt")},
            event.pop("hash"),
        )
        assert (event["previous"], event["text_digest"], own) == (
            previous,
            digest(text),
            digest(event),
        )
        previous = own
    assert previous == head

    scanned.export_audit(tmp_path / "trail.csv")
    with (tmp_path / "trail.csv").open(encoding="utf-8-sig", newline="") as opened:
        last = list(csv.DictReader(opened))[-1]
    assert (last["hash"], last["reason"]) == (head, "'=1+1 größer")


@pytest.mark.sqlite_only
def test_a_kept_head_shows_that_an_older_copy_was_put_back(imported, tmp_path):
    older = Workspace(imported.backup(tmp_path / "backup").folder)
    imported.protect("clinic", "MRN0001")
    assert older.verify().ok
    assert "cut or rebuilt" in older.verify(imported.verify().head).faults[0]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("name", ["trail.jsonl", "trail.csv"])
def test_the_trail_replaces_its_earlier_export_and_no_other_file_unasked(scanned, tmp_path, name):
    file = tmp_path / name
    earlier = scanned.export_audit(file).events
    scanned.approve(1)
    assert scanned.export_audit(file).events > earlier
    file.write_text("the auditor's own notes")

    with pytest.raises(InputError, match="--overwrite"):
        scanned.export_audit(file)

    assert file.read_text() == "the auditor's own notes"
    scanned.export_audit(file, overwrite=True)
    assert "notes" not in file.read_text()
