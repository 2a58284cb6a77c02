"""Settling, from a file's own evidence, how it spells numbers and dates."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from maintainer.formats.cells.columns import SAMPLE, Column, as_text, mask, matching
from maintainer.formats.cells.dates import DATE, DOTTED, date_orders
from maintainer.formats.cells.numbers import NUMBER, ambiguous_numbers, decimal_proofs
from maintainer.formats.table import CaseFile, Notation

OPEN = "?"


def settle_notation(file: CaseFile) -> Notation:
    """Return what the file declares, with the decimal mark and date order of each column.

    A column's own values and the reading options decide, unless they are at odds; then the
    other columns, if they agree. Unused columns are settled too: a definition may come to use them.
    """
    notation: Notation = {name: file.declared.get(name, {}).copy() for name in file.columns}
    for name, mark in _decimals(file).items():
        notation[name]["decimal"] = mark
    for name, order in _orders(file).items():
        notation[name]["dates"] = order
    return {name: entry for name, entry in notation.items() if entry}


def with_stored_numbers_safe(file: CaseFile) -> CaseFile:
    """Spell a stored 1.234 as 1.2340 where the text beside it may set thousands apart."""
    cells = file.cells
    for name, mark in (_decimals(file) if file.text_lines else {}).items():
        if name in file.text_lines and mark != ".":
            texts = as_text(cells[name])
            at_risk = ambiguous_numbers(texts) & ~np.isin(file.lines, file.text_lines[name])
            safe = pc.if_else(at_risk, pc.replace_substring_regex(texts, r"\d$", r"\00"), texts)
            cells = cells.set_column(cells.column_names.index(name), name, safe)
    return file if cells is file.cells else replace(file, cells=cells)


def _decimals(file: CaseFile) -> dict[str, str]:
    written = _written_numbers(file)
    with_commas = {name for name, column in written.items() if _has_commas(column)}
    semicolons, asked = file.separator == ";", file.reading.decimal
    if not with_commas and not semicolons and asked != ",":
        return {}
    proven = {name: _marks(column) for name, column in written.items()}
    in_file = set().union(*proven.values())
    settled = {}
    for name, column in written.items():
        if name in file.text_lines and not ambiguous_numbers(column.texts).any():
            continue
        marks = proven[name] | {asked} if asked else proven[name] or in_file
        mark = min(marks) if len(marks) == 1 else OPEN
        if asked or mark == OPEN:
            doubtful = False
        elif proven[name]:
            doubtful = _is_outnumbered(column, mark)
        elif semicolons:  # other columns cannot turn a file's likely decimal mark into thousands
            doubtful = mark == "." and name in with_commas
        else:
            doubtful = mark == "," and name not in with_commas
        settled[name] = OPEN if doubtful else mark
    return settled


def _written_numbers(file: CaseFile) -> dict[str, Column]:
    """Return the columns of numbers, with only the cells that were written as text."""
    written = {}
    for name, column in file.columns.items():
        if name in file.text_lines:
            written[name] = Column(column.cells.filter(np.isin(file.lines, file.text_lines[name])))
        elif file.declared.get(name, {}).get("type") not in ("number", "native") and (
            column.simple_numbers is not None or _mostly(column, NUMBER)
        ):
            written[name] = column
    return written


def _marks(column: Column) -> set[str]:
    if column.simple_numbers is not None:
        first = {mark for mark, only in decimal_proofs(column.raw[:SAMPLE]).items() if only.any()}
        if first:
            return first
    return {mark for mark, only in decimal_proofs(column.texts).items() if only.any()}


def _is_outnumbered(column: Column, mark: str) -> bool:
    """Tell if fewer cells prove a decimal mark than it would turn into thousands."""
    if column.simple_numbers is not None:
        return False
    thousands = ambiguous_numbers(column.texts) & ~mask(pc.match_substring(column.texts, mark))
    proof = decimal_proofs(column.texts)[mark]
    return bool(column.counts[thousands].sum() > column.counts[proof].sum())


def _orders(file: CaseFile) -> dict[str, str]:
    """Give each column one order. Dates in the other are then faults."""
    proven: dict[str, Counter[str]] = {
        name: date_orders(column.texts, column.counts)
        for name, column in file.columns.items()
        if column.simple_numbers is None and _mostly(column, DATE)
    }
    in_file = set[str]().union(*proven.values())
    settled = {}
    for name, own in proven.items():
        dotted = matching(file.columns[name].texts, DOTTED).any()
        if file.reading.dates and not (own and dotted):
            settled[name] = str(file.reading.dates)
        elif own or len(in_file) == 1:
            settled[name] = own.most_common(1)[0][0] if own else min(in_file)
    return settled


def _mostly(column: Column, pattern: str) -> bool:
    """Tell if a fair part of the cells with digits are of one kind."""
    head = column.raw[:SAMPLE]
    digits = pc.utf8_trim_whitespace(head.filter(pc.match_substring_regex(head, r"\d")))
    return bool(3 * matching(digits, pattern).sum() > len(digits))


def _has_commas(column: Column) -> bool:
    """Tell if some number has a comma, or points that can only set thousands apart."""
    plain = column.plain_numbers is not None
    return not plain and bool(pc.match_substring_regex(column.raw, r",|\..*\.").true_count)
