"""Writing ARFF that Weka reads."""

import json
from pathlib import Path

import arff
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.formats.arff_reader import ISO_PATTERN
from maintainer.formats.columns import TEXT, Column, keys_of
from maintainer.formats.dates import iso_dates
from maintainer.formats.delimited import joined_lines
from maintainer.formats.export import SCALING, Export
from maintainer.formats.typed import category_places, notations_in, quantity_values


def write_arff(path: Path, export: Export) -> None:
    """Write cells as typed where ARFF allows it: numbers take a point, missing values a `?`."""
    header = [f"% {SCALING}: {json.dumps(export.scaling)}"] if export.scaling else []
    header += [f"@relation {_quoted(export.name)}", ""]
    columns, weights = [], []
    for name, column in export.table.columns.items():
        if export.declared(name) == "weight":
            weights = [
                pc.replace_substring_regex(
                    export.plain_numbers(name).fill_null("1"), "^.+$", r"{\0}"
                )
            ]
            continue
        kind, cells = _attribute(export, name, column)
        header.append(f"@attribute {_quoted(name)} {kind}")
        columns.append(cells.fill_null("?"))
    with path.open("wb") as stream:
        stream.write("\n".join([*header, "", "@data", ""]).encode())
        stream.write(joined_lines(columns + weights, ","))


def _attribute(export: Export, name: str, column: Column) -> tuple[str, pa.Array]:
    kind = export.kind(name)
    if kind == "number":
        return "numeric", export.plain_numbers(name)
    if kind == "date":
        return _dates(export, name)
    if kind == "category":
        return _nominal(export, name, column)
    return "string", _spelled(column.raw.to_pylist()).take(column.codes)


def _nominal(export: Export, name: str, column: Column) -> tuple[str, pa.Array]:
    """Spell each category one way, since to ARFF flu and Flu would be two."""
    places, keys = category_places(column, name, export.definition)
    declared = [c for n in export.table.notations for c in n.get(name, {}).get("categories", [])]
    spelled: dict[str, str] = {}
    own_keys = keys_of(declared, name in export.definition.exact)
    for key, spelling in zip(own_keys + keys, declared + column.spellings(places), strict=True):
        spelled.setdefault(key, spelling)
    cells = _spelled([*(spelled[key] for key in keys), ""]).take(
        (places % (len(keys) + 1))[column.codes]
    )
    return (f"{{{','.join(map(_quoted, spelled.values()))}}}" if spelled else "string"), cells


def _dates(export: Export, name: str) -> tuple[str, pa.Array]:
    days = quantity_values(export.table, name, "date", export.definition)
    patterns = {n.get("pattern") for n, _ in notations_in(export.table, name, export.definition)}
    pattern = patterns.pop() if len(patterns) == 1 else None
    if pattern and export.declared(name) == "date":
        column = export.table.columns[name]
        cells = _spelled(column.texts.to_pylist()).take(column.codes)
        return f'date "{pattern}"', pc.if_else(np.isnan(days), None, cells)
    return f'date "{ISO_PATTERN if np.nansum(days % 1) else "yyyy-MM-dd"}"', iso_dates(days)


def _spelled(texts: list[str]) -> pa.Array:
    return pa.array([_quoted(text) if text else None for text in texts], TEXT)


def _quoted(text: str) -> str:
    encoded = str(arff.encode_string(text))
    left_bare = encoded == text and (text in ("", "?") or "{" in text or "}" in text)
    return f"'{text}'" if left_bare else encoded
