"""`audit verify` against every column of the record, and against things that changed places."""

import shutil
import sqlite3
from contextlib import suppress

import pytest
from clinic import patients, removals, sql

from maintainer.store.database import StoreError

# Working state, which commands rewrite without an event of their own.
UNSEALED = {"alembic_version", "counters"}


@pytest.fixture
def lived_in(scanned):
    scanned.approve(1, keep=removals(scanned)[:1], reason="agreed")
    scanned.retain("clinic", patients(2, 60))
    scanned.revise("clinic", "MRN0003", values={"temp": "40.1"}, reason="misread")
    scanned.learn_rules("clinic")
    assert scanned.verify().faults == []
    return scanned


def test_no_cell_or_row_of_the_record_can_change_unnoticed(lived_in, tmp_path, effort):
    store, unnoticed = lived_in.folder / "store.sqlite", []
    sound = shutil.copy(store, tmp_path / "sound")
    tables = sql(lived_in, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    statements = [one for (t,) in tables if t not in UNSEALED for one in alterations(lived_in, t)]
    assert len(statements) > 100
    for statement in statements[:: 1 if effort > 1 else 7]:
        shutil.copy(sound, store)
        with suppress(sqlite3.IntegrityError, StoreError):
            sql(lived_in, statement)
            unnoticed += [statement] * lived_in.verify().ok
    print(f"{len(statements)} alterations")
    assert unnoticed == []


def alterations(workspace, table):
    """Yield statements that delete a table's first row, or change one of its cells."""
    columns = sql(workspace, f"SELECT name, type, pk FROM pragma_table_info('{table}')")
    keys = ", ".join(f'"{name}"' for name, _, is_key in columns if is_key)
    first = f"WHERE ({keys}) IN (SELECT {keys} FROM {table} LIMIT 1)"
    for row in sql(workspace, f"SELECT * FROM {table} {first}"):
        yield f"DELETE FROM {table} {first}"
        for (name, kind, _), value in zip(columns, row, strict=True):
            column = f'"{name}"'
            yield f"UPDATE {table} SET {column} = {other_than(column, value, kind)} {first}"


def other_than(column, value, kind):
    if kind == "DATETIME":
        return "'2001-01-01 00:00:00.000000'"
    if kind == "BOOLEAN":
        return int(not value)
    if isinstance(value, bytes):
        return f"x'{bytes(byte ^ 1 for byte in value).hex() or '01'}'"
    return f"{column} || '1'" if isinstance(value, str) else (value or 0) + 100


def test_cases_that_changed_places_are_found(lived_in):
    swapped = "replace(ids, 'MRN0001' || char(29) || 'MRN0002', 'MRN0002' || char(29) || 'MRN0001')"
    sql(lived_in, f"UPDATE case_blocks SET ids = {swapped}")
    assert lived_in.verify().faults == [f"Case number {n} of clinic was altered." for n in (2, 3)]


def test_reports_that_changed_places_are_found(lived_in):
    first, second = reports = [plan.report for plan in lived_in.plans()]
    content = first.read_bytes()
    second.replace(first)
    second.write_bytes(content)
    assert sorted(lived_in.verify().faults) == sorted(
        f"The report file clinic/{report.name} was altered." for report in reports
    )
