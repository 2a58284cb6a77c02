import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from clinic import (
    QUICK,
    edit_definition,
    events,
    exported,
    files_holding,
    patients,
    read_cases,
    sql,
    write_cases,
)

from maintainer.errors import MaintainerError, RefusedError
from maintainer.store import erasure

PATIENT = {"id": "MRN7777", "temp": "43.21987", "note": "Zelda Quill", "dx": "flu"}
TRACES = ("MRN7777", "mrn7777", "43.21987", "44.56789", "Zelda Quill")


def in_store(workspace, *texts):
    """Search the workspace's bytes, and those of its tables on a server."""
    found = files_holding(workspace.folder, *texts)
    if workspace.context.store.file is None:
        sql(workspace, "CHECKPOINT")
        query = "SELECT current_setting('data_directory'), oid FROM pg_database WHERE datname = "
        [(data, oid)] = sql(workspace, f"{query} current_database()")
        found += files_holding(Path(data, "base", str(oid)), *texts)
    return found


def test_an_erased_case_leaves_no_byte_behind_and_the_trail_verifies(imported, tmp_path):
    rules = [
        {"column": "id", "one_of": ["MRN7777", "MRN0002"]},
        {"column": "id", "equals": "MRN7777"},
    ]
    imported.protect("clinic", "MRN0004", reason="Like mrn7777, who is due")
    imported.retain("clinic", [PATIENT], reason="Zelda Quill came in")
    edit_definition(imported, protect=rules, target={"file": "../served.parquet"})
    imported.revise("clinic", "MRN7777", values={"temp": "44.56789"})
    imported.approve(imported.scan()[0].plan, reason="Zelda Quill's case stays")
    imported.revert("clinic", 1)
    waiting, head = imported.scan()[0].plan, imported.verify().head
    assert {text for _, text in in_store(imported, *TRACES)} == set(TRACES)

    erased = imported.erase("clinic", "MRN7777", reason="MRN7777 withdrew")

    assert in_store(imported, *TRACES) == []
    assert files_holding(tmp_path, "MRN7777") == []
    assert imported.verify(head).faults == []
    assert (erased.changed, exported(imported, revision=4)) == (1, patients(60))
    assert imported.explain("clinic", number=61).state == "erased"
    assert imported.explain("clinic", "MRN0002").protected_by
    assert imported.plans()[0].reason == "[id]'s case stays"
    with pytest.raises(RefusedError, match="erase"):
        imported.approve(waiting)
    with pytest.raises(RefusedError, match="was erased"):
        imported.retain("clinic", [PATIENT])
    assert imported.erase("clinic", "MRN7777").changed == 0
    sql(imported, "UPDATE events SET reason = 'forged' WHERE salt = ''")
    assert "The text of event 2 was altered." in imported.verify().faults


@pytest.mark.sqlite_only
def test_the_journal_is_cleared_while_another_process_has_the_store_open(imported):
    with closing(sqlite3.connect(imported.folder / "store.sqlite")) as other:
        other.execute("SELECT * FROM ledger").fetchall()
        imported.retain("clinic", [PATIENT])
        assert (imported.folder / "store.sqlite-wal").stat().st_size
        imported.erase("clinic", where="temp above 43", yes=True)
        assert in_store(imported, *TRACES) == []


@pytest.mark.sqlite_only
def test_no_source_brings_back_an_erased_subject(empty, tmp_path):
    cases = [case | {"who": f"Person{n // 2:02}"} for n, case in enumerate(patients(60))]
    source = write_cases(tmp_path / "source.csv", cases)
    (tmp_path / "quick.toml").write_text(QUICK)
    empty.import_base("clinic", source, subject="who", definition=tmp_path / "quick.toml")
    edit_definition(empty, source={"file": str(source)}, target={"file": "../served.csv"})
    backup = empty.backup(tmp_path / "backup").folder
    assert empty.erase("clinic", subjects="person00", dry_run=True).would_erase == [
        "MRN0000",
        "MRN0001",
    ]

    erased = empty.erase("clinic", subjects="person00")

    assert str(backup) in str(erased.unreached)
    write_cases(source, [*cases, PATIENT | {"who": "PERSON00"}])
    assert empty.scan()[0].synced.erased == 3
    assert read_cases(tmp_path / "served.csv") == cases[2:]
    assert in_store(empty, "Person00", "PERSON00", "MRN0000") == []


@pytest.mark.sqlite_only
@pytest.mark.parametrize("moved", [["MRN0001"], ["MRN0000", "MRN0001"]])
def test_a_case_that_was_given_another_subject_stays_and_is_owned_up_to(empty, tmp_path, moved):
    cases = [case | {"who": f"Person{n // 2:02}"} for n, case in enumerate(patients(60))]
    empty.import_base("clinic", write_cases(tmp_path / "cases.csv", cases), subject="who")
    empty.revise("clinic", [*moved, "MRN0009"], values={"who": "Person07"})

    unreached = empty.erase("clinic", subjects="person00").unreached

    assert f"another subject: {', '.join(moved)}." in str(unreached)
    assert empty.status("clinic")[0].active == 58 + len(moved)
    empty.erase("clinic", moved)
    assert in_store(empty, "Person00") == []


