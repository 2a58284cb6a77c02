import json

import pytest
from clinic import (
    QUICK,
    active_ids,
    edit_definition,
    events,
    exported,
    patients,
    read_cases,
    removals,
    sql,
    write_cases,
)

from maintainer.errors import RefusedError, SettingsError


def nightly(workspace):
    [scanned] = workspace.scan(if_due=True)
    assert scanned.status != "failed", scanned.note
    return scanned


def loosened_in(scanned):
    return json.loads(scanned.report.with_suffix(".json").read_text())["loosened"]


@pytest.mark.parametrize("if_due", [False, True])
def test_an_unchanged_base_keeps_its_plan_and_still_gets_a_report(scanned, if_due):
    [again] = scanned.scan(if_due=if_due)

    assert (again.status, again.plan, again.planned) == ("pending", 1, False)
    assert again.report.is_file()
    assert again.report != again.plan_report
    assert sql(scanned, "SELECT count(*) FROM surveys") == [(1,)]
    assert len(scanned.status()[0].trend) == 2


def test_another_objective_supersedes_the_plan_and_the_night_keeps_the_new_one(scanned):
    assert scanned.scan(objective="budget:50%")[0].plan == 2
    assert nightly(scanned).plan == 2
    with pytest.raises(RefusedError, match="already superseded"):
        scanned.approve(1)


def test_a_rejected_plan_rests_until_the_base_has_grown_by_a_tenth(scanned):
    scanned.reject(1, "not yet")
    scanned.retain("clinic", patients(5, 60))
    assert (nightly(scanned).status, scanned.status()[0].health.evidence) == ("unchanged", 65)

    scanned.retain("clinic", patients(1, 65))
    assert nightly(scanned).plan == 2


def test_a_small_base_waits_for_growth_of_four_percent_of_the_evidence(scanned):
    assert scanned.approve(1).after <= 20
    scanned.retain("clinic", patients(2, 60))
    assert not nightly(scanned).planned
    scanned.retain("clinic", patients(1, 62))
    assert nightly(scanned).planned


def test_a_revert_is_not_undone_the_next_night(scanned):
    scanned.approve(1)
    scanned.revert("clinic", 1)
    assert not nightly(scanned).planned


def test_a_stale_plan_or_a_lost_report_is_replaced_at_night(scanned):
    scanned.invalidate("clinic", "MRN0001")
    second = nightly(scanned)
    second.report.unlink()
    assert (second.plan, nightly(scanned).plan) == (2, 3)


def test_a_pending_plan_that_fails_on_newer_cases_is_replaced(wary):
    workspace, newer = wary
    workspace.retain("clinic", newer)
    assert "Plan 1 fails the guards" in nightly(workspace).note


def test_a_failing_standing_base_asks_once_for_the_same_failure(wary):
    workspace, newer = wary
    workspace.approve(1)
    workspace.retain("clinic", newer)
    asked = nightly(workspace)
    assert "standing base no longer passes" in asked.note

    workspace.reject(asked.plan, "we will live with it")
    workspace.retain("clinic", [{"id": "new3", "temp": 37, "rash": 0, "dx": "cold"}])
    assert not nightly(workspace).planned


def test_a_class_struck_below_its_floor_is_restored_from_the_evidence(scanned):
    scanned.approve(1)
    scanned.invalidate("clinic", [case["id"] for case in exported(scanned) if case["dx"] == "flu"])
    assert scanned.approve(nightly(scanned).plan).restorations >= 3


def test_an_edit_is_audited_and_a_loosened_guard_reaches_the_next_report(scanned):
    edit_definition(scanned, guards={"accuracy_loss": 4})
    scanned.retain("clinic", patients(1, 60))

    [edit] = events(scanned, "settings")
    assert edit["changes"] == ["guards.accuracy_loss went from 1.0 to 4.0"]
    replanned = nightly(scanned)
    assert loosened_in(replanned) == ["accuracy_loss went from 1 to 4"]
    scanned.approve(replanned.plan)
    assert loosened_in(nightly(scanned)) == []


