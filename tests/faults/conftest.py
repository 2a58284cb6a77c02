import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from clinic import (
    QUICK,
    edit_definition,
    exported,
    files_holding,
    patients,
    read_cases,
    removals,
    write_cases,
)
from sqlalchemy import NullPool, create_engine

from maintainer import Workspace
from maintainer.store.database import SCHEMA


@pytest.fixture(scope="session")
def effort():
    """How many times longer than usual the random tests run."""
    return int(os.environ.get("FAULT_EFFORT", "1"))


class Job:
    """One command on a base of 60 cases with plan 1 pending, and what may come of it."""

    def __init__(self, start):
        self.start, self.files = start.folder, start.folder.parent
        self.cases = patients(60)
        removed = set(removals(start))
        self.kept = [case for case in self.cases if case["id"] not in removed]
        edit_definition(start, target={"file": "served.csv"})
        start.publish()
        self.prepare(start)

    def prepare(self, workspace):
        pass

    def copy_to(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        return shutil.copytree(self.start, folder)

    def assert_whole_and_repeatable(self, folder):
        """Return whether the interrupted command had taken effect."""
        assert read_cases(folder / "served.csv") in (self.cases, self.kept)
        workspace = Workspace(folder)
        assert workspace.verify().faults == []
        assert exported(workspace, revision=1) == self.cases
        if not (was_done := self.is_done(workspace)):
            self.run(folder)
        assert self.is_done(workspace)
        assert [done.error for done in workspace.publish()] == [None]
        assert read_cases(folder / "served.csv") == exported(workspace)
        assert workspace.verify().faults == []
        return was_done


class Import(Job):
    def prepare(self, workspace):
        write_cases(self.files / "ward.csv", patients(2500))
        (self.files / "ward.toml").write_text(QUICK)

    def run(self, folder):
        file = self.files / "ward.csv"
        Workspace(folder).import_base("ward", file, definition=file.with_suffix(".toml"))

    def is_done(self, workspace):
        if [base.base for base in workspace.status()] == ["clinic"]:
            return False
        assert exported(workspace, "ward") == patients(2500)
        return True


class Scan(Job):
    def run(self, folder):
        return Workspace(folder).scan(objective="most-accurate")

    def is_done(self, workspace):
        statuses = [plan.status for plan in workspace.plans()]
        assert statuses in (["pending"], ["superseded", "pending"])
        assert exported(workspace) == self.cases
        return len(statuses) == 2


class Approve(Job):
    def run(self, folder):
        Workspace(folder).approve(1)

    def is_done(self, workspace):
        found = workspace.plans()[0].status, exported(workspace)
        assert found in [("pending", self.cases), ("committed", self.kept)]
        return found[0] == "committed"


class Publish(Job):
    def prepare(self, workspace):
        edit_definition(workspace, target={"file": "elsewhere.csv"})
        workspace.approve(1)
        edit_definition(workspace, target={"file": "served.csv"})

    def run(self, folder):
        Workspace(folder).publish()

    def is_done(self, workspace):
        return read_cases(workspace.folder / "served.csv") == self.kept


class Erase(Job):
    TRACES = ("MRN0003", "secret note 3,", "secret note 3\x1f")  # and not note 30

    def prepare(self, workspace):
        edit_definition(workspace, protect=[{"column": "id", "one_of": ["MRN0003", "MRN0004"]}])
        workspace.reject(1, "Not before secret note 3, which is open")

    def run(self, folder):
        Workspace(folder).erase("clinic", "MRN0003")

    def assert_whole_and_repeatable(self, folder):
        workspace, others = Workspace(folder), self.cases[:3] + self.cases[4:]
        assert workspace.verify().faults == []
        assert read_cases(folder / "served.csv") in (self.cases, others)
        found = exported(workspace, revision=1)
        assert found in (self.cases, others)
        if was_done := found == others:
            workspace.protect("clinic", "MRN0001")  # any change finishes the clear-up
        else:
            self.run(folder)
        assert files_holding(folder, *self.TRACES) == []
        assert read_cases(folder / "served.csv") == exported(workspace) == others
        assert workspace.explain("clinic", "MRN0004").protected_by
        assert workspace.verify().faults == []
        return was_done


class Migrate(Job):
    def prepare(self, workspace):
        """Move the rows into a store of the first schema."""
        store = workspace.folder / "store.sqlite"
        current = store.rename(self.files / "current.sqlite")
        with create_engine(f"sqlite:///{store}", poolclass=NullPool).begin() as old:
            run = old.exec_driver_sql
            run("ATTACH ? AS current", (str(current),))
            config = Config(attributes={"connection": old})
            config.set_main_option("script_location", "maintainer.store:migrations")
            command.upgrade(config, "1")
            tables = run("SELECT name FROM sqlite_master WHERE type = 'table'").scalars()
            for table in set(tables) - {"alembic_version"}:
                columns = ", ".join(f'"{row.name}"' for row in run(f"PRAGMA table_info({table})"))
                run(f"DELETE FROM main.{table}")
                run(f"INSERT INTO main.{table} SELECT {columns} FROM current.{table}")

    def run(self, folder):
        Workspace(folder)

    def assert_whole_and_repeatable(self, folder):
        with closing(sqlite3.connect(folder / "store.sqlite")) as store:  # opening would migrate
            [(schema,)] = store.execute("SELECT CAST(version_num AS INT) FROM alembic_version")
        assert schema in (1, SCHEMA)
        return super().assert_whole_and_repeatable(folder) and schema == SCHEMA

    def is_done(self, workspace):
        return workspace.rule_history("clinic") == []  # their table came later


JOBS = {kind.__name__: kind for kind in Job.__subclasses__()}


@pytest.fixture(params=list(JOBS))
def job(request, scanned):
    return JOBS[request.param](scanned)
