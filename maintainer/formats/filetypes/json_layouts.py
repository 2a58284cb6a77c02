"""Finding the cases in a JSON document, which programs lay out in many ways."""

from typing import Any

from maintainer.errors import InputError
from maintainer.formats.guessing.column_types import LABELS, words_of
from maintainer.formats.rows.header import INDEX, check_names

_WRAPPERS = ("cases", "casebase", "case base", "data", "records")


def cases_in(document: Any, name: str) -> list[Any] | dict[str, Any]:
    """Return a document's cases as a list, or by their keys."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or not document:
        return [document] if document else []
    if {"columns", "data"} <= set(document) <= {"columns", "data", INDEX}:
        return _from_rows(document, name)
    inner = {key: value for key, value in document.items() if _holds_cases(value)}
    wrapped = [key for key in inner if words_of(key) in _WRAPPERS]
    if len(wrapped) == 1 or (len(inner) == 1 and len(document) == 1):
        document = inner[(wrapped or [*inner])[0]]
    elif len(inner) == 1 and isinstance(only := next(iter(inner.values())), list):
        return only
    if isinstance(document, list):
        return document
    if _holds_cases(document):
        return _from_columns(document) if _is_by_column(document) else document
    if all(isinstance(value, list) for value in document.values()):
        return _zipped(list(document), list(document.values()), name)
    if tables := [key for key, value in inner.items() if len(value) > 1]:
        raise InputError(
            f"{name} could be one case, or hold its cases under {tables[0]!r}. "
            'Put a single case in a list, or several under "cases".'
        )
    return [document]


def _holds_cases(value: object) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value
    return isinstance(items, list) and bool(items) and all(isinstance(i, dict) for i in items)


def _is_by_column(document: dict[str, dict[str, Any]]) -> bool:
    """Tell pandas' {column: {row: value}} from {case: {field: value}}."""
    rows = next(iter(document.values())).keys()
    if any(own.keys() != rows for own in document.values()) or all(map(str.isdigit, document)):
        return False
    if any(words_of(row) in LABELS for row in rows):
        return False
    if all(map(str.isdigit, rows)) or any(words_of(key) in LABELS for key in document):
        return True
    types = [[type(v) for v in own.values() if v is not None] for own in document.values()]
    uniform = all(len(own) > 1 and len(set(own)) == 1 for own in types)
    return uniform and len({own[0] for own in types}) > 1


def _from_columns(columns: dict[str, dict[str, Any]]) -> list[Any]:
    rows = next(iter(columns.values()))
    return [{INDEX: row} | {name: own[row] for name, own in columns.items()} for row in rows]


def _from_rows(document: dict[str, Any], name: str) -> list[Any]:
    """Read what pandas writes with orient="split"."""
    try:
        names = list(map(str, document["columns"]))
        check_names(names, name)
        cases = [dict(zip(names, row, strict=True)) for row in document["data"]]
        if INDEX in document:
            return [{INDEX: i} | case for i, case in zip(document[INDEX], cases, strict=True)]
    except TypeError, ValueError:
        raise InputError(f'{name}: each row of "data" needs one value for each column.') from None
    return cases


def _zipped(names: list[str], columns: list[list[Any]], name: str) -> list[Any]:
    if len(set(map(len, columns))) > 1:
        raise InputError(f"{name} holds lists of unequal length. Give each one value a case.")
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