@pytest.mark.sqlite_only
def test_erasing_every_case_empties_the_target(imported, tmp_path):
    edit_definition(imported, target={"file": "../served.csv"})
    imported.publish()
    imported.erase("clinic", where="temp above 0", yes=True)
    assert files_holding(tmp_path, "MRN0", "secret note") == []
    assert imported.verify().ok


@pytest.mark.sqlite_only
def test_a_description_that_names_the_case_is_blanked_and_its_reports_are_owned_up_to(imported):
    edit_definition(imported, description="From MRN0003 onwards")
    assert "Earlier reports" in str(imported.erase("clinic", "MRN0003").unreached)
    imported.protect("clinic", "MRN0001")
    assert in_store(imported, "MRN0003") == []


@pytest.mark.sqlite_only
def test_erasing_does_not_reseal_what_someone_altered(imported):
    imported.retain("clinic", [PATIENT])
    sql(imported, "UPDATE revisions SET actor = 'eve' WHERE number = 2")
    with pytest.raises(MaintainerError, match="does not match the audit trail"):
        imported.erase("clinic", "MRN7777")
    assert exported(imported)[-1] == PATIENT


@pytest.mark.sqlite_only
def test_conditions_erase_nothing_without_yes(imported):
    with pytest.raises(RefusedError, match="selects 30 cases"):
        imported.erase("clinic", where="temp above 39")
    assert exported(imported) == patients(60)

    assert imported.erase("clinic", where="temp above 39", yes=True).changed == 30
    assert events(imported, "erase")[0]["by_condition_on"] == ["temp"]


@pytest.mark.sqlite_only
def test_a_short_id_goes_from_its_own_reasons_and_wherever_it_reads_as_an_id(empty, tmp_path):
    cases = [case | {"id": str(number)} for number, case in enumerate(patients(200))]
    empty.import_base("clinic", write_cases(tmp_path / "in.csv", cases), label="dx", id="id")
    empty.protect("clinic", "17", reason="17 is rare, at 17.5 kg")
    empty.protect("clinic", "18", reason="Like patient 17, but on 17 mg")

    empty.erase("clinic", "17", reason="17 withdrew")

    left = ["[id] is rare, at 17.5 kg", "Like patient [id], but on 17 mg", "[id] withdrew"]
    assert [revision.reason for revision in empty.history("clinic")[1:]] == left
    assert [event["reason"] for event in events(empty, "protect")] == left[:2]
    assert empty.verify().faults == []


def test_old_rows_that_a_reader_kept_are_cleared_by_a_later_change(imported, clock, monkeypatch):
    monkeypatch.setattr(erasure, "WAIT_FOR_READERS_MS", 1)
    imported.retain("clinic", [PATIENT])
    with imported.context.store.reading() as reader:
        reader.connection().exec_driver_sql("SELECT * FROM ledger").all()
        for _ in range(2):
            assert "Old rows in the store" in imported.erase("clinic", "MRN7777").unreached[0]
        assert in_store(imported, *TRACES)
    clock.advance(hours=1)

    imported.protect("clinic", "MRN0001")

    assert in_store(imported, *TRACES) == []
    assert not imported.context.layout.unfinished_erasure("clinic").exists()


def test_a_scan_of_another_base_keeps_no_old_rows(imported):
    imported.retain("clinic", [PATIENT])
    with imported.context.lock("scan", "other"):
        assert "Old rows in the store" not in str(imported.erase("clinic", "MRN7777").unreached)
        assert in_store(imported, *TRACES) == []


@pytest.mark.sqlite_only
def test_a_backup_on_a_disk_that_is_not_mounted_is_listed(imported, tmp_path):
    backup = imported.backup(tmp_path / "disk" / "backup").folder
    backup.parent.rename(tmp_path / "elsewhere")
    assert str(backup) in imported.erase("clinic", "MRN0001").unreached[0]


@pytest.mark.sqlite_only
def test_a_rule_that_names_no_one_outlasts_its_only_case_and_a_dropped_one_is_told(imported):
    rules = [{"column": "note", "equals": "ICU"}, {"column": "note", "equals": "Zelda Quill"}]
    imported.retain("clinic", [PATIENT, PATIENT | {"id": "MRN8888", "note": "ICU"}])
    edit_definition(imported, protect=rules)

    erased = imported.erase("clinic", ["MRN7777", "MRN8888"])

    edit_definition(imported, schedule={"scan": "@weekly"})  # no case meets the rule just now
    imported.retain("clinic", [PATIENT | {"id": "MRN9999", "note": "ICU"}])
    assert imported.explain("clinic", "MRN9999").protected_by
    [loosened] = events(imported, "erase")[0]["loosened"]
    assert "protected cases by note" in loosened
    assert loosened in erased.notes[-1]
    assert in_store(imported, "Zelda") == []


@pytest.mark.sqlite_only
def test_a_later_reason_cannot_bring_an_erased_id_back(scanned):
    scanned.erase("clinic", "MRN0003")

    scanned.reject(1, "mrn0003 was erased")

    assert scanned.plans()[0].reason == "[id] was erased"
    assert in_store(scanned, "mrn0003") == []
