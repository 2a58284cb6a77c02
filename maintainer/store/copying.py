"""Copying a whole store, as it stands at one moment, within or between the two databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, func, inspect, select

from maintainer.errors import RefusedError
from maintainer.store.addresses import Address
from maintainer.store.database import Store
from maintainer.store.trail import ledger_of

_ROWS_AT_ONCE = {"case_blocks": 16, "plan_figures": 16, "surveys": 16}
_SMALL_ROWS_AT_ONCE = 10_000


def copy_store(source: Store, address: Address) -> Store:
    """Copy every table into a new file or an unused database. Writers are not held up."""
    if source.file and isinstance(address, Path):
        address.touch(mode=0o600, exist_ok=False)
        with source.explaining_faults(), closing(sqlite3.connect(source.file)) as connection:
            connection.execute("VACUUM INTO ?", [str(address)])
        return Store(address)
    target = Store.create(address)
    with source.reading() as reading, target.writing() as writing:
        if ledger_of(writing).events:
            raise RefusedError(f"{target.name} already holds a store. Name an empty database.")
        old, new = reading.connection(), writing.connection()
        # A server's database may hold others' tables too; a file holds ours alone.
        names = inspect(old if source.file else new).get_table_names()
        old_tables, new_tables = MetaData(), MetaData()
        old_tables.reflect(old, only=names)
        new_tables.reflect(new, only=names)
        for table in new_tables.sorted_tables:
            _copy_table(old, old_tables.tables[table.name], new, table)
    return target


def _copy_table(old: Connection, old_table: Table, new: Connection, table: Table) -> None:
    new.execute(table.delete())
    at_once = _ROWS_AT_ONCE.get(table.name, _SMALL_ROWS_AT_ONCE)
    with old.execute(old_table.select().execution_options(yield_per=at_once)) as result:
        for rows in result.mappings().partitions():
            new.execute(table.insert(), [dict(row) for row in rows])
    if new.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, key.name)
        new.execute(select(func.setval(sequence, func.max(key))))
