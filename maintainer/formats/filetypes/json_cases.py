"""JSON: a list of cases, cases keyed by id as CBRkit writes them, or one case a line."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.config import Reading
from maintainer.config.loading import dotted_items
from maintainer.errors import InputError
from maintainer.formats.cells.columns import TEXT, Column, as_text, find_column, matching, name_key
from maintainer.formats.cells.quantities import shown
from maintainer.formats.filetypes.delimited import joined_lines
from maintainer.formats.filetypes.export import Export
from maintainer.formats.filetypes.json_layouts import cases_in
from maintainer.formats.filetypes.native_values import Digits, from_values
from maintainer.formats.filetypes.text import load_text, suffix_of
from maintainer.formats.limits import check_shape
from maintainer.formats.table import CaseFile, Notation

_JSON_NUMBER = r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?"
_GAP = re.compile(r"\s*")


def read_json(path: Path, reading: Reading) -> CaseFile:
    """Read cases. Nested objects become columns such as `labs.crp`."""
    text = load_text(path, reading.encoding, json=True).decode()
    documents = list(_documents(text, path.name))
    if len(documents) != 1 or (suffix_of(path) != ".json" and isinstance(documents[0], dict)):
        return from_records(documents, path.name)
    cases = cases_in(documents[0], path.name)
    if isinstance(cases, dict):
        return _with_keys(from_records(list(cases.values()), path.name), list(cases))
    return from_records(cases, path.name)


def parse_object(text: str, name: str) -> dict[str, Any]:
    """Read one JSON object, with its numbers kept as typed."""
    match list(_documents(text, name)):
        case [dict() as found]:
            return found
    raise InputError(f'{name} must be one JSON object, such as {{"age": 54}}.')


def from_records(records: Sequence[object], name: str) -> CaseFile:
    """Lay out records as columns. A field that a record lacks is missing."""
    fields: dict[str, list[Any]] = {}
    endings: Counter[str] = Counter()
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise InputError(f"{name}, case {row + 1}: expected an object of names and values.")
        field = None
        for field, value in dotted_items(record):
            if field not in fields:
                check_shape(name, columns=len(fields))
                fields[field] = [None] * len(records)
            if fields[field][row] is not None:
                raise InputError(f"{name}, case {row + 1}: {field!r} is given twice.")
            fields[field][row] = value
        if field is not None:
            endings[field] += 1
    for last, _ in endings.most_common(1):  # the last column may be taken for the label
        fields[last] = fields.pop(last)
    return from_values(name, _merged(fields), np.arange(1, len(records) + 1), "case", _text)


def write_json(path: Path, export: Export) -> None:
    """Write one object, with each case under its id."""
    names = [name for name in export.table.columns if export.declared(name) != "key"]
    ids = _strings(as_text(export.table.ids))
    cases = pc.binary_join_element_wise(ids, _objects(export, names), pa.scalar(": ", TEXT))
    lines = bytes(joined_lines([cases, pa.repeat(pa.scalar("", TEXT), len(cases))], ","))
    path.write_bytes(b"{\n" + lines.removesuffix(b",\n") + b"\n}\n")


def write_json_lines(path: Path, export: Export) -> None:
    """Write one case a line."""
    path.write_bytes(joined_lines([_objects(export, list(export.table.columns))], ""))


def _documents(text: str, name: str) -> Iterator[object]:
    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(fields := dict(pairs)) < len(pairs):
            repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{name} has the key {shown(repeated)} twice in one object.")
        return fields

    decoder = json.JSONDecoder(
        parse_float=Digits, parse_int=Digits, parse_constant=Digits, object_pairs_hook=unique
    )
    end = 0
    try:
        while (gap := _GAP.match(text, end)) and gap.end() < len(text):
            document, end = decoder.raw_decode(text, gap.end())
            yield document
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{name} is not valid JSON at {place}: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to hold cases.") from None


def _with_keys(file: CaseFile, keys: list[str]) -> CaseFile:
    """Make the keys the first column, unless a field repeats them."""
    ids = pa.array(keys, TEXT)
    for name, column in file.columns.items():
        if column.texts.take(column.codes).equals(ids):
            return replace(file, key=name)
    name = next(n for n in ("id", "key", "case key") if not find_column(n, file.columns))
    declared: Notation = {**file.declared, name: {"type": "key"}}
    return replace(file, cells=file.cells.add_column(0, name, ids), declared=declared, key=name)


def _merged(fields: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Take `Age` and `age` for one column, unless some case has both."""
    columns: dict[str, list[Any]] = {}
    first: dict[str, str] = {}
    for field, values in fields.items():
        other = first.setdefault(name_key(field), field)
        pairs = [] if other == field else list(zip(columns[other], values, strict=True))
        if pairs and all(None in pair for pair in pairs):
            columns[other] = [new if old is None else old for old, new in pairs]
        else:
            columns[field] = values
    return columns


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        items = (json.dumps(i, ensure_ascii=False) if type(i) is not Digits else i for i in value)
        return f"[{', '.join(items)}]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _strings(texts: pa.Array) -> pa.Array:
    return pa.array([json.dumps(text, ensure_ascii=False) for text in texts.to_pylist()], TEXT)


def _objects(export: Export, names: list[str]) -> pa.Array:
    cells = export.cells(native=True)
    parts: list[pa.Array | pa.Scalar] = []
    for name in names:
        column = Column(cells[name])
        bare = matching(column.raw, "true|false") & (export.declared(name) == "boolean")
        if export.is_numeric(name):
            bare |= matching(column.raw, _JSON_NUMBER)
        values = pc.if_else(bare, column.raw, _strings(column.raw))
        values = pc.if_else(matching(column.raw, ""), pa.scalar("null", TEXT), values)
        before = f"{', ' if parts else '{'}{json.dumps(name, ensure_ascii=False)}: "
        parts += [pa.scalar(before, TEXT), values.take(column.codes)]
    return pc.binary_join_element_wise(*parts, pa.scalar("}", TEXT), pa.scalar("", TEXT))
