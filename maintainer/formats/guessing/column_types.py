"""Guessing what one column holds, from its name and its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from maintainer.config import ColumnType
from maintainer.formats.cells.columns import (
    BLANK,
    ERROR_VALUE,
    MISSING_QUANTITY,
    SAMPLE,
    Column,
    matching,
)
from maintainer.formats.cells.dates import DATE, SHORT_YEAR
from maintainer.formats.cells.numbers import NUMBER, WITH_UNIT, parse_numbers
from maintainer.formats.table import ColumnNotation

ENOUGH_ROWS = 20  # below this, that every value differs says little
FEW_CATEGORIES = 12
_FEW_GRADES = 6
_NEARLY_ALL = 0.8
_SERIAL_DISTINCT = 0.9  # the least share of a serial column's rows that have a value of their own
_SPACES_IN_TEXT = 3  # on average; a category seldom has as many

LABELS = ("class", "label", "target", "diagnosis", "dx", "solution", "outcome")
_NUMBERED = "(?: ?(?:id|no|nr|nbr|num|number|code|key|ref))"
CASE_ID = re.compile(rf"id|uu?id|guid|(?:case|record|row|visit|encounter){_NUMBERED}")
FRAME_INDEX = re.compile(r"index|index level \d|unnamed 0|rownames")
ROW_NAME = re.compile(rf"case|record|row|key|no|nr|#|case ?name|{FRAME_INDEX.pattern}")
SUBJECT = re.compile(
    rf"mrn|pid|ssn|nhs{_NUMBERED}|medical record{_NUMBERED}?"
    rf"|(?:patient|pat|subject|person|participant){_NUMBERED}?|sample{_NUMBERED}+"
    rf"|(?:pt|u?subj|donor|client|member){_NUMBERED}"
)
_ALSO_WORDS = ("patient", "pat", "pid", "subject", "person", "participant")
OTHER_ID = re.compile(r".* id")
_CODE = re.compile(r".*\b(?:id|uuid|identifier|code|zip|zipcode|postcode)")
_NO_RESULT = rf"{ERROR_VALUE}|(?i:n[./]? ?[dk]\.?|not .+|no (?:data|result|sample)|pending|error)"
_MEASURED = f"{WITH_UNIT}|[<>≤≥]?=? ?(?:{NUMBER})"
_PERSONAL = re.compile(r".*\b(?:name|surname|phone|e ?mail|address)")
_OWN_NAME = re.compile(r"(?:patient|first|last|full|given|family|sur) ?name")


@dataclass(frozen=True)
class Kind:
    """A column's type and, where that is not plain to see, why."""

    type: ColumnType
    why: str = ""


CONSTANT = Kind("ignore", "it is constant")
COUNTER = Kind("ignore", "it numbers the rows")


def words_of(name: str) -> str:
    """Spell `PatientID` and `patient_id` as `patient id`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_subjects(name: str, column: Column) -> bool:
    """Tell a column of patients from one like `patient: yes, no` or `subject: maths, art`."""
    if not SUBJECT.fullmatch(words := words_of(name)):
        return False
    few = len(column.texts) <= min(FEW_CATEGORIES, len(column) / 4)
    return not (few and words in _ALSO_WORDS)


def all_differ(column: Column) -> bool:
    """Tell if every row has a value of its own."""
    return len(column.texts.unique()) == len(column) and not column.holds(BLANK).any()


def counts_rows(column: Column) -> bool:
    """Tell if a column holds each whole number from 0 or 1 on once, in any order."""
    values = column.plain_numbers
    if values is None or values.min() not in (0, 1) or np.ptp(values) != len(column) - 1:
        return False
    return not (values % 1).any() and len(np.unique(values)) == len(column)


def is_serial(column: Column) -> bool:
    """Tell if a column holds long whole numbers that seldom repeat, as record numbers do."""
    head = column.raw[:SAMPLE]
    if len(column) < ENOUGH_ROWS or len(column.raw) < _SERIAL_DISTINCT * len(column):
        return False
    return bool(matching(head, r"\d+").all() and matching(head, r"\d{6,}").mean() > _NEARLY_ALL)


def has_leading_zeros(column: Column) -> bool:
    """Tell if some cells are like 007."""
    return bool(matching(column.raw[:SAMPLE], r"0\d{2,}").any())


def guess_kind(name: str, column: Column, declared: ColumnNotation, missing: Sequence[str]) -> Kind:
    """Guess a column's type. A column of numbers stays one despite a stray word."""
    stated = declared.get("type")
    if stated in ("weight", "key"):
        return Kind("ignore", f"it holds the cases' {stated}s")
    words = words_of(name)
    if CASE_ID.fullmatch(words) or _OWN_NAME.fullmatch(words) or names_subjects(name, column):
        return Kind("ignore", "it is an identifier")
    if FRAME_INDEX.fullmatch(words) and (words != "index" or _could_count(column)):
        return COUNTER
    if stated not in ("category", "date") and _holds_codes(words, column):
        return _categories(column, identifying=True)
    if name == "column_1" and stated not in ("date", "category") and is_serial(column):
        return Kind("ignore", "it looks like an identifier")
    if stated == "date":
        return Kind("date")
    if stated in ("category", "boolean"):
        return CONSTANT if _is_constant(column) else Kind("category")
    return _numbers(column) if stated == "number" else _by_cells(column, missing)


