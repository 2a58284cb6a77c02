"""Typing queries as a base's files are typed, in the codes of its served cases."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa

from maintainer import formats
from maintainer.arrays import Floats, Mask
from maintainer.cases import Feature
from maintainer.config import Definition, Reading
from maintainer.errors import InputError, list_faults, unknown
from maintainer.formats import CaseFile
from maintainer.formats.admission import Faults
from maintainer.formats.columns import TEXT, Column, find_column
from maintainer.formats.dates import iso_dates
from maintainer.formats.notation import settle_notation
from maintainer.formats.quantities import fault_in, quantities, shown
from maintainer.formats.stored import Digits
from maintainer.formats.typed import category_places

PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?", re.ASCII)
_PLAIN_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d", re.ASCII)
_EPOCH = date(1970, 1, 1)
_REMEMBERED, _LONGEST_PLAIN = 10_000, 1000


@dataclass(eq=False)
class Problem:
    """One query. A feature that is not `asked` is left out; one without a value is missing."""

    values: Floats
    asked: Mask
    cells: dict[str, str] = field(default_factory=dict)  # spelled so that no file is needed
    keys: dict[str, str] = field(default_factory=dict)  # the subject and texts, as compared
    notes: list[str] = field(default_factory=list)


class Poser:
    """Turns a file of queries, or a single one, into problems. `definition` is respelled."""

    def __init__(
        self, columns: Sequence[str], definition: Definition, features: Sequence[Feature]
    ) -> None:
        self.columns, self.definition = dict.fromkeys(columns), definition
        self._places = {feature.name: place for place, feature in enumerate(features)}
        self._codes = {
            feature.name: {key: code for code, key in enumerate(feature.categories)}
            for feature in features
            if feature.categories is not None and not feature.is_text
        }
        self._kinds = {f.name: "date" if f.is_date else "number" for f in features}
        self._kinds = {f.name: self._kinds[f.name] for f in features if f.categories is None}
        self.texts = [name for name, kind in definition.columns.items() if kind == "text"]
        self._keyed = {*self._codes, *self.texts, definition.subject}
        self._marks = {
            name: set(quantities(_column(marks), self._kinds[name], {})[0].tolist())
            for name, marks in definition.missing.items()
            if name in self._kinds and marks
        }
        self._spellings: dict[tuple[str, str], str | None] = {}

    def one(self, case: Mapping[str, object], reading: Reading | None = None) -> Problem:
        """Type one query. Plain values need none of a file's checks, which cost ten searches."""
        reading = (reading or Reading()).over(self.definition.reading)
        problem = self._blank()
        if all(self._put_plain(problem, name, value, reading) for name, value in case.items()):
            return problem
        return self.many(formats.read_records([case], "the query", reading))[0]

    def many(self, file: CaseFile) -> list[Problem]:
        """Type a file of queries, or name all its faults at once."""
        problems = [self._blank() for _ in range(len(file))]
        notation, faults = settle_notation(file), Faults(file)
        for name, own in self._sources(file).items():
            column = file.columns[own]
            texts, codes = column.raw.to_pylist(), column.codes.tolist()
            if kind := self._kinds.get(name):
                marks = self.definition.missing.get(name, ())
                values, faulty = quantities(column, kind, notation.get(own, {}), marks)
                for row in np.flatnonzero(faulty[column.codes]).tolist():
                    fault = fault_in(texts[codes[row]].strip(), kind)
                    faults.worded.append((int(file.lines[row]), f", column {name!r}: {fault}"))
                    faults.count += 1
                for problem, code in zip(problems, codes, strict=True):
                    self._put_quantity(problem, name, texts[code], float(values[code]))
            else:
                keys = self._keys(column, name)
                for problem, code in zip(problems, codes, strict=True):
                    self._put_word(problem, name, texts[code], keys[code])
        faults.refuse()
        return problems

    def _blank(self) -> Problem:
        return Problem(np.full(len(self._places), np.nan), np.zeros(len(self._places), bool))

    def _sources(self, file: CaseFile) -> dict[str, str]:
        sources: dict[str, str] = {}
        faults = []
        for own in file.columns:
            if (name := find_column(own, self.columns)) is None:
                faults += [unknown("feature", own, self.columns)] * (own != file.key)
            elif sources.setdefault(name, own) != own:
                faults.append(f"Both {sources[name]!r} and {own!r} stand for {name!r}.")
        if faults:
            raise InputError(list_faults(f"Fix {file.name}", faults) if faults[1:] else faults[0])
        return sources

    def _put_plain(self, problem: Problem, name: str, given: object, reading: Reading) -> bool:
        """Take a value that every notation reads alike, or tell that it is not one."""
        if name not in self.columns or not (given is None or type(given) in _PLAIN_TYPES):
            return False
        text = "" if given is None else str(given)
        if kind := self._kinds.get(name):
            is_open = type(given) is str and reading.decimal == ","
            value = None if is_open else _plain_quantity(text, kind)
            if value is not None:
                is_marked = value in self._marks.get(name, ())
                self._put_quantity(problem, name, text, math.nan if is_marked else value)
            return value is not None
        if len(text) > _LONGEST_PLAIN or not text.isprintable():
            return False
        self._put_word(problem, name, text, self._key(name, text))
        return True

    def _key(self, name: str, text: str) -> str | None:
        if name not in self._codes:
            return self._keys(_column([text]), name)[0] if name in self._keyed else None
        if (name, text) in self._spellings:
            return self._spellings[name, text]
        [key] = self._keys(_column([text]), name)
        if len(self._spellings) < _REMEMBERED and (key is None or key in self._codes[name]):
            self._spellings[name, text] = key
        return key

    def _keys(self, column: Column, name: str) -> list[str | None]:
        places, keys = category_places(column, name, self.definition)
        return [keys[place] if place >= 0 else None for place in places.tolist()]

    def _put_quantity(self, problem: Problem, name: str, text: str, value: float) -> None:
        place = self._places[name]
        problem.values[place], problem.asked[place] = value, True
        problem.cells[name] = _standing_alone(text, value, self._kinds[name])

    def _put_word(self, problem: Problem, name: str, text: str, key: str | None) -> None:
        problem.cells[name] = text
        if name in self._places:
            problem.asked[self._places[name]] = True
        if key is None:
            return
        if (codes := self._codes.get(name)) is not None:
            problem.values[self._places[name]] = codes.get(key, len(codes))
            if key not in codes:
                problem.notes.append(f"No case has {name} {shown(text)}, so it is a mismatch.")
        elif name in self._keyed:
            problem.keys[name] = key


_PLAIN_TYPES = (str, int, float, Digits)


def _column(texts: Sequence[str]) -> Column:
    return Column(pa.array(texts, TEXT))


def _plain_quantity(text: str, kind: str) -> float | None:
    if text in ("", "nan"):
        return math.nan
    if kind == "number":
        return float(text) + 0.0 if PLAIN_NUMBER.fullmatch(text) else None
    try:
        return (date.fromisoformat(text) - _EPOCH).days if _PLAIN_DATE.fullmatch(text) else None
    except ValueError:
        return None


def _standing_alone(text: str, value: float, kind: str) -> str:
    """Respell a cell that only its file settles, such as 1,234 or 01/02/2024."""
    if math.isnan(value):
        return text
    if kind == "date":
        return text if _PLAIN_DATE.match(text) else str(iso_dates(np.array([value]))[0])
    is_as_read = PLAIN_NUMBER.fullmatch(text) and float(text) == value
    is_open = text.strip()[-4:-3] in (".", ",")
    return repr(value) if is_open and not is_as_read else text
