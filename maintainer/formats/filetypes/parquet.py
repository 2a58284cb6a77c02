"""Reading and writing Parquet."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow.csv import write_csv

from maintainer.config import Reading
from maintainer.errors import InputError
from maintainer.formats.cells.columns import TEXT, as_text
from maintainer.formats.filetypes.export import DIGEST, SCALING, Export
from maintainer.formats.limits import check_shape, check_unpacked, first_long_cell, long_cell
from maintainer.formats.rows.header import check_names
from maintainer.formats.table import CaseFile, Notation

_WHOLE = b"maintainer.whole"  # set on a column of floats that was typed as 37.0, not as 37
_CELLS = f"maintainer.{DIGEST}".encode()


def read_parquet(path: Path, _: Reading) -> CaseFile:
    """Read a file. Structs become columns such as `labs.crp`."""
    try:
        with path.open("rb") as stream:
            table = _loaded(stream, path.name)
    except pa.ArrowException as error:
        raise InputError(f"Cannot read {path.name} as Parquet: {error}") from None
    names = [name.strip() for name in table.column_names]
    check_names(names, path.name)
    declared: Notation = {}
    columns = []
    for name, field, column in zip(names, table.schema, table.columns, strict=True):
        try:
            columns.append(_spelled(column, _WHOLE in (field.metadata or {})))
        except pa.ArrowException:
            raise InputError(
                f"{path.name}: column {name!r} holds {field.type}, not plain values."
            ) from None
        if pa.types.is_boolean(field.type):
            declared[name] = {"type": "boolean"}
        elif (
            pa.types.is_integer(field.type)
            or pa.types.is_floating(field.type)
            or pa.types.is_decimal(field.type)
        ):
            declared[name] = {"type": "native"}
    return CaseFile(
        path.name, pa.table(columns, names), np.arange(1, len(table) + 1), "row", declared
    )


def write_parquet(path: Path, export: Export) -> None:
    """Write each column with a type that gives its cells back exactly, or else as text."""
    cells = export.cells(native=True)
    typed = [_typed(export, name, as_text(cells[name])) for name in cells.column_names]
    schema = pa.schema([field for field, _ in typed])
    table = pa.table([column for _, column in typed], schema=schema)
    if export.scaling is not None:
        about = {SCALING: json.dumps(export.scaling), _CELLS: _digest(table)}
        table = table.replace_schema_metadata(about)
    pq.write_table(table, path)


def is_as_written(path: Path) -> bool:
    """Tell an export whose cells nobody has changed. Arrow keeps metadata through an edit."""
    written = (pq.read_schema(path).metadata or {}).get(_CELLS)
    return written is not None and written == _digest(pq.ParquetFile(path).read())


def _digest(table: pa.Table) -> bytes:
    text = pa.BufferOutputStream()
    write_csv(table, text)
    return hashlib.new(DIGEST, text.getvalue()).hexdigest().encode()


def _loaded(stream: object, name: str) -> pa.Table:
    """Load text as dictionaries, so that its size is known before it is spelled out."""
    meta = pq.read_metadata(stream)
    check_shape(name, cases=meta.num_rows, columns=meta.num_columns)
    check_unpacked(name, sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups)))
    paths = [meta.schema.column(i).path for i in range(meta.num_columns)]
    table = pq.ParquetFile(stream, read_dictionary=paths).read()
    table.validate(full=True)  # reading does not check that text is UTF-8
    size = 0
    for part in (part for column in table.columns for part in column.chunks):
        if pa.types.is_dictionary(part.type) and part.type.value_type in (pa.string(), TEXT):
            if first_long_cell(part.dictionary) is not None:
                raise long_cell(name)
            size += pc.sum(
                pc.binary_length(part.dictionary).take(part.indices), min_count=0
            ).as_py()
    check_unpacked(name, size)
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _spelled(column: pa.Array | pa.ChunkedArray, with_point: bool = False) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.dictionary(pa.int32(), TEXT))
    if pa.types.is_nested(column.type):
        lists = column.to_pylist()
        return pa.array(["" if v is None else json.dumps(v, default=str) for v in lists], TEXT)
    texts = as_text(column)
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(texts, r"\.0+($|[-+Z])", r"\1")
    return pc.replace_substring_regex(texts, r"^-?\d+$", r"\0.0") if with_point else texts


def _typed(export: Export, name: str, texts: pa.Array) -> tuple[pa.Field, pa.Array]:
    fields = []
    if export.is_numeric(name):
        floats = pa.field(name, pa.float64())
        fields = [pa.field(name, pa.int64()), floats, floats.with_metadata({_WHOLE: b"1"})]
    elif export.kind(name) == "date":
        fields = [pa.field(name, pa.date32()), pa.field(name, pa.timestamp("ms"))]
    elif export.declared(name) == "boolean":
        fields = [pa.field(name, pa.bool_())]
    given = pc.if_else(pc.equal(texts, ""), None, texts)
    for field in fields:
        try:
            given[:100].cast(field.type)  # a failing cast still goes through every cell
            column = given.cast(field.type)
        except pa.ArrowInvalid:
            continue
        if _spelled(column, bool(field.metadata)).equals(texts):
            return field, column
    return pa.field(name, TEXT), given