def test_a_new_bases_guards_are_held_against_the_defaults(imported):
    edit_definition(imported, guards={"class_floor": 1}, auto_commit=True)
    first = nightly(imported)
    assert loosened_in(first) == ["class_floor went from 3 to 1"]
    assert (first.status, len(active_ids(imported))) == ("committed", first.after)
    assert events(imported, "commit")[0]["automatic"]


def test_retained_cases_are_spared_until_their_grace_ends(imported, clock):
    edit_definition(imported, guards={"grace_days": 7})
    imported.retain("clinic", patients(20, 60))
    newer = {case["id"] for case in patients(20, 60)}

    clock.advance(days=6)
    assert not newer & set(removals(imported, imported.scan()[0].plan))
    imported.reject(1, "later")
    clock.advance(days=2)
    assert newer & set(removals(imported, imported.scan()[0].plan))


def test_one_bases_failure_is_recorded_and_stops_no_other(scanned, tmp_path):
    scanned.import_base("broken", write_cases(tmp_path / "a.csv", patients(4)))
    edit_definition(scanned, "broken", master_symptoms=[{"column": "fevr", "above": 38}])

    broken, clinic = scanned.scan()

    assert (broken.status, clinic.status) == ("failed", "pending")
    assert "master_symptoms" in broken.note
    assert "failed" in scanned.status("broken")[0].failure
    assert scanned.verify().ok


def test_a_mistyped_option_is_refused_before_any_base_is_scanned(imported):
    with pytest.raises(SettingsError, match="Did you mean 'enn'"):
        imported.scan(policy="ennn")
    assert imported.verify().events == 1


def test_the_order_of_rows_and_columns_does_not_change_the_plan(scanned, tmp_path):
    shuffled = [dict(reversed(case.items())) for case in reversed(patients(60))]
    (tmp_path / "quick.toml").write_text(QUICK)
    file = write_cases(tmp_path / "a.csv", shuffled)
    scanned.import_base("other", file, definition=tmp_path / "quick.toml")
    scanned.scan("other")
    assert scanned.show(2, limit=None).changes == scanned.show(1, limit=None).changes
    assert sql(scanned, "SELECT count(DISTINCT data_hash) FROM runs") == [(1,)]


def test_the_trail_and_the_reports_hold_no_ids_or_values(imported, tmp_path):
    imported.retain("clinic", write_cases(tmp_path / "MRN0060.csv", patients(1, 60)))
    edit_definition(imported, protect=[{"column": "id", "equals": "MRN0002"}])
    imported.protect("clinic", where="note = secret note 4")
    imported.revise("clinic", "MRN0006", values={"note": "secret"}, reason="mrn0006 had a typo")
    imported.scan()
    case = removals(imported)[0]
    imported.protect("clinic", case)
    with pytest.raises(RefusedError):
        imported.approve(1)
    imported.approve(1, keep=case, reason=f"{case} is unusual")
    edit_definition(imported, protect=[{"column": "id", "equals": "MRN9999"}])
    assert imported.scan()[0].status == "failed"

    reports = [file for file in (imported.folder / "reports").rglob("*") if file.is_file()]
    trail = sql(imported, "SELECT * FROM events") + sql(imported, "SELECT * FROM seals")
    for text in [str(trail), *(file.read_text() for file in reports)]:
        assert "mrn0" not in text.lower()
        assert "mrn9" not in text.lower()
        assert "secret" not in text
        assert not [case for case in patients(60) if f'"{case["temp"]}"' in text]


@pytest.mark.sqlite_only
def test_a_report_holds_the_label_and_column_types_that_a_repeat_needs(scanned):
    settings = json.loads(scanned.plans()[0].report.with_suffix(".json").read_text())["settings"]
    assert (settings["label"], settings["columns"]["temp"]) == ("dx", "number")


@pytest.mark.sqlite_only
def test_an_index_that_cannot_be_written_fails_neither_scan_nor_approval(imported, tmp_path):
    (imported.folder / "reports/index.html").mkdir()
    edit_definition(imported, target={"file": "../served.csv"})

    scanned = nightly(imported)
    done = imported.approve(scanned.plan)

    assert "index of reports is out of date" in scanned.warnings[0]
    assert done.warnings == scanned.warnings
    assert len(read_cases(tmp_path / "served.csv")) == done.after < 60
