"""Settling, from a file's own evidence, how it spells numbers and dates."""

import pyarrow.compute as pc

from maintainer.formats.columns import SAMPLE, Column, matching
from maintainer.formats.dates import DATE, date_orders
from maintainer.formats.numbers import NUMBER, decimal_marks
from maintainer.formats.table import CaseFile, Notation

OPEN = "?"


def settle_notation(file: CaseFile) -> Notation:
    """Return what the file declares, with the decimal mark and date order of each column.

    A column's own values decide; then the reading options; then the other columns, if they
    agree. Unused columns are settled too, since a definition may come to use them.
    """
    notation: Notation = {name: file.declared.get(name, {}).copy() for name in file.columns}
    for name, mark in _decimals(file).items():
        notation[name]["decimal"] = mark
    for name, order in _orders(file).items():
        notation[name]["dates"] = order
    return {name: entry for name, entry in notation.items() if entry}


def _decimals(file: CaseFile) -> dict[str, str]:
    written = {
        name: column
        for name, column in file.columns.items()
        if file.declared.get(name, {}).get("type") not in ("number", "native")
        and (column.simple_numbers is not None or _mostly(column, NUMBER))
    }
    with_commas = {name for name, column in written.items() if _has_commas(column)}
    semicolons, asked = file.separator == ";", file.reading.decimal
    if not with_commas and not semicolons and asked != ",":
        return {}
    proven = {name: _marks(column) for name, column in written.items()}
    settled = _settled(proven, asked)
    for name, mark in list(settled.items()):
        # Other columns' word is not enough to read a file's likely decimal mark as thousands.
        doubtful = semicolons and mark == "." and name in with_commas
        doubtful |= not semicolons and mark == "," and name not in with_commas
        if doubtful and not asked and len(proven[name]) != 1:
            del settled[name]
    return {name: settled.get(name, OPEN) for name in written}


def _marks(column: Column) -> set[str]:
    if column.simple_numbers is not None and (first := decimal_marks(column.raw[:SAMPLE])):
        return first
    return decimal_marks(column.texts)


def _orders(file: CaseFile) -> dict[str, str]:
    dated = {
        name: column
        for name, column in file.columns.items()
        if column.simple_numbers is None and _mostly(column, DATE)
    }
    proven = {name: date_orders(column.texts) for name, column in dated.items()}
    return _settled(proven, file.reading.dates)


def _settled(proven: dict[str, set[str]], asked: str | None) -> dict[str, str]:
    in_file = set().union(*proven.values())
    fallback = {asked} if asked else in_file
    choices = {name: own if len(own) == 1 else fallback for name, own in proven.items()}
    return {name: min(choice) for name, choice in choices.items() if len(choice) == 1}


def _mostly(column: Column, pattern: str) -> bool:
    """Tell if a fair part of the cells with digits are of one kind."""
    head = column.raw[:SAMPLE]
    digits = pc.utf8_trim_whitespace(head.filter(pc.match_substring_regex(head, r"\d")))
    return bool(3 * matching(digits, pattern).sum() > len(digits))


def _has_commas(column: Column) -> bool:
    """Tell if some number has a comma, or points that can only set thousands apart."""
    plain = column.plain_numbers is not None
    return not plain and bool(pc.match_substring_regex(column.raw, r",|\..*\.").true_count)
