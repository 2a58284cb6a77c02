import json

import pytest
from clinic import active_ids, edit_definition, events, exported, patients, removals

from maintainer.errors import InputError, NotFoundError, RefusedError, SettingsError


def test_a_correction_makes_a_new_version_and_keeps_the_old(imported):
    imported.revise("clinic", "MRN0001", values={"TEMP": "39.90", "dx": "cold"})

    assert exported(imported)[1] == patients(60)[1] | {"temp": "39.90", "dx": "cold"}
    assert exported(imported, revision=1) == patients(60)
    assert imported.diff("clinic").corrected == ["MRN0001"]
    assert imported.revise("clinic", "MRN0001", values={"dx": "cold"}).changed == 0
    assert imported.verify().ok


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"temp": "hot"}, "hot"),
        ({"tmp": "1"}, "Did you mean 'temp'"),
        ({"id": "x"}, "never changes"),
    ],
)
def test_a_faulty_correction_changes_nothing(imported, values, message):
    with pytest.raises(InputError, match=message):
        imported.revise("clinic", "MRN0001", values=values)
    assert len(imported.history("clinic")) == 1


def test_an_invalid_case_leaves_the_evidence_until_it_is_restored_by_id(imported):
    imported.invalidate("clinic", "MRN0001", reason="wrong chart")
    assert "MRN0001" not in active_ids(imported)
    assert imported.explain("clinic", "MRN0001").why.endswith("wrong chart.")
    assert imported.restore("clinic", where="dx = flu").changed == 0

    imported.restore("clinic", "MRN0001")
    told = imported.explain("clinic", "MRN0001")
    assert (told.state, told.protected_by) == ("active", ["a person"])
    assert (imported.status()[0].active, imported.status()[0].invalid) == (60, 0)


def test_a_base_is_never_left_without_an_active_case(imported):
    with pytest.raises(RefusedError, match="without an active case"):
        imported.invalidate("clinic", where="temp above 0")


def test_conditions_must_all_hold_and_must_select_something(imported):
    assert imported.protect("clinic", where=["temp above 30", "dx = flu"]).changed == 30
    assert imported.unprotect("clinic", ["MRN0000", "MRN0001"]).changed == 1
    with pytest.raises(NotFoundError, match="No case"):
        imported.protect("clinic", where="dx = fl")
    with pytest.raises(InputError, match="either"):
        imported.protect("clinic")


def test_a_revert_keeps_later_cases_corrections_and_protection(scanned):
    first, second, third, *rest = removals(scanned)
    scanned.approve(1)
    scanned.revert("clinic", 1)
    scanned.retain("clinic", patients(2, 60))
    scanned.revise("clinic", first, values={"note": "corrected"})
    scanned.protect("clinic", second)
    scanned.invalidate("clinic", third)

    assert scanned.revert("clinic", 2).changed == len(rest) + 1

    assert {"MRN0060", "MRN0061", second} <= set(active_ids(scanned))
    assert not {first, third, *rest} & set(active_ids(scanned))
    assert scanned.explain("clinic", first).values["note"] == "corrected"
    assert scanned.explain("clinic", third).state == "invalid"


def test_a_revert_that_would_empty_a_class_is_refused(scanned):
    scanned.approve(1)
    kept_flu = [case["id"] for case in exported(scanned) if case["dx"] == "flu"]
    scanned.revert("clinic", 1)
    scanned.invalidate("clinic", kept_flu)
    with pytest.raises(RefusedError, match="flu would keep 0"):
        scanned.revert("clinic", 2)


def test_a_base_is_exported_as_it_stood_at_a_moment(imported, clock):
    before = clock.now
    clock.advance(days=1)
    imported.retain("clinic", patients(1, 60))
    assert [len(exported(imported, at=at)) for at in (before, clock.now)] == [60, 61]
    with pytest.raises(NotFoundError, match="did not exist"):
        exported(imported, at=before.replace(year=2020))


def test_a_committed_plans_scaling_is_served_whatever_is_retained(scanned, tmp_path):
    def served():
        beside = scanned.export("clinic", tmp_path / "a.csv").scaling
        return json.loads(beside.read_text())["scaling"]

    measured = served()
    scanned.approve(1)
    scanned.retain("clinic", [{"id": "hot", "temp": "43", "dx": "flu"}])
    assert served() == measured


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"polcy": "enn"}, "Did you mean 'policy'"),
        ({"id": "note"}, "ids never change"),
        ({"protect": [{"column": "tmp", "below": 37}]}, "Did you mean 'temp'"),
    ],
)
def test_a_faulty_definition_is_refused_and_never_recorded(imported, edit, message):
    edit_definition(imported, **edit)
    with pytest.raises(SettingsError, match=message):
        imported.retain("clinic", patients(1, 60))
    assert events(imported, "settings") == []
    assert len(exported(imported)) == 60