def _by_cells(column: Column, missing: Sequence[str]) -> Kind:
    quantity = _quantity(column, missing)
    if quantity == "date":
        return CONSTANT if _is_constant(column) else Kind("date")
    has_few_values = 1 < len(column.raw) <= min(FEW_CATEGORIES, len(column) / 4)
    if quantity and has_few_values and has_leading_zeros(column):
        return Kind("category", "a few codes with leading zeros")
    if quantity:
        return _numbers(column)
    kind = _categories(column)
    if kind.type == "category" and _rows_with(column, _MEASURED) >= len(column) / 5:
        return Kind("category", "numbers with words or units, so their order does not count")
    return kind


def _could_count(column: Column) -> bool:
    values = column.plain_numbers
    return values is not None and bool((values >= 0).all()) and not (values % 1).any()


def _rows_with(column: Column, pattern: str) -> int:
    return int(column.counts[matching(column.texts, pattern)].sum())


def _holds_codes(words: str, column: Column) -> bool:
    """Tell `ward_id` and `email` from a quantity of the same name, such as a word's frequency."""
    numbers = column.simple_numbers
    if _CODE.fullmatch(words):
        return numbers is None or not np.nansum(numbers % 1) or words.endswith("code")
    return bool(_PERSONAL.fullmatch(words)) and (numbers is None or is_serial(column))


def _is_constant(column: Column) -> bool:
    return len(column.texts.unique()) == 1


def _quantity(column: Column, missing: Sequence[str]) -> str | None:
    if column.simple_numbers is not None:
        return "number"
    given = ~column.holds([*MISSING_QUANTITY, *map(str.lower, missing)])
    rows = int(column.counts[given].sum())
    numbers = matching(column.texts, NUMBER)
    words, values = given & ~numbers, numbers.sum()
    if values > 2 and not (words & ~matching(column.texts, _NO_RESULT)).any():
        return "number"
    if values > max(FEW_CATEGORIES, 4 * int(words.sum())):
        return "number"
    if 2 * column.counts[numbers].sum() >= rows and values:
        # In "1, 2, 3, more" the word is a grade like the others, and no slip.
        usual = words.any() and column.counts[words].min() >= max(3, rows / 20)
        return None if usual and values <= _FEW_GRADES else "number"
    if 2 * _rows_with(column, f"{DATE}|{SHORT_YEAR}") > rows:
        return "date"
    return "number" if _has_one_unit(column, rows) else None


def _has_one_unit(column: Column, rows: int) -> bool:
    """Tell if most cells are many different numbers, nearly all with the same unit or none."""
    measured = matching(column.texts, _MEASURED)
    counts = column.counts[measured]
    if measured.sum() <= _FEW_GRADES or 2 * counts.sum() <= rows:
        return False
    units = pc.replace_substring_regex(column.texts.filter(measured), r"[-+\d., <>≤≥=]", "")
    named = ~matching(units, "")
    by_unit = np.bincount(np.asarray(units.dictionary_encode().indices)[named], counts[named])
    return bool(by_unit.max(initial=0) >= _NEARLY_ALL * by_unit.sum())


def _numbers(column: Column) -> Kind:
    values = column.simple_numbers
    if values is None:
        values = parse_numbers(column.texts, ".")
        if (np.isnan(values) & ~column.holds(MISSING_QUANTITY)).any():
            return Kind("number")
    if np.isnan(values).all():
        return Kind("ignore", "it is empty")
    if values.min() == values.max():
        return CONSTANT
    if len(column) >= ENOUGH_ROWS and counts_rows(column):
        return COUNTER
    return Kind("number")


def _categories(column: Column, identifying: bool = False) -> Kind:
    places, keys = column.categories()
    rows = column.counts[places >= 0].sum()
    if rows < min(2, len(column)):
        return Kind("ignore", "it has one value only" if rows else "it is empty")
    if _is_constant(column):
        return CONSTANT
    if 2 * len(keys) > rows:
        if pc.mean(pc.count_substring(keys, " ")).as_py() >= _SPACES_IN_TEXT:
            return Kind("ignore", "it is free text")
        if identifying:
            return Kind("ignore", "it is an identifier")
        if rows >= ENOUGH_ROWS and len(keys) > _NEARLY_ALL * rows:
            return Kind("ignore", "nearly every value differs")
    return Kind("category")
