import sqlite3
import subprocess
import sys
from importlib.resources import files

import pyarrow as pa
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from clinic import sql
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlmodel import SQLModel

from maintainer import MaintainerError, Workspace
from maintainer.store.cells import join_cases, pack, split_cases, unpack
from maintainer.store.database import SCHEMA
from maintainer.store.tables import Batch


def test_the_migrations_build_what_the_models_describe(empty):
    with empty.context.store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_the_schema_number_is_the_latest_migration():
    scripts = ScriptDirectory(str(files("maintainer.store.migrations")))
    assert scripts.get_heads() == [str(SCHEMA)]


@pytest.mark.sqlite_only
def test_opening_a_current_store_does_not_import_alembic(empty):
    code = (
        "import sys, maintainer; maintainer.Workspace(sys.argv[1]); exit('alembic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, empty.folder], check=False).returncode == 0


def test_a_store_from_a_newer_version_is_refused(empty):
    sql(empty, "UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(MaintainerError, match=r"newer.*Upgrade"):
        Workspace(empty.folder)


@pytest.mark.sqlite_only
def test_a_lost_store_is_not_replaced_by_an_empty_one(empty):
    (empty.folder / "store.sqlite").unlink()
    with pytest.raises(MaintainerError, match="missing"):
        Workspace(empty.folder)
    assert not (empty.folder / "store.sqlite").exists()


@pytest.mark.sqlite_only
def test_a_file_that_is_no_database_gets_a_clear_error(empty):
    (empty.folder / "store.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(MaintainerError, match="Cannot use the store"):
        Workspace(empty.folder)


def test_a_write_that_no_event_covers_is_rolled_back(imported):
    with pytest.raises(RuntimeError, match="batch/9"), imported.context.writing() as writer:
        writer.add(Batch(id=9, base_id=1, notation="{}"))
    assert sql(imported, "SELECT id FROM batches") == [(1,)]


@pytest.mark.sqlite_only
def test_a_writer_shuts_out_other_writers_but_no_reader(imported):
    other = sqlite3.connect(imported.folder / "store.sqlite", timeout=0)
    with imported.context.writing():
        assert imported.status()[0].active == 60
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")
    other.close()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.tuples(*[st.text("\x1d\x1e\x1fesc é\n", max_size=5)] * 3), min_size=1, max_size=5)
)
def test_any_cells_survive_packing(rows):
    columns = [[row[place] for row in rows] for place in range(3)]
    packed = pack([pa.array(column, pa.string()) for column in columns])
    stored = split_cases([join_cases(packed)], len(rows))
    assert [column.to_pylist() for column in unpack(stored, 3)] == columns
