"""Moving many rows through the driver, past the cost of an object a row."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Executable
from sqlmodel import Session, SQLModel

from maintainer.arrays import Ints

CHUNK = 10_000  # also the most values in one IN (...)
_ROWS_A_STATEMENT = 2500  # SQLite binds up to 32,766 values


def insert_columns(session: Session, table: type[SQLModel], columns: Sequence[Any]) -> None:
    """Insert rows, given in the order of the table's fields as a list or one integer each."""
    connection = session.connection()
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    lists = [column for column in columns if isinstance(column, list)]
    one_row = f"({', '.join(mark if isinstance(c, list) else f'{c:d}' for c in columns)})"
    start = f"INSERT INTO {table.__tablename__} ({', '.join(table.model_fields)}) VALUES "
    width = len(lists)
    for first in range(0, len(lists[0]), _ROWS_A_STATEMENT):
        count = min(_ROWS_A_STATEMENT, len(lists[0]) - first)
        values: list[Any] = [None] * (count * width)
        for place, column in enumerate(lists):
            values[place::width] = column[first : first + count]
        connection.exec_driver_sql(start + ", ".join([one_row] * count), tuple(values))


def read_columns(session: Session, query: Executable) -> Iterator[list[tuple[Any, ...]]]:
    """Yield the result a chunk at a time, each as one tuple a column."""
    with session.connection().execute(query) as result:
        while rows := result.cursor.fetchmany(CHUNK):
            yield list(zip(*rows, strict=True))


def read_integers(session: Session, query: Executable, width: int) -> Ints:
    """Return a result of whole numbers, as one array row a column."""
    chunks = [np.array(columns, np.int64) for columns in read_columns(session, query)]
    return np.concatenate([np.empty((width, 0), np.int64), *chunks], axis=1)
