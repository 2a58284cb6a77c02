"""Writing ARFF that Weka reads."""

import hashlib
import json
from pathlib import Path

import arff
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.formats.cells.columns import TEXT, Column, keys_of
from maintainer.formats.cells.dates import iso_dates
from maintainer.formats.features import category_places, notations_in, quantity_values
from maintainer.formats.filetypes.arff_reader import ISO_PATTERN, VARIANTS
from maintainer.formats.filetypes.delimited import joined_lines
from maintainer.formats.filetypes.export import DIGEST, SCALING, Export


def write_arff(path: Path, export: Export) -> None:
    """Write cells as typed where ARFF allows it: numbers take a point, missing values a `?`."""
    header = [f"% {SCALING}: {json.dumps(export.scaling)}"] if export.scaling is not None else []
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
        lines, cells = _attribute(export, name, column)
        header += lines
        columns.append(cells.fill_null("?"))
    head, rows = (
        "\n".join([*header, "", "@data", ""]).encode(),
        joined_lines(columns + weights, ","),
    )
    digest = hashlib.sha256(head)
    digest.update(rows)
    with path.open("wb") as stream:
        stream.writelines([digest_line(digest.hexdigest()), head, rows])


def digest_line(digest: str) -> bytes:
    """Return an export's first line, given the digest of all the others."""
    return f"% maintainer.{DIGEST}: {digest}\n".encode()


def _attribute(export: Export, name: str, column: Column) -> tuple[list[str], pa.Array]:
    """Return a column's lines in the header, and its cells."""
    kind, remarks = export.kind(name), []
    if kind == "number":
        declared, cells = "numeric", export.plain_numbers(name)
    elif kind == "date":
        declared, cells = _dates(export, name)
    elif kind == "category":
        values, cells = _nominal(export, name, column)
        declared = f"{{{','.join(map(_quoted, values))}}}" if values else "string"
        if name not in export.definition.exact and len(set(keys_of(values))) < len(values):
            remarks = [VARIANTS]
    else:
        declared, cells = "string", _spelled(column.raw.to_pylist()).take(column.codes)
    return [*remarks, f"@attribute {_quoted(name)} {declared}"], cells


def _nominal(export: Export, name: str, column: Column) -> tuple[list[str], pa.Array]:
    """Return the values to declare, those of the base's files first, and the cells."""
    places, _ = category_places(column, name, export.definition)
    declared = [c for n in export.table.notations for c in n.get(name, {}).get("categories", [])]
    values = dict.fromkeys(declared)
    texts = column.raw.to_pylist()
    texts = [t if p >= 0 or t in values else "" for t, p in zip(texts, places, strict=True)]
    values |= dict.fromkeys(sorted(filter(None, texts)))
    return list(values), _spelled(texts).take(column.codes)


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
