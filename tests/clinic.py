"""A made-up clinic for tests of the workflow: two diagnoses that temperature tells apart."""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import tomlkit

QUICK = 'label = "dx"\npolicy = "cnn"\n[evaluation]\nfolds = 3\nrepeats = 1\n'


class Clock:
    """A time that moves only when told to."""

    def __init__(self):
        self.now = datetime(2030, 5, 1, 2, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def patients(count, first=0):
    """Colds near 37 and flu near 40 in turn. Ids and notes are easy to search for."""
    noise = np.random.default_rng(first).uniform(0, 0.5, count)
    return [
        {
            "id": f"MRN{number:04}",
            "temp": f"{37 + 3 * (number % 2) + extra:.3f}",
            "note": f"secret note {number}",
            "dx": ["cold", "flu"][number % 2],
        }
        for number, extra in enumerate(noise, first)
    ]


def write_cases(file, cases):
    with file.open("w", newline="", encoding="utf-8") as opened:
        writer = csv.DictWriter(opened, list(cases[0]))
        writer.writeheader()
        writer.writerows(cases)
    return file


def read_cases(file):
    with file.open(newline="", encoding="utf-8") as opened:
        return list(csv.DictReader(opened))


def exported(workspace, name="clinic", **options):
    return read_cases(workspace.export(name, workspace.folder.parent / "out.csv", **options).file)


def active_ids(workspace):
    return [case["id"] for case in exported(workspace)]


def removals(workspace, plan=1):
    changes = workspace.show(plan, limit=None).changes
    return [change.id for change in changes if change.action == "remove"]


def edit_definition(workspace, name="clinic", **settings):
    """Set settings in bases/NAME.toml. A table's other settings stay."""
    file = workspace.folder / "bases" / f"{name}.toml"
    values = tomlkit.parse(file.read_text()).unwrap()
    for key, value in settings.items():
        values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
    file.write_text(tomlkit.dumps(values))


def sql(workspace, statement):
    """Go behind the program's back."""
    if workspace.context.store.file is None:
        with workspace.context.store.engine.execution_options(writing=True).begin() as server:
            result = server.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else []
    with closing(sqlite3.connect(workspace.folder / "store.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def events(workspace, action):
    query = f"SELECT actor, reason, details FROM events WHERE action = '{action}' ORDER BY number"
    rows = sql(workspace, query)
    return [{"actor": actor, "reason": why, **json.loads(details)} for actor, why, details in rows]


def files_holding(folder, *texts):
    """Search every byte under a folder."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    return [(f.name, t) for f in files for t in texts if t.encode() in f.read_bytes()]
