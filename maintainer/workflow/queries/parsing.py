"""Typing queries as a base's files are typed, in the codes of its served cases."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from maintainer import formats
from maintainer.arrays import Floats, Mask
from maintainer.cases import Feature
from maintainer.config import Definition, Reading
from maintainer.errors import InputError, list_faults, unknown
from maintainer.formats import CaseFile
from maintainer.formats.admission import Faults
from maintainer.formats.cells.columns import TEXT, Column, find_column
from maintainer.formats.cells.dates import iso_dates
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.quantities import fault_in, quantities
from maintainer.formats.features import category_places
from maintainer.formats.filetypes.native_values import Digits
from maintainer.workflow.queries.answers import Case

PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?", re.ASCII)
_PLAIN_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d", re.ASCII)
_EPOCH = date(1970, 1, 1)
_PLAIN_TYPES = (str, int, float, Digits)
_LONGEST_PLAIN = 1000
_SPELLINGS_KEPT = 10_000


@dataclass(frozen=True, eq=False)
class ParsedQueries:
    """Typed queries. A feature that is not `asked` is left out; a NaN is a missing value."""

    values: Floats  # queries by features; a text's value is its place in `texts`
    asked: Mask  # by feature
    unseen: Mask  # like `values`: a category that no case has
    cells: dict[str, list[str]]  # by column, spelled so that they read alike without their file
    texts: dict[str, list[str]]  # by text column, as they are compared
    subjects: list[str | None]
    text_features: list[int]  # the columns of `values` that stand for texts

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: list[int]) -> ParsedQueries:
        values = self.values[rows]
        for column in self.text_features:
            values[:, column] = np.where(np.isnan(values[:, column]), np.nan, range(len(rows)))
        return ParsedQueries(
            values,
            self.asked,
            self.unseen[rows],
            {name: [own[row] for row in rows] for name, own in self.cells.items()},
            {name: [own[row] for row in rows] for name, own in self.texts.items()},
            [self.subjects[row] for row in rows],
            self.text_features,
        )


class _TypedColumn(NamedTuple):
    """A column's distinct texts, what each means, and which of them each query holds."""

    texts: Sequence[str]
    meanings: Sequence[Any]  # numbers for a numeric feature, and otherwise keys or None
    codes: Sequence[int] = (0,)


