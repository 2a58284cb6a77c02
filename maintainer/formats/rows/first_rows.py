"""Telling the rows around a table from its cases: titles, the header and units."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa

from maintainer.formats.cells.columns import BLANK, MISSING_QUANTITY, TEXT, Column, matching
from maintainer.formats.cells.dates import DATE
from maintainer.formats.cells.numbers import NUMBER
from maintainer.formats.guessing.column_types import CASE_ID, LABELS, words_of

HEAD_ROWS = 60
JUDGED_ROWS = 5000
_QUANTITY = f"{NUMBER}|{DATE}"
_BRACKETED = r"\(.+\)|\[.+\]"
_UNIT = (
    rf"{_BRACKETED}|(?:in )?(?i:[^\s<>#]*[\pL)]/\S+|1\S*/\pL+|°.*|%|[kmµμunpdcf]?(?:g|l|m|s|mol)"
    r"|[$€£]|mm ?hg|k?pa|bpm|i?u|[cfk]|deg.*|lbs?|min|h|d|y|yrs?|(?:year|month|week|day|hour)s?)"
)


def title_rows(rows: Sequence[Sequence[str]], header: bool | None) -> int:
    """Count the rows above the table: the empty ones, comments, and those with few cells.

    Without a header, a row as wide as the table is a case, however few of its cells are filled.
    """
    filled = [(place, count) for place, row in enumerate(rows) if (count := _filled(row))]
    counts = Counter(count for _, count in filled)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    for (place, count), (after, below) in pairwise(filled):
        row, above_names = rows[place], count < below and _could_name(rows[after])
        if len(row) == len(rows[filled[-1][0]]) and (header is False or _recurs(rows, place)):
            return place
        few = count == 1 < usual or (2 * count <= usual and len(row) != len(rows[after]))
        comment = row[0].startswith("#") and count < usual
        set_apart = after > place + 1 or count < below - 1 or 2 * count <= usual
        next_is_title = 2 * below <= usual and 2 * count <= usual and _could_name(row[:1])
        if not (few or comment or next_is_title or (above_names and set_apart)):
            return place
    return filled[-1][0] if filled else 0


def starts_with_a_case(cells: pa.Table, first: Sequence[str]) -> bool | None:
    """Tell a first row that is like the rest from one that names them. None if it is both."""
    if is_numbered(first):
        return False
    for_case = against = 0
    for name, column in zip(first, cells.columns, strict=True):
        head = Column(column[:JUDGED_ROWS])
        absent, own = head.holds(MISSING_QUANTITY), head.codes[0]
        quantity, recurs = matching(head.texts, _QUANTITY), head.counts[own] > 1
        if absent[own]:
            continue
        if not quantity[own] and 2 * head.counts[quantity].sum() >= head.counts[~absent].sum():
            return False
        if not recurs and names_a_role(name):
            return False
        if quantity[own] or recurs:
            for_case += 1
        elif 4 * len(head.texts) <= len(head):
            against += 1
    return None if for_case > against > 0 else for_case > against


def is_numbered(first: Sequence[str]) -> bool:
    """Tell if a row is 0, 1, 2 and so on: the names that pandas gives."""
    names = [name for name in first if name]
    return len(names) > 2 and names == list(map(str, range(len(names))))


def could_be_header(cells: pa.Table, above: Sequence[str]) -> bool:
    """Tell if the first row under a supposed header looks more like one than like a case."""
    row = [column[0].as_py() for column in cells.columns]
    if not all(row) or not _could_name(row) or any(map(names_a_role, above)):
        return False
    heads = [Column(column[:JUDGED_ROWS]) for column in cells.columns]
    if any(head.counts[head.codes[0]] > 1 for head in heads):
        return False
    return any(map(names_a_role, row)) or all(4 * len(h.texts) <= len(h) for h in heads)


def is_units_row(cells: pa.Table, names: Sequence[str]) -> bool:
    """Tell if the first row has units over named columns of numbers, and nothing of a case."""
    units = 0
    for name, column in zip(names, cells.columns, strict=True):
        head = Column(column[:HEAD_ROWS])
        own, numeric = head.codes[0], matching(head.texts, _QUANTITY)
        if head.holds(BLANK)[own]:
            continue
        if not name or numeric[own] or matching(head.texts, "[<>≤≥#].*")[own]:
            return False
        if 2 * head.counts[numeric].sum() > len(head):
            units += matching(head.texts, _UNIT)[own] and not head.holds(MISSING_QUANTITY)[own]
        elif not matching(head.texts, _BRACKETED)[own]:
            return False
    return bool(units)


def names_a_role(name: str) -> bool:
    """Tell if a cell is a usual name of the label or the id."""
    return words_of(name) in LABELS or bool(CASE_ID.fullmatch(words_of(name)))


def _recurs(rows: Sequence[Sequence[str]], place: int) -> bool:
    """Tell if each of a row's values stands in its column again, past any header below it."""
    below = [row for row in rows[place + 1 :] if len(row) == len(rows[place])]
    return all(
        any(row[at] == cell for row in below[1:]) for at, cell in enumerate(rows[place]) if cell
    )


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _could_name(row: Sequence[str]) -> bool:
    """Tell if a row's cells are different words."""
    words = [cell.strip() for cell in row if cell.strip()]
    return len(set(words)) == len(words) and not matching(pa.array(words, TEXT), _QUANTITY).any()
