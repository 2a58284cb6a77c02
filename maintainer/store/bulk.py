"""Moving many rows through the driver, past the cost of an object a row."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from sqlalchemy import Executable
from sqlmodel import Session, SQLModel

from maintainer.arrays import Ints

CHUNK = 10_000  # also the most values in one IN (...)
_ROWS_A_STATEMENT = 50


def insert_rows(session: Session, table: type[SQLModel], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert tuples that stand in the order of the table's fields."""
    connection = session.connection()
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    one_row = f"({', '.join([mark] * len(table.model_fields))})"
    start = f"INSERT INTO {table.__tablename__} ({', '.join(table.model_fields)}) VALUES "
    many = start + ", ".join([one_row] * _ROWS_A_STATEMENT)
    remaining = iter(rows)
    while chunk := list(islice(remaining, CHUNK)):
        whole = len(chunk) - len(chunk) % _ROWS_A_STATEMENT
        grouped = [
            tuple(chain.from_iterable(chunk[first : first + _ROWS_A_STATEMENT]))
            for first in range(0, whole, _ROWS_A_STATEMENT)
        ]
        for statement, values in ((many, grouped), (start + one_row, chunk[whole:])):
            if values:
                connection.exec_driver_sql(statement, values)


def read_columns(session: Session, query: Executable) -> Iterator[list[tuple[Any, ...]]]:
    """Yield the result a chunk at a time, each as one tuple a column."""
    with session.connection().execute(query) as result:
        while rows := result.cursor.fetchmany(CHUNK):
            yield list(zip(*rows, strict=True))


def read_integers(session: Session, query: Executable, width: int) -> Ints:
    """Return a result of whole numbers, as one array row a column."""
    chunks = [np.array(columns, np.int64) for columns in read_columns(session, query)]
    return np.concatenate([np.empty((width, 0), np.int64), *chunks], axis=1)


def in_chunks(values: list[Any]) -> Iterator[list[Any]]:
    """Split values so that each part fits one IN (...)."""
    return (values[first : first + CHUNK] for first in range(0, len(values), CHUNK))