class QueryParser:
    """Types a file of queries, or a single one. `definition` is respelled."""

    def __init__(
        self, columns: Sequence[str], definition: Definition, features: Sequence[Feature]
    ) -> None:
        self.columns, self.definition = dict.fromkeys(columns), definition
        self.texts = [name for name, kind in definition.columns.items() if kind == "text"]
        self._places = {feature.name: place for place, feature in enumerate(features)}
        self._codes = {
            feature.name: {key: code for code, key in enumerate(feature.categories)}
            for feature in features
            if feature.categories is not None and not feature.is_text
        }
        self._unseen_codes = np.array(
            [len(self._codes[name]) if name in self._codes else np.nan for name in self._places]
        )
        self._kinds = {
            f.name: "date" if f.is_date else "number" for f in features if f.categories is None
        }
        self._keyed = {*self.texts, definition.subject}
        self._marks = {
            name: set(quantities(_column(marks), self._kinds[name], {})[0].tolist())
            for name, marks in definition.missing.items()
            if name in self._kinds and marks
        }
        self._spellings: dict[tuple[str, str], str | None] = {}

    def one(self, case: Case, reading: Reading | None = None) -> ParsedQueries:
        """Type one query. Plain values need none of a file's checks, which cost ten searches."""
        reading = reading.over(self.definition.reading) if reading else self.definition.reading
        typed = {}
        for name, given in case.items():
            if (column := self._plain(name, given, reading)) is None:
                return self.many(formats.read_records([case], "the query", reading))
            typed[name] = column
        return self._assembled(typed, 1)

    def many(self, file: CaseFile) -> ParsedQueries:
        """Type a file of queries, or name all its faults at once."""
        notation, faults, typed = settle_notation(file), Faults(file), {}
        for name, own in self._sources(file).items():
            column = file.columns[own]
            texts, codes = column.raw.to_pylist(), column.codes.tolist()
            if kind := self._kinds.get(name):
                marks = self.definition.missing.get(name, ())
                values, faulty = quantities(column, kind, notation.get(own, {}), marks)
                faults.add(name, faulty[column.codes], partial(_fault, texts, codes, kind))
                typed[name] = _TypedColumn(texts, values.tolist(), codes)
            else:
                typed[name] = _TypedColumn(texts, self._keys(column, name), codes)
        faults.refuse()
        return self._assembled(typed, len(file))

    def _assembled(self, typed: dict[str, _TypedColumn], count: int) -> ParsedQueries:
        features, cells, keys = {name: [math.nan] * count for name in self._places}, {}, {}
        for name, (texts, meanings, codes) in typed.items():
            if kind := self._kinds.get(name):
                texts = [_unambiguous(*pair, kind) for pair in zip(texts, meanings, strict=True)]
            elif (known := self._codes.get(name)) is not None:
                meanings = [np.nan if k is None else known.get(k, len(known)) for k in meanings]
            cells[name] = [texts[code] for code in codes]
            if name in self._kinds or name in self._codes:
                features[name] = [meanings[code] for code in codes]
            elif name in self._keyed:
                keys[name] = [meanings[code] for code in codes]
        given = {name: [key or "" for key in keys[name]] for name in self.texts if name in keys}
        weighted = [name for name in given if name in features]
        for name in weighted:
            features[name] = [row if text else math.nan for row, text in enumerate(given[name])]
        values = np.array([*features.values()], np.float64).T.copy()
        text_features = [self._places[name] for name in weighted]
        asked = np.array([name in typed for name in self._places])
        subjects = keys.get(self.definition.subject or "", [None] * count)
        unseen = values == self._unseen_codes
        return ParsedQueries(values, asked, unseen, cells, given, subjects, text_features)

    def _sources(self, file: CaseFile) -> dict[str, str]:
        """Return the file's name for each of the base's columns that it has."""
        sources: dict[str, str] = {}
        faults = []
        for own in file.columns:
            if (name := find_column(own, self.columns)) is None:
                if own != file.key:
                    faults.append(unknown("feature", own, self.columns))
            elif sources.setdefault(name, own) != own:
                faults.append(f"Both {sources[name]!r} and {own!r} stand for {name!r}.")
        if faults:
            raise InputError(list_faults(f"Fix {file.name}", faults) if faults[1:] else faults[0])
        return sources

    def _plain(self, name: str, given: object, reading: Reading) -> _TypedColumn | None:
        """Type a value that every notation reads alike. Return None for any other."""
        if name not in self.columns or not (given is None or type(given) in _PLAIN_TYPES):
            return None
        text = "" if given is None else str(given)
        if kind := self._kinds.get(name):
            is_ambiguous = type(given) is str and reading.decimal == ","
            if is_ambiguous or (value := _plain_quantity(text, kind)) is None:
                return None
            return _TypedColumn([text], [math.nan if value in self._marks.get(name, ()) else value])
        if len(text) > _LONGEST_PLAIN or not text.isprintable():
            return None
        return _TypedColumn([text], [self._key(name, text)])

    def _key(self, name: str, text: str) -> str | None:
        if name not in self._codes:
            return self._keys(_column([text]), name)[0] if name in self._keyed else None
        if (name, text) in self._spellings:
            return self._spellings[name, text]
        [key] = self._keys(_column([text]), name)
        if len(self._spellings) < _SPELLINGS_KEPT and (key is None or key in self._codes[name]):
            self._spellings[name, text] = key
        return key

    def _keys(self, column: Column, name: str) -> list[str | None]:
        places, keys = category_places(column, name, self.definition)
        return [keys[place] if place >= 0 else None for place in places.tolist()]


def _column(texts: Sequence[str]) -> Column:
    return Column(pa.array(texts, TEXT))


def _fault(texts: list[str], codes: list[int], kind: str, row: int) -> str:
    return fault_in(texts[codes[row]].strip(), kind)


def _plain_quantity(text: str, kind: str) -> float | None:
    if text in ("", "nan"):
        return math.nan
    if kind == "number":
        return float(text) + 0.0 if PLAIN_NUMBER.fullmatch(text) else None
    try:
        return (date.fromisoformat(text) - _EPOCH).days if _PLAIN_DATE.fullmatch(text) else None
    except ValueError:
        return None


def _unambiguous(text: str, value: float, kind: str) -> str:
    """Respell a cell that only its file settles, such as 1,234 or 01/02/2024."""
    if math.isnan(value):
        return text
    if kind == "date":
        return text if _PLAIN_DATE.match(text) else str(iso_dates(np.array([value]))[0])
    is_as_read = PLAIN_NUMBER.fullmatch(text) and float(text) == value
    is_open = text.strip()[-4:-3] in (".", ",")
    return repr(value) if is_open and not is_as_read else text
