"""Opening the store, and its two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlmodel import Session, select

from maintainer.errors import MaintainerError
from maintainer.store.addresses import Address, cause_of, shown
from maintainer.store.engines import engine_for, wait_for_lock
from maintainer.store.tables import Ledger
lazy from maintainer.store.migrations import upgrade

SCHEMA = 3  # the number of the latest migration


class StoreError(MaintainerError):
    """The store cannot be read or written."""


class Store:
    """A database at the current schema. Threads and processes may share it."""

    def __init__(self, address: Address, *, may_be_empty: bool = False) -> None:
        self.name = shown(address)
        self.file = address if isinstance(address, Path) else None
        if self.file and not self.file.is_file():
            raise StoreError(f"The store {self.name} is missing. Restore it from a backup.")
        self.engine = engine_for(address)
        with self.explaining_faults():
            self._bring_up_to_date(may_be_empty)

    @classmethod
    def create(cls, address: Address) -> Store:
        """Make a store. A file is its owner's alone, and SQLite gives its journals that mode."""
        if isinstance(address, Path):
            address.touch(mode=0o600)
        return cls(address, may_be_empty=True)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Yield one consistent view, which holds up no writer."""
        with self.explaining_faults(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Yield the only writer's transaction, which commits unless the block raises."""
        engine = self.engine.execution_options(writing=True)
        with self.explaining_faults(), Session(engine, expire_on_commit=False) as session:
            session.exec(select(Ledger).with_for_update()).all()
            yield session
            session.commit()

    @contextmanager
    def server_lock(self, name: str) -> Iterator[None]:
        """Wait for a turn among all the machines that use a PostgreSQL store."""
        engine = self.engine.execution_options(writing=True)
        with self.explaining_faults(), engine.connect() as connection:
            wait_for_lock(connection, name)
            try:
                yield
            finally:
                # A restart has freed the lock already, and must not fail work that was stored.
                with suppress(DBAPIError):
                    connection.rollback()

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Word a driver's error. It is not chained, for it may quote a row."""
        try:
            yield
        except IntegrityError as error:
            raise StoreError(
                f"The store {self.name} refused a write: {cause_of(error)}. Run `audit verify`."
            ) from None
        except (DBAPIError, sqlite3.DatabaseError, self.engine.dialect.loaded_dbapi.Error) as error:
            raise StoreError(f"Cannot use the store {self.name}: {cause_of(error)}.") from None

    def _bring_up_to_date(self, may_be_empty: bool) -> None:
        with self.engine.connect() as connection:
            found = _schema_of(connection)
        if not found and not may_be_empty:
            raise StoreError(
                f"The store {self.name} is empty, but the workspace has bases. "
                "`init --from BACKUP` restores a workspace, or moves it to another database."
            )
        if found > SCHEMA:
            raise StoreError(
                f"The store {self.name} was written by a newer casebase-maintainer (format "
                f"{found}; this one reads up to {SCHEMA}). Upgrade the program."
            )
        if found < SCHEMA:
            upgrade(self.engine)


def _schema_of(connection: Connection) -> int:
    if not inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(text("SELECT version_num FROM alembic_version")) or 0)
