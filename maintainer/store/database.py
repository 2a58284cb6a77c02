"""Opening the store, and its two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, select

from maintainer.errors import MaintainerError
from maintainer.store.tables import Ledger

SCHEMA = 1  # the number of the latest migration
WAIT_FOR_WRITER_SECONDS = 600
_PRAGMAS = (
    "page_size=16384",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "cache_size=-65536",
)


class StoreError(MaintainerError):
    """The store cannot be read or written."""


class Store:
    """A database at the current schema. Threads and processes may share it."""

    def __init__(self, file: Path) -> None:
        if not file.is_file():
            raise StoreError(f"The store {file} is missing. Restore it from a backup.")
        self.name = str(file)
        self.engine = _sqlite_engine(file)
        with self._explaining_faults():
            self._bring_up_to_date()

    @classmethod
    def create(cls, file: Path) -> "Store":
        """Make a store that its owner alone can read. SQLite gives its journals the same mode."""
        file.touch(mode=0o600)
        return cls(file)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Yield one consistent view, which holds up no writer."""
        with self._explaining_faults(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Yield the only writer's transaction, which commits unless the block raises."""
        engine = self.engine.execution_options(writing=True)
        with self._explaining_faults(), Session(engine, expire_on_commit=False) as session:
            session.exec(select(Ledger).with_for_update()).all()
            yield session
            session.commit()

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError as error:
            raise StoreError(
                f"The store {self.name} refused a write: {error.orig}. Run `audit verify`."
            ) from error
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            raise StoreError(f"Cannot use the store {self.name}: {cause}.") from error

    def _bring_up_to_date(self) -> None:
        with self.engine.connect() as connection:
            found = _schema_of(connection)
        if found > SCHEMA:
            raise StoreError(
                f"The store {self.name} was written by a newer casebase-maintainer (format "
                f"{found}; this one reads up to {SCHEMA}). Upgrade the program."
            )
        if found < SCHEMA:
            from maintainer.store.migrations import upgrade

            upgrade(self.engine)


def _schema_of(connection: Connection) -> int:
    if not inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(text("SELECT version_num FROM alembic_version")) or 0)


def _sqlite_engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": WAIT_FOR_WRITER_SECONDS, "isolation_level": None},
        poolclass=NullPool,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A writer that began by reading would fail at once after another's commit, and not wait.
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
