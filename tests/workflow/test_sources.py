import logging
import sqlite3
from contextlib import closing

import pytest
from clinic import (
    active_ids,
    edit_definition,
    events,
    exported,
    files_holding,
    patients,
    removals,
    sql,
    write_cases,
)
from postgres_server import PASSWORD

from maintainer.errors import RefusedError
from maintainer.workflow.results import Synced

ALL = patients(60)


@pytest.fixture
def night(imported, tmp_path):
    """Give the base a source file, and return a function that rewrites it and scans."""
    edit_definition(imported, source={"file": "../source.csv"})

    def scan(cases):
        if cases:
            write_cases(tmp_path / "source.csv", cases)
        return imported.scan(if_due=True)[0]

    return scan


def changed(cases, number, **cells):
    return [case | cells if place == number else case for place, case in enumerate(cases)]


def test_a_source_that_would_change_most_cases_changes_none_until_the_limit_is_raised(
    imported, night
):
    before = exported(imported)
    in_fahrenheit = [case | {"temp": round(float(case["temp"]) * 1.8 + 32, 1)} for case in ALL]

    refused = night(in_fahrenheit)

    assert (refused.status, exported(imported)) == ("failed", before)
    assert "would change 60 of 60 cases, most often in temp" in refused.note
    edit_definition(imported, source={"max_revised_share": 1})
    assert night(in_fahrenheit).synced == Synced(revised=60)


@pytest.mark.sqlite_only
def test_a_source_may_fill_any_number_of_gaps_and_change_unused_columns(night):
    waiting = [case | {"temp": "NA", "dx": ""} for case in patients(40, 60)]
    night([*ALL, *waiting])

    answered = [case | {"note": "exported today"} for case in (*ALL, *patients(40, 60))]

    assert night(answered).synced == Synced(revised=100)


def test_new_rows_are_retained_changed_ones_revised_and_retired_ones_stay_so(imported, night):
    imported.approve(night(ALL).plan)
    kept = active_ids(imported)
    later = [*changed(ALL, int(kept[0][3:]), note="seen again"), *patients(1, 60)]

    assert night(later).synced == Synced(added=1, revised=1)

    assert active_ids(imported) == [*kept, "MRN0060"]
    assert exported(imported)[0]["note"] == "seen again"
    assert night(later[::-1]).synced == Synced()
    assert imported.verify().ok


@pytest.mark.sqlite_only
def test_a_correction_stands_until_the_source_changes_that_cell(imported, night):
    imported.revise("clinic", "MRN0000", values={"temp": "36.9"})
    assert night(ALL).synced == Synced()
    night(changed(ALL, 0, note="new"))
    assert exported(imported)[0] == ALL[0] | {"temp": "36.9", "note": "new"}
    night(changed(ALL, 0, temp="37.1"))
    night(ALL)
    assert exported(imported)[0] == ALL[0]


@pytest.mark.sqlite_only
def test_new_and_changed_rows_get_the_warnings_of_retained_ones_once(imported, night):
    rows = [*changed(ALL, 0, temp="3700"), *changed(patients(1, 60), 0, dx="flue")]

    new, revised = night(rows).warnings

    assert new.startswith("New rows: New classes in dx: 'flue'")
    assert revised.startswith("Changed rows: temp: the outlier 3700")
    assert night(rows).warnings == []
    assert "outlier" not in str(sql(imported, "SELECT * FROM events"))


@pytest.mark.sqlite_only
def test_a_source_that_takes_a_class_below_its_floor_blocks_the_plan(imported, night):
    edit_definition(imported, source={"max_vanished_share": 0.005})
    loss, floor = night([ALL[1], *ALL[::2]]).failures
    assert "29 of 60 cases, past its limit of 0.5%" in loss
    assert floor == "The source leaves class flu 1 case; its floor is 3."


def test_a_source_cut_to_a_tenth_retires_nothing_even_with_auto_commit(imported, night):
    edit_definition(imported, auto_commit=True)

    scanned = night(ALL[:6])

    assert (scanned.status, scanned.before, scanned.after) == ("blocked", 60, 6)
    assert "half-written" in scanned.failures[0]
    assert "54 cases have vanished from the source" in scanned.report.read_text()
    assert imported.show(scanned.plan).findings.guards[0].guard == "source"
    assert "It may be half-written" in scanned.report.read_text()
    assert exported(imported) == ALL
    with pytest.raises(RefusedError, match="half-written"):
        imported.approve(scanned.plan)
    night(ALL)
    assert imported.plans()[0].status == "superseded"
    assert imported.status()[0].invalid == 0


def test_vanished_rows_leave_by_approval_and_return_with_their_rows(imported, night):
    edit_definition(imported, auto_commit=True)
    scanned = night(ALL[3:])
    assert (scanned.status, len(active_ids(imported))) == ("pending", 60)

    done = imported.approve(scanned.plan, keep="MRN0002")

    states = [imported.explain("clinic", case["id"]).state for case in ALL[:3]]
    assert (states, done.vanished) == (["invalid", "invalid", "active"], 2)
    assert (done.before, done.after) == (60, imported.status()[0].active)
    assert done.report.with_suffix(".csv").read_text().count(",invalidate,") == 2
    assert not night(ALL[3:]).planned
    imported.invalidate("clinic", "MRN0009")
    assert night(ALL).synced == Synced(returned=2)
    assert imported.status()[0].invalid == 1
    assert imported.verify().ok


@pytest.mark.sqlite_only
def test_a_retired_case_that_vanishes_and_returns_is_retired_again(imported, night):
    imported.approve(night(ALL).plan)
    gone = next(case for case in ALL if case["id"] not in active_ids(imported))
    plan = night([case for case in ALL if case != gone]).plan
    imported.retain("clinic", patients(1, 60))
    imported.approve(plan)
    assert imported.explain("clinic", gone["id"]).state == "invalid"
    assert night(ALL).synced == Synced(returned=1)
    assert imported.status()[0].retired + imported.status()[0].active == 61


