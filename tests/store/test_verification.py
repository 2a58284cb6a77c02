import pytest
from clinic import patients, sql

from maintainer.errors import RefusedError


@pytest.fixture
def lived_in(scanned):
    """Events 1 to 4: import, scan, commit, retain."""
    scanned.approve(1, reason="agreed")
    scanned.retain("clinic", patients(2, 60))
    assert scanned.verify().faults == []
    return scanned


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("tampering", "fault"),
    [
        ("UPDATE events SET actor = 'eve' WHERE number = 3", "Event 3 was altered"),
        ("UPDATE events SET reason = 'x' WHERE number = 3", "Event 3 was altered"),
        ("UPDATE events SET reason = 'x', salt = '' WHERE number = 3", "event 3 is not in the"),
        ("UPDATE events SET at = '2020-01-01 00:00:00' WHERE number = 2", "Event 2 was altered"),
        ("UPDATE events SET at = 'yesterday' WHERE number = 2", "cannot be read"),
        ("DELETE FROM events WHERE number = 1", "Event 1 is missing"),
        ("DELETE FROM events WHERE number = 2", "Event 2 is missing"),
        ("DELETE FROM events WHERE number > 2", "Events 3 to 4 are missing"),
        ("DELETE FROM events", "Events 1 to 4 are missing"),
        (
            "UPDATE events SET number = -number WHERE number IN (2, 3);"
            "UPDATE events SET number = 5 + number WHERE number < 0",
            "Event 2 does not follow",
        ),
        ("UPDATE seals SET digest = '0' WHERE name = 'changes/1'", "Event 2 was altered"),
        ("UPDATE case_blocks SET cells = replace(cells, 'note 16', 'x')", "Case number 17 of"),
        ("UPDATE case_blocks SET ids = replace(ids, 'MRN0006', 'X')", "Case number 7 of clinic"),
        ("UPDATE case_blocks SET ids = replace(ids, 'MRN0006', '')", "Case number 7 of clinic"),
        ("UPDATE case_blocks SET ids = replace(ids, 'MRN0006' || char(29), '')", "is damaged"),
        ("UPDATE case_blocks SET salts = zeroblob(length(salts))", "Case number 1 of clinic"),
        ("UPDATE case_blocks SET salts = x'00'", "cannot be read"),
        ("UPDATE case_blocks SET last_number = 59", "Case number 60 of clinic"),
        ("UPDATE case_blocks SET case_keys = zeroblob(length(case_keys))", "cases in revision 1"),
        ("DELETE FROM case_blocks WHERE revision = 3", "revision 3 of clinic is missing"),
        ("UPDATE case_marks SET value = 0", "case states in revision 2 of clinic was altered"),
        ("DELETE FROM case_marks", "case states in revision 2 of clinic is missing"),
        ("INSERT INTO case_marks VALUES (1, 0, 3, 61, 1)", "revision 3 of clinic is not in the"),
        ("INSERT INTO case_marks VALUES (1, 1, 3, 61, 1)", "case flags in revision 3"),
        ("UPDATE plan_changes SET reason = 'x' WHERE position = 0", "changes in plan 1"),
        ("UPDATE plan_changes SET number = 'x' WHERE position = 0", "cannot be read"),
        ("DELETE FROM plan_changes WHERE position = 3", "changes in plan 1 was altered"),
        ("UPDATE plan_changes SET position = 999 WHERE position = 0", "changes in plan 1"),
        ("UPDATE plans SET blocked = 1", "plan 1 was altered"),
        ("UPDATE decisions SET actor = 'eve'", "decision on plan 1 was altered"),
        ("UPDATE revisions SET scaling = '{}' WHERE number = 2", "Revision 2 of clinic"),
        ("UPDATE definitions SET content = content || ' '", "definition 1 was altered"),
        ("UPDATE batches SET notation = '{ }'", "batch 1 was altered"),
    ],
)
def test_verification_finds_tampering(lived_in, tampering, fault):
    for statement in tampering.split(";"):
        sql(lived_in, statement)

    found = lived_in.verify()

    assert not found.ok
    assert any(fault in line for line in found.faults), found.faults


def test_tampering_is_found_in_either_database(lived_in):
    sql(lived_in, "UPDATE events SET actor = 'eve' WHERE number = 3")
    sql(lived_in, "UPDATE case_blocks SET cells = replace(cells, 'note 16', 'x')")
    sql(lived_in, "DELETE FROM plan_changes WHERE position = 3")
    assert lived_in.verify().faults == [
        "Event 3 was altered or moved.",
        "Case number 17 of clinic was altered.",
        "The list of changes in plan 1 was altered.",
    ]


def test_a_cut_off_tail_stays_visible_after_later_events(scanned):
    scanned.reject(1, "not now")
    sql(scanned, "DELETE FROM events WHERE number = 3")
    scanned.protect("clinic", "MRN0001")
    assert "Event 3 is missing." in scanned.verify().faults


@pytest.mark.parametrize("suffix", [".html", ".json", ".csv"])
def test_an_altered_or_missing_report_file_is_found_and_stops_the_commit(scanned, suffix):
    file = scanned.plans()[0].report.with_suffix(suffix)
    file.write_bytes(file.read_bytes() + b" ")
    assert scanned.verify().faults == [f"The report file clinic/{file.name} was altered."]
    with pytest.raises(RefusedError, match="does not match the audit trail"):
        scanned.approve(1)

    file.unlink()
    assert scanned.verify().faults == [f"The report file clinic/{file.name} is missing."]
    with pytest.raises(RefusedError, match="is missing"):
        scanned.approve(1, override="no report needed")


def test_a_plan_altered_in_the_store_is_never_applied(scanned):
    sql(scanned, "DELETE FROM plan_changes WHERE position = 0")
    with pytest.raises(RefusedError, match="does not match the audit trail"):
        scanned.approve(1)


def test_equal_cases_have_different_digests(empty, tmp_path):
    (tmp_path / "a.csv").write_text("t,dx\n37,cold\n40,flu\n")
    for name in ("one", "two"):
        empty.import_base(name, tmp_path / "a.csv")
    assert sql(empty, "SELECT count(DISTINCT digests) FROM case_blocks") == [(2,)]
