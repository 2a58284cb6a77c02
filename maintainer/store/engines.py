"""Connecting to SQLite and to PostgreSQL so that transactions behave alike on both."""

import hashlib
import os
import sqlite3
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, func, select

from maintainer.store.addresses import Address

WAIT_FOR_WRITER_SECONDS = 600
CONNECT_SECONDS = 20
# How dates and numbers are spelled must not depend on the server's settings.
SESSION_SETTINGS = "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 1"
_PRAGMAS = (
    "page_size=16384",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "cache_size=-65536",
)


def engine_for(address: Address) -> Engine:
    """Return an engine whose transactions each see one state, unless they are `writing`."""
    if isinstance(address, Path):
        return _sqlite_engine(address)
    return _postgresql_engine(address, os.getpid())


def with_defaults(url: URL) -> URL:
    """Return a PostgreSQL URL that speaks UTF-8, and gives up on a server that does not answer."""
    given = {"connect_timeout": str(CONNECT_SECONDS), **url.query, "client_encoding": "utf8"}
    return url.set(query=given)


def wait_for_lock(connection: Connection, name: str) -> None:
    """Take a PostgreSQL lock, which holds until the transaction ends or its process dies."""
    key = int.from_bytes(hashlib.sha256(f"maintainer {name}".encode()).digest()[:8], signed=True)
    connection.execute(select(func.pg_advisory_xact_lock(key)))
    # Last, for it also ends the query's snapshot, which would keep erased rows from VACUUM.
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def _sqlite_engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": WAIT_FOR_WRITER_SECONDS, "isolation_level": None},
        poolclass=NullPool,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer that began by reading would fail at once after another's commit, and not wait.
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")


@lru_cache(maxsize=4)
def _postgresql_engine(url: URL, _process: int) -> Engine:
    """Share a pool within a process. A lock keeps its connection, so the pool has no ceiling."""
    engine = create_engine(
        with_defaults(url),
        isolation_level="READ COMMITTED",
        max_overflow=-1,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure_postgresql)
    event.listen(engine, "begin", _begin_postgresql)
    return engine


def _configure_postgresql(connection: Any, _record: object) -> None:
    connection.execute(SESSION_SETTINGS)
    connection.commit()


def _begin_postgresql(connection: Connection) -> None:
    # A writer must see what was committed while it waited for the ledger.
    if not connection.get_execution_options().get("writing"):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