@pytest.mark.sqlite_only
def test_a_veto_keeps_the_vanished_rows_listed_and_the_plan_blocked(imported, night):
    plan = night(ALL[10:]).plan
    amended = imported.amend(plan, [ALL[0]["id"], removals(imported, plan)[-1]])
    assert (amended.status, amended.vanished) == ("blocked", 9)
    imported.approve(amended.plan, override="they were test patients")
    classes = imported.show(amended.plan).findings.classes
    assert sum(one.before for one in classes) == amended.before == 60
    assert sum(one.after for one in classes) == amended.after == len(active_ids(imported))


@pytest.mark.sqlite_only
def test_a_rejected_plan_of_vanished_rows_rests(imported, night):
    imported.reject(night(ALL[1:]).plan, "the export is late")
    assert night(None).status == "unchanged"


@pytest.mark.sqlite_only
def test_cases_that_the_source_never_held_do_not_vanish(imported, night):
    imported.retain("clinic", patients(1, 90))
    assert night(patients(2, 60)).synced == Synced(added=2)
    edit_definition(imported, source={"complete": False})
    assert night(patients(2, 62)).synced == Synced(added=2)


@pytest.mark.sqlite_only
def test_a_file_cut_within_a_cell_revises_nothing(imported, night, tmp_path):
    file = write_cases(tmp_path / "source.csv", ALL[:30])
    file.write_bytes(file.read_bytes().rstrip()[:-1])
    assert night(None).synced == Synced(vanished=30)
    assert exported(imported) == ALL


def test_a_faulty_source_changes_nothing_and_its_cells_stay_off_the_record(imported, night, caplog):
    caplog.set_level(logging.DEBUG, "maintainer")
    scanned = night([*patients(1, 60), *changed(ALL, 5, temp="Mrs Hidden")])
    assert (scanned.status, len(imported.history("clinic"))) == ("failed", 1)
    assert "Mrs Hidden" in scanned.note
    assert "fault in the source" in imported.status()[0].failure
    assert files_holding(imported.folder, "Hidden") == []
    assert "Hidden" not in caplog.text + str(sql(imported, "SELECT * FROM events"))


@pytest.mark.sqlite_only
def test_a_source_goes_quiet_until_it_changes(imported, night, clock):
    night(ALL)
    clock.advance(days=8)
    night(ALL)
    assert imported.status()[0].source_quiet
    night(changed(ALL, 0, note="new"))
    assert not imported.status()[0].source_quiet
    assert events(imported, "source")[0]["revised"] == 1


@pytest.fixture
def ward(database, request, tmp_path):
    """Another program's database, with the base's cases and one more in a table."""
    if database == "sqlite":
        url = str(tmp_path / "ward.db")
        connection = sqlite3.connect(url, isolation_level=None)
    else:
        server, name = request.getfixturevalue("server"), request.getfixturevalue("new_database")()
        url, connection = server.url(name), server.connect(name)
    rows = ", ".join(str(tuple(case.values())) for case in [*ALL, *patients(1, 60)])
    with closing(connection):
        connection.execute('CREATE TABLE visits (id TEXT, "temp" FLOAT, note TEXT, dx TEXT)')
        connection.execute(f"INSERT INTO visits VALUES {rows}")
        yield url, connection


def test_a_query_is_a_source_and_its_password_is_stored_nowhere(imported, ward):
    query = "SELECT id, \"temp\", dx FROM visits WHERE id LIKE 'MRN%';"
    edit_definition(imported, source={"database": ward[0], "query": query})

    assert imported.scan()[0].synced == Synced(added=1)

    assert exported(imported)[:60] == ALL
    stored = [sql(imported, f"SELECT * FROM {table}") for table in ("events", "definitions")]
    assert PASSWORD not in str(stored)
    assert files_holding(imported.folder / "reports", PASSWORD, "visits") == []


def test_a_source_is_never_written_to(imported, ward, monkeypatch):
    monkeypatch.setenv("WARD", ward[0])
    for query in (
        "DELETE FROM visits RETURNING *",
        "SELECT * FROM visits; COMMIT; DELETE FROM visits",
        "WITH gone AS (DELETE FROM visits RETURNING *) SELECT * FROM gone",
    ):
        edit_definition(imported, source={"database_env": "WARD", "query": query})
        [scanned] = imported.scan()
        assert scanned.status == "failed"
        assert "The database says" in scanned.note
        assert PASSWORD not in scanned.note
    assert ward[1].execute("SELECT count(*) FROM visits").fetchall() == [(61,)]


def test_a_table_is_published_under_any_name_but_never_over_anothers(imported, ward):
    url, connection = ward
    edit_definition(imported, target={"database": url, "table": "visits"})
    assert "left alone" in imported.publish()[0].error

    edit_definition(imported, target={"table": 'a"; DROP TABLE visits; -- %s?'})
    imported.publish()
    table = '"a""; DROP TABLE visits; -- %s?"'
    connection.execute(f"CREATE VIEW served AS SELECT * FROM {table}")
    imported.retain("clinic", [{"id": "007", "temp": "?", "dx": "flu"}])

    rows = connection.execute("SELECT * FROM served").fetchall()
    assert (len(rows), rows[-1]) == (61, ("007", None, None, "flu"))
    assert float(rows[0][1]) == float(ALL[0]["temp"])
    assert connection.execute("SELECT revision FROM maintainer_published").fetchall() == [(2,)]
    assert connection.execute("SELECT count(*) FROM visits").fetchall() == [(61,)]
