"""Testing conditions on stored cells, and reading one from a command line."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from maintainer.arrays import Floats, Ints, Mask
from maintainer.config import Condition, Definition, checked
from maintainer.errors import SettingsError, unknown
from maintainer.formats.cells.columns import TEXT, find_column, keys_of, matching
from maintainer.formats.cells.dates import DATE, parse_dates
from maintainer.formats.cells.numbers import parse_numbers
from maintainer.formats.features import category_codes, holds_dates, quantity_values
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseTable

_ORDERINGS = {
    "above": np.greater,
    "below": np.less,
    "at_least": np.greater_equal,
    "at_most": np.less_equal,
}
_SYMBOLS = {
    **{">": "above", "<": "below", ">=": "at_least", "<=": "at_most"},
    **{"=": "equals", "==": "equals", "is": "equals", "in": "one_of"},
}
_TEST = r"equals|one[ _]of|above|below|at[ _]least|at[ _]most|outside"
_QUOTED = r""""[^"]*"|'[^']*'"""
_CONDITIONS = [  # "is" and "in" come last, since they are also words in column names
    re.compile(rf"((?:{_QUOTED})\s*|.+?)({test})(.+)", re.IGNORECASE | re.DOTALL)
    for test in (rf"\s(?:is\s+)?(?:{_TEST})\s|[<>=]=|[<>=]", r"\sis\s", r"\sin\s")
]
_NOT_A_TEST = re.compile(r"!=|<>|=[<>]")


def evaluate_conditions(
    table: CaseTable, definition: Definition, conditions: Sequence[Condition]
) -> Ints:
    """Return the table's rows by conditions: 1 holds, -1 fails, 0 the value is missing.

    A condition may name any column, used or not.
    """
    definition = respelled(definition, table.cells.column_names)
    outcomes = np.zeros((len(table), len(conditions)), np.int8)
    for place, condition in enumerate(conditions):
        holds, known = _test(table, definition, condition)
        outcomes[:, place] = np.where(holds, 1, -1) * known
    return outcomes


def parse_condition(text: str) -> Condition:
    """Read `age below 18`, `age < 18`, `sex = f`, `dx one of a, b` or `t outside 36 to 38`."""
    parts = next((found for form in _CONDITIONS if (found := form.fullmatch(text.strip()))), None)
    if parts is None or "\n" in parts[0] or _NOT_A_TEST.search(re.sub(_QUOTED, "", text)):
        raise SettingsError(
            f"Cannot read the condition {text!r}. Give a column, a test and a value, as in "
            "'age below 18'. Tests: equals, one of, above, below, at least, at most, outside."
        )
    word = "_".join(re.sub(r"^is\s+", "", parts[2].strip().lower()).split())
    test = _SYMBOLS.get(word, word)
    value: object = _unquoted(parts[3])
    if test == "one_of":
        value = [_unquoted(item) for item in re.findall(rf"\s*({_QUOTED}|[^,]+)", parts[3])]
    elif test == "outside":
        value = re.split(r"(?<!\s)(?:\s+to\s+|\s*\.\.\s*)|,\s+", parts[3].strip())
    return checked(Condition, {"column": _unquoted(parts[1]), test: value}, f"{text!r}")


def wanted_words(condition: Condition) -> list[str]:
    """Return the values that `equals` or `one_of` asks for, as text."""
    wanted = condition.one_of or (() if condition.equals is None else (condition.equals,))
    return [value if isinstance(value, str) else f"{value:.15g}" for value in wanted]


def compared_as(table: CaseTable, definition: Definition, name: str, condition: Condition) -> str:
    """Tell whether a condition compares a column's numbers, dates or categories."""
    kind = definition.columns.get(name, "ignore")
    if kind in ("number", "date"):
        return kind
    if words := wanted_words(condition):
        is_dated = kind == "ignore" and _are_dates(words) and holds_dates(table, name)
        return "date" if is_dated else "category"
    bounds = [str(bound) for test in _ORDERINGS if (bound := getattr(condition, test))]
    return "date" if _are_dates(bounds) or holds_dates(table, name) else "number"


def _are_dates(words: list[str]) -> bool:
    return bool(words) and bool(matching(pa.array(words, TEXT), DATE).all())


def _test(table: CaseTable, definition: Definition, condition: Condition) -> tuple[Mask, Mask]:
    name = find_column(condition.column, table.columns)
    if name is None:
        raise SettingsError(unknown("column", condition.column, table.columns))
    kind = compared_as(table, definition, name, condition)
    if kind == "category":
        codes, keys = category_codes(table.columns[name], name, definition)
        wanted = set(keys_of(wanted_words(condition), name in definition.exact))
        return np.isin(codes, [i for i, key in enumerate(keys) if key in wanted]), codes >= 0
    values = quantity_values(table, name, kind, definition)
    return _compare(values, kind, condition), ~np.isnan(values)


def _compare(values: Floats, kind: str, condition: Condition) -> Mask:
    if condition.outside:
        low, high = (_bound(bound, kind, condition) for bound in condition.outside)
        return (values < low) | (values > high)
    for test, compare in _ORDERINGS.items():
        if (bound := getattr(condition, test)) is not None:
            return np.asarray(compare(values, _bound(bound, kind, condition)))
    return np.isin(values, [_bound(word, kind, condition) for word in wanted_words(condition)])


def _bound(given: float | str, kind: str, condition: Condition) -> float:
    parse = parse_dates if kind == "date" else parse_numbers
    value = float(parse(pa.array([str(given).strip()], TEXT), None)[0])
    if np.isnan(value):
        example = "2024-01-31" if kind == "date" else "1234.5"
        raise SettingsError(f"In '{condition}', give a {kind} such as {example}, not {given!r}.")
    return value


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
