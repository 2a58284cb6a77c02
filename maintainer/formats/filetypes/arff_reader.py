"""Reading ARFF, and KEEL's dialect of it.

liac-arff reads the quoted values, but is not given whole files: it turns 1.50 into 1.5, stops at
the first fault, and knows neither dates nor weights.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import arff
import numpy as np

from maintainer.errors import InputError
from maintainer.formats.cells.columns import find_column, keys_of
from maintainer.formats.cells.quantities import shown
from maintainer.formats.limits import check_shape
from maintainer.formats.rows.header import check_names, stacked
from maintainer.formats.table import CaseFile, ColumnNotation, Notation

WEIGHT = "instance_weight"
ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

VARIANTS = "% Some of the next attribute's values are spellings of one category."

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|(?<=\S)%|[^%])*+")
_WEIGHTED = re.compile(r"(.*[^\s,])[\s,]+\{\s*([\d.eE+-]+)\s*\}")
_VALUE = re.compile(rf"""[ \t]*+({_QUOTED}|[^,'"{{][^,]*+|)[ \t]*+,""")
_SPARSE_VALUE = re.compile(rf"""\s*+(\d+)\s++({_QUOTED}|[^,\s'"{{}}]++)\s*+,""")
_UNKNOWN_ESCAPE = re.compile(r"""(\\[\\"'tnrbf%0-7]|\\u[0-9a-f]{4})|\\(.)""")
_ONE_STRING = "@relation value\n@attribute value string\n@data\n"
_PLAIN_VALUE = r"""(?:'[^',\\?]++'|[^'",{%\s]*+)"""  # most lines hold nothing else
_PLAIN_LINE = re.compile(rf"{_PLAIN_VALUE}(?:,{_PLAIN_VALUE})*+")


def is_arff(data: bytes) -> bool:
    """Tell if text starts with `@relation`, after any comments."""
    return bool(re.match(rb"(?:\s|%[^\r\n]*+)*+@relation", data, re.IGNORECASE))


def read_arff(data: bytes, name: str) -> CaseFile:
    """Read dense and sparse rows. Weights, where given, become a column of their own."""
    lines = _content(data)
    declared, label = _header(lines, name)
    starts: list[int] = []
    faults: list[tuple[int, str]] = []
    cells = stacked(_rows(lines, declared, starts, faults), len(declared) + 1)
    cells = cells.rename_columns([*declared, WEIGHT])
    if cells.column(len(declared)).unique().to_pylist() in ([], [""]):
        cells = cells.remove_column(len(declared))
    else:
        check_names(cells.column_names, name)
        declared[WEIGHT] = {"type": "weight"}
    file = CaseFile(name, cells, np.array(starts, np.int64), declared=declared, label=label)
    return replace(file, faults=(*faults, *_undeclared(file)))


def _content(data: bytes) -> Iterator[tuple[int, str]]:
    for number, raw in enumerate(data.splitlines(), 1):
        line = raw.decode().strip(" \t")
        if "%" in line and line != VARIANTS and (before := _BEFORE_COMMENT.match(line)):
            line = before[0].rstrip(" \t")
        if line:
            yield number, line


def _header(lines: Iterator[tuple[int, str]], source: str) -> tuple[Notation, str | None]:
    attributes: list[tuple[str, ColumnNotation]] = []
    output, previous = "", ""
    for number, line in lines:
        keyword = line.split(maxsplit=1)[0].lower() if line.strip() else ""
        if keyword == "@data" and attributes:
            check_names([name for name, _ in attributes], source)
            return dict(attributes), find_column(output, dict(attributes))
        if keyword in ("@output", "@outputs"):
            output = line[len(keyword) :].strip()
        elif keyword not in ("@relation", "@input", "@inputs", "%"):
            name, notation = _attribute(line, f"{source}, line {number}")
            values = set(notation.get("categories", ()))
            if previous != VARIANTS and len(set(keys_of(values))) < len(values):
                notation["exact"] = True
            attributes.append((name, notation))
            check_shape(source, columns=len(attributes))
        previous = line
    raise InputError(f"{source} is not ARFF: it has no @data line.")


def _attribute(line: str, place: str) -> tuple[str, ColumnNotation]:
    parts = _ATTRIBUTE.fullmatch(line)
    try:
        if parts is None:
            raise ValueError
        name, kind = _unquoted(parts[1]).strip(), parts[2].strip()
        if kind.startswith("{") and kind.endswith("}"):
            return name, {"type": "category", "categories": [c for c in _values(kind[1:-1]) if c]}
        word = re.split(r"[\s\[(]", kind.lower())[0]
        if word == "date":
            return name, {"type": "date", "pattern": _unquoted(kind[4:].strip()) or ISO_PATTERN}
    except ValueError, arff.ArffException:
        raise InputError(f"{place}: expected @attribute NAME TYPE, found {shown(line)}.") from None
    if word in ("numeric", "real", "integer", "string"):
        return name, {"type": "text" if word == "string" else "number"}
    if word == "relational":
        raise InputError(
            f"{place}: the attribute {name!r} is relational, and a case must be one row. "
            "Flatten it first."
        )
    raise InputError(f"{place}: the attribute {name!r} has the unknown type {shown(kind)}.")


def _unquoted(text: str) -> str:
    if not text.startswith(("'", '"')):
        return text
    return _unescaped(text) if "\\" in text or text[-1] != text[0] else text[1:-1]


def _unescaped(quoted: str) -> str:
    # Weka reads an unknown escape such as \j as the letter itself.
    [[value]] = arff.loads(_ONE_STRING + _UNKNOWN_ESCAPE.sub(r"\1\2", quoted))["data"]
    return str(value)


def _cell(value: str) -> str:
    return "" if value == "?" else _unquoted(value)


def _split(text: str, value: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Match each of a line's values in turn, or raise a ValueError."""
    text, end = f"{text},", 0
    while end < len(text):
        if (found := value.match(text, end)) is None:
            raise ValueError(text)
        yield found
        end = found.end()


def _values(text: str) -> list[str]:
    """Split at commas. Unquoted values may hold spaces, as hand-made files have them."""
    return [_cell(found[1].rstrip(" \t")) for found in _split(text, _VALUE)]


def _rows(
    lines: Iterator[tuple[int, str]],
    declared: Notation,
    starts: list[int],
    faults: list[tuple[int, str]],
) -> Iterator[list[str]]:
    zeros = [_zero(notation) for notation in declared.values()]
    for number, line in lines:
        weighted = _WEIGHTED.fullmatch(line) if line.endswith("}") else None
        text, weight = weighted.groups() if weighted else (line, "")
        try:
            values = _sparse(text, zeros) if text.startswith("{") else _dense(text, len(zeros))
        except ValueError, IndexError, arff.ArffException:
            faults.append((number, "its quotes, braces or attribute numbers are wrong"))
            continue
        if len(values) == len(zeros):
            starts.append(number)
            yield [*values, weight]
        else:
            faults.append((number, f"expected {len(zeros)} values, found {len(values)}"))


def _zero(notation: ColumnNotation) -> str:
    """Return what a sparse row means by leaving a value out."""
    if notation["type"] == "category":
        return next(iter(notation["categories"]), "")
    return {"number": "0", "date": "1970-01-01"}.get(notation["type"], "")


def _sparse(text: str, zeros: list[str]) -> list[str]:
    if not text.endswith("}"):
        raise ValueError(text)
    values, given = zeros.copy(), text[1:-1].strip()
    for found in _split(given, _SPARSE_VALUE) if given else ():
        values[int(found[1])] = _cell(found[2])
    return values


def _dense(text: str, width: int) -> list[str]:
    if _PLAIN_LINE.fullmatch(text) and text.count(",") == width - 1:
        values = text.replace("'", "").split(",")
        return ["" if value == "?" else value for value in values] if "?" in text else values
    if width > 1 and "," not in re.sub(_QUOTED, "", text):
        text = ",".join(re.findall(rf"{_QUOTED}|\S+", text))
    values = _values(text)
    return values[:-1] if len(values) == width + 1 and text.endswith(",") else values


def _undeclared(file: CaseFile) -> Iterator[tuple[int, str]]:
    for name, notation in file.declared.items():
        if "categories" in notation:
            column = file.columns[name]
            places, keys = column.categories()
            declared = set(keys_of(notation["categories"]))
            strange = [i for i, key in enumerate(keys.to_pylist()) if key not in declared]
            for row in np.flatnonzero(np.isin(places, strange)[column.codes]).tolist():
                value = shown(column.texts[column.codes[row]].as_py())
                yield int(file.lines[row]), f"{value} is not a declared value of {name!r}"
