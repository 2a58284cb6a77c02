"""Moving many rows through the driver, past the cost of an object a row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any, cast

import numpy as np
from sqlalchemy import Connection, Executable
from sqlmodel import Session, SQLModel

from maintainer.arrays import Ints

CHUNK = 10_000  # also the most values in one IN (...)
_ROWS_A_STATEMENT = 2500  # SQLite binds up to 32,766 values


def insert_columns(session: Session, table: type[SQLModel], columns: Sequence[Any]) -> None:
    """Insert rows, given in the order of the table's fields as a list or one integer each."""
    connection = session.connection()
    into = f"{table.__tablename__} ({', '.join(table.model_fields)})"
    if connection.dialect.name == "postgresql":
        _copy(connection, into, columns)
        return
    lists = [column for column in columns if isinstance(column, list)]
    one_row = f"({', '.join('?' if isinstance(c, list) else f'{c:d}' for c in columns)})"
    start = f"INSERT INTO {into} VALUES "
    width = len(lists)
    for first in range(0, len(lists[0]), _ROWS_A_STATEMENT):
        count = min(_ROWS_A_STATEMENT, len(lists[0]) - first)
        values: list[Any] = [None] * (count * width)
        for place, column in enumerate(lists):
            values[place::width] = column[first : first + count]
        connection.exec_driver_sql(start + ", ".join([one_row] * count), tuple(values))


def read_columns(session: Session, query: Executable, width: int) -> list[list[Any]]:
    """Return a result as one list a column."""
    with _values(session, query) as found:
        values = list(found)
    return [values[place::width] for place in range(width)]


def read_integers(session: Session, query: Executable, width: int) -> Ints:
    """Return a result of whole numbers, as one array row a column."""
    with _values(session, query) as found:
        return np.fromiter(found, np.int64).reshape(-1, width).T


def _copy(connection: Connection, into: str, columns: Sequence[Any]) -> None:
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
        for row in zip(*(c if isinstance(c, list) else repeat(c) for c in columns), strict=False):
            copy.write_row(row)


@contextmanager
def _values(session: Session, query: Executable) -> Iterator[Iterator[Any]]:
    with session.connection().execute(query) as result:
        yield chain.from_iterable(cast(Iterable[tuple[Any, ...]], result.cursor))
