"""Telling the rows around a table from its cases: titles, the header, units and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa

from maintainer.formats.columns import MISSING_QUANTITY, TEXT, Column, matching
from maintainer.formats.dates import DATE
from maintainer.formats.kinds import CASE_ID, LABELS, words_of
from maintainer.formats.numbers import NUMBER

HEAD_ROWS = 60
_JUDGED_ROWS = 5000
_QUANTITY = f"{NUMBER}|{DATE}"
_SUMMARY = re.compile(r"(?:grand |sub ?)?totals?|sum|summe|gesamt|average|mean", re.IGNORECASE)
_UNIT = re.compile(r"\(.+\)|\[.+\]")


def title_rows(rows: Sequence[Sequence[str]]) -> int:
    """Count the rows above the table: the empty ones, comments, and those with few cells."""
    filled = [(place, count) for place, row in enumerate(rows) if (count := _filled(row))]
    counts = Counter(count for _, count in filled)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    for (place, count), (after, below) in pairwise(filled):
        row, above_names = rows[place], count < below and _could_name(rows[after])
        few = count == 1 < usual or (2 * count <= usual and len(row) != len(rows[after]))
        comment = row[0].startswith("#") and count < usual
        set_apart = after > place + 1 or count < below - 1 or 2 * count <= usual
        next_is_title = 2 * below <= usual and 2 * count <= usual and _could_name(row[:1])
        if not (few or comment or next_is_title or (above_names and set_apart)):
            return place
    return filled[-1][0] if filled else 0


def starts_with_a_case(cells: pa.Table, first: Sequence[str]) -> bool | None:
    """Tell a first row that is like the rest from one that names them. None if it is both."""
    names = [name for name in first if name]
    if names[:3] == ["0", "1", "2"] and len(set(names)) == len(names):
        return False  # the names that pandas gives
    for_case = against = 0
    for name, column in zip(first, cells.columns, strict=True):
        head = Column(column[:_JUDGED_ROWS])
        absent, own = head.holds(MISSING_QUANTITY), head.codes[0]
        quantity, recurs = matching(head.texts, _QUANTITY), head.counts[own] > 1
        if absent[own]:
            continue
        if not quantity[own] and 2 * head.counts[quantity].sum() >= head.counts[~absent].sum():
            return False
        if not recurs and (words_of(name) in LABELS or CASE_ID.fullmatch(words_of(name))):
            return False
        if quantity[own] or recurs:
            for_case += 1
        elif 4 * len(head.texts) <= len(head):
            against += 1
    return None if for_case > against > 0 else for_case > against


def is_units_row(cells: pa.Table) -> bool:
    """Tell if the first row has words over each column of numbers, and nothing else."""
    worded = 0
    for column in cells.columns:
        head = Column(column[:HEAD_ROWS])
        text = head.texts[head.codes[0]].as_py()
        numeric = matching(head.texts, _QUANTITY)
        if 2 * head.counts[numeric].sum() > len(head) and not numeric[head.codes[0]]:
            worded += text not in ("", "?")
        elif text and not _UNIT.fullmatch(text):
            return False
    return worded > 0


def is_summary_row(cells: pa.Table, row: int) -> bool:
    """Tell if a row is a word such as Total, with numbers and gaps where others have text."""
    texts = [column[row].as_py().strip() for column in cells.columns]
    words = [place for place, text in enumerate(texts) if _SUMMARY.fullmatch(text.rstrip(":"))]
    if len(words) != 1 or any(texts[: words[0]]):
        return False
    alone = cells.column(words[0]).to_pylist().count(cells.column(words[0])[row].as_py()) == 1
    rest = pa.array(texts[words[0] + 1 :], TEXT)
    return bool(alone and len(rest) and matching(rest, f"{NUMBER}|").all())


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _could_name(row: Sequence[str]) -> bool:
    """Tell if a row's cells are different words."""
    words = [cell.strip() for cell in row if cell.strip()]
    return len(set(words)) == len(words) and not matching(pa.array(words, TEXT), _QUANTITY).any()
