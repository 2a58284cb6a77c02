"""Other people's databases: reading a source's query, and replacing a published table."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL
lazy from psycopg import Connection

from maintainer.errors import MaintainerError
from maintainer.store.addresses import Address, cause_of, shown
from maintainer.store.engines import SESSION_SETTINGS, with_defaults

CATALOGUE = "maintainer_published"  # names the tables that are ours, with their scaling
WAIT_SECONDS = 60
LONGEST_NAME = 63  # PostgreSQL cuts a longer one short without a word
_BOOLEAN, _NUMBERS = 16, (20, 21, 23, 700, 701, 1700)  # PostgreSQL's type numbers
_READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)

Rows = Sequence[tuple[Any, ...]]


class LinkError(MaintainerError):
    """A source or target cannot be used. The message holds no value; a note may."""


def run_query(address: Address, query: str, most: int) -> tuple[list[str], list[bool], Rows]:
    """Run one statement, read-only. Return the names, which columns are numeric, and the rows."""
    if isinstance(address, Path):
        with _sqlite(address, "ro") as connection:
            connection.set_authorizer(_only_reading)
            cursor = connection.execute(query)
            names = [column[0] for column in cursor.description or ()]
            rows = cursor.fetchmany(most)
        kinds = [{type(row[place]) for row in rows} for place in range(len(names))]
        return names, [bool(own & {int, float}) for own in kinds], rows
    from psycopg.types.string import TextLoader

    with _postgresql(address, read_only=True) as server, server.cursor("source") as declared:
        columns = declared.execute(query.encode()).description or []
        for oid in {column.type_code for column in columns} - {_BOOLEAN}:
            declared.adapters.register_loader(oid, TextLoader)
        rows = declared.fetchmany(most)
    return [c.name for c in columns], [c.type_code in _NUMBERS for c in columns], rows


def replace_table(
    address: Address, table: str, types: Mapping[str, str], rows: Rows, about: tuple[str, int, str]
) -> None:
    """Replace a table's rows in one transaction. `about` is its base, revision and scaling."""
    if isinstance(address, Path):
        if not address.exists():
            address.touch(mode=0o600)
        with _sqlite(address, "rw") as connection:
            connection.execute("PRAGMA secure_delete=ON")
            connection.execute("BEGIN IMMEDIATE")
            found = connection.execute("SELECT name, type FROM pragma_table_info(?)", [table])
            _make_room(connection, "?", table, found.fetchall(), types, about)
            marks = ", ".join("?" * len(types))
            connection.executemany(f"INSERT INTO {_quoted(table)} VALUES ({marks})", rows)
            connection.execute("COMMIT")
        return
    if long := [name for name in (table, *types) if len(name.encode()) > LONGEST_NAME]:
        raise LinkError(f"PostgreSQL takes names of up to {LONGEST_NAME} bytes, not {long[0]!r}.")
    with _postgresql(address, read_only=False) as server:
        server.execute(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
        server.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [CATALOGUE])
        columns = server.execute(
            "SELECT attname, upper(format_type(atttypid, NULL)) FROM pg_attribute WHERE attrelid "
            "= to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
            [_quoted(table)],
        )
        _make_room(server, "%s", table, columns.fetchall(), types, about)
        with server.cursor().copy(f"COPY {_quoted(table)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _make_room(
    connection: Any,
    mark: str,
    table: str,
    found: Rows,
    types: Mapping[str, str],
    about: tuple[str, int, str],
) -> None:
    """Empty our table, which keeps its grants, indexes and views, or make it anew."""
    fields = "name TEXT PRIMARY KEY, base TEXT, revision INTEGER, scaling TEXT"
    connection.execute(f"CREATE TABLE IF NOT EXISTS {CATALOGUE} ({fields})")
    ours = f"DELETE FROM {CATALOGUE} WHERE name = {mark} AND base = {mark}"
    if not connection.execute(ours, [table, about[0]]).rowcount and found:
        raise LinkError(
            f"The table {table!r} exists and was not published from this base, so it is left "
            "alone. Drop it, or name another."
        )
    connection.execute(f"DELETE FROM {CATALOGUE} WHERE name = {mark}", [table])
    connection.execute(f"INSERT INTO {CATALOGUE} VALUES ({', '.join([mark] * 4)})", [table, *about])
    if list(found) == list(types.items()):
        connection.execute(f"DELETE FROM {_quoted(table)}")
        return
    columns = ", ".join(f"{_quoted(name)} {kind}" for name, kind in types.items())
    connection.execute(f"DROP TABLE IF EXISTS {_quoted(table)}")
    connection.execute(f"CREATE TABLE {_quoted(table)} ({columns})")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _only_reading(action: int, *_about: str | None) -> int:
    """Opened read-only, SQLite would still attach files and vacuum into them."""
    return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY


@contextmanager
def _sqlite(file: Path, mode: str) -> Iterator[sqlite3.Connection]:
    uri = f"{file.absolute().as_uri()}?mode={mode}"
    try:
        with closing(
            sqlite3.connect(uri, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
        ) as opened:
            yield opened
    except sqlite3.Error as error:
        raise _failure(file, getattr(error, "sqlite_errorname", "a faulty query"), error) from None


@contextmanager
def _postgresql(url: URL, *, read_only: bool) -> Iterator[Connection[Any]]:
    import psycopg

    _, options = url.get_dialect()().create_connect_args(with_defaults(url))
    try:
        with psycopg.connect(**options) as connection:
            connection.read_only = read_only
            connection.execute(SESSION_SETTINGS)
            yield connection
    except psycopg.Error as error:
        raise _failure(url, type(error).__name__, error) from None


def _failure(address: Address, kind: str, error: Exception) -> LinkError:
    failure = LinkError(f"Cannot use {shown(address)} ({kind}).")
    failure.add_note(f"The database says: {cause_of(error)}.")
    return failure
