"""Telling totals, averages and footnotes from cases. What could be either is refused."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from maintainer.arrays import Floats, Ints
from maintainer.formats.cells.columns import MISSING_QUANTITY, SAMPLE, TEXT, Column, matching
from maintainer.formats.cells.numbers import NUMBER, parse_numbers
from maintainer.formats.rows.first_rows import JUDGED_ROWS
from maintainer.formats.rows.header import without_rows
from maintainer.formats.table import CaseFile

_TOTAL = r"(?:grand |sub ?|(.+) )?totals?|sum|summe|gesamt"
_MEAN = "average|avg|mean|mittelwert"
_STATISTIC = r"median|sd|std|st(?:d|andard)?\.? ?dev(?:iation)?|min(?:imum)?|max(?:imum)?|count"
_REMARK = r"(?: ?\(.*\))?:?"
_SUMMARY = rf"(?i:(?:{_TOTAL}|{_MEAN}|{_STATISTIC}){_REMARK})"
_FOOTNOTE = re.compile(r"[*†‡#].*\w.*|(?:source|note)s?\b.+|\S+(?:\s+\S+){3,}", re.I | re.S)
_FOOT_ROWS = 30
_DOUBT = "this could be a summary or a case. Delete it, or keep it by --header or --no-header"


def without_summaries(file: CaseFile) -> CaseFile:
    """Leave out totals that add up, and the summaries and notes under the last case."""
    words = _summary_words(file)
    totals = _proven_totals(file, words)
    foot = _foot(file, words, totals)
    judged = {*totals, *foot}
    notes = [row for row in foot if row not in words]
    stated = [row for row in foot if row in words and row not in totals]
    partial = [row for row in stated if _has_gap(file, row, words[row])]
    whole = [row for row in stated if row not in partial]
    if len(foot) - len(notes) < 2:
        whole = [row for row in whole if _could_sum_up(file, row, words[row])]
    whole += [row for row in words if row not in judged and _closes_group(file, row, words)]
    if file.reading.header is not None:
        lines = file.lines[sorted([*notes, *partial, *whole])]
        kept = [f"Kept: {file.unit} {line}, though it may be no case." for line in lines]
        file = replace(file, notes=(*file.notes, *kept)) if kept else file
        notes, partial, whole = [], [], []
    if whole:
        file = replace(file, faults=(*file.faults, *((int(file.lines[r]), _DOUBT) for r in whole)))
    summaries, footnotes = file.lines[[*totals, *partial]], file.lines[notes]
    for lines, taken_for in ((summaries, "a summary"), (footnotes, "a footnote")):
        if len(lines):
            file = without_rows(file, np.isin(file.lines, lines), taken_for)
    return file


def _summary_words(file: CaseFile) -> dict[int, str]:
    """Return each row that has a word such as Total and else only numbers, with its column."""
    found: dict[int, str] = {}
    for name, column in file.columns.items():
        if column.plain_numbers is None and (named := matching(column.texts, _SUMMARY)).any():
            rows = np.flatnonzero(named[column.codes])[-JUDGED_ROWS:]
            for other in file.cells.drop_columns(name).columns:
                cells = Column(other.take(rows))
                bare = matching(cells.texts, f"{NUMBER}|#.*") | cells.holds(MISSING_QUANTITY)
                rows = rows[bare[cells.codes]]
            found |= dict.fromkeys(rows.tolist(), name)
    return dict(sorted(found.items())) if len(file.columns) > 1 else {}


def _proven_totals(file: CaseFile, words: dict[int, str]) -> list[int]:
    """Return the totals whose sums are right, of all rows above or of those since the last."""
    totals: list[int] = []
    for row, name in words.items():
        if _total_in(file, name, row) and (
            _is_alone(file, name, row) or (len(words) <= _FOOT_ROWS and _has_gap(file, row, name))
        ):
            group = np.arange(max(totals, default=-1) + 1, row)
            if _adds_up(file, row, group) or _adds_up(file, row, np.delete(np.arange(row), totals)):
                totals.append(row)
    return totals


def _total_in(file: CaseFile, name: str, row: int) -> re.Match[str] | None:
    return re.fullmatch(f"(?:{_TOTAL}){_REMARK}", _cell(file, name, row), re.I)


def _closes_group(file: CaseFile, row: int, words: dict[int, str]) -> bool:
    """Tell if a row is the only `flu Total`, and stands under a `flu`."""
    name = words[row]
    total = _total_in(file, name, row) if row and _is_alone(file, name, row) else None
    return total is not None and total[1] == _cell(file, name, row - 1)


def _foot(file: CaseFile, words: dict[int, str], totals: list[int]) -> list[int]:
    """Return the last rows, as far up as each is a summary or a note."""
    foot = []
    for row in range(len(file) - 1, max(len(file) - _FOOT_ROWS, 1), -1):
        filled = [name for name in file.columns if _cell(file, name, row)]
        if row in words:
            fits = row in totals or _is_alone(file, words[row], row)
        else:
            fits = filled == list(file.columns)[:1] and _is_note(file, filled[0], row, words)
        if not fits:
            break
        foot.append(row)
    return foot


def _is_note(file: CaseFile, name: str, row: int, words: dict[int, str]) -> bool:
    text = _cell(file, name, row)
    worded = _FOOTNOTE.fullmatch(text) or (row - 1 in words and " " in text)
    last = list(file.columns)[-1]
    cases = (above for above in range(min(row, _FOOT_ROWS)) if _cell(file, last, above))
    usual = any(_FOOTNOTE.fullmatch(_cell(file, name, case)) for case in cases)
    return bool(worded) and name != last and not usual and _is_alone(file, name, row)


def _could_sum_up(file: CaseFile, row: int, name: str) -> bool:
    word = _cell(file, name, row)
    if re.fullmatch(f"(?:{_MEAN}){_REMARK}", word, re.I):
        return _adds_up(file, row, np.arange(row), mean=True)
    return bool(_total_in(file, name, row))


def _adds_up(file: CaseFile, row: int, rows: Ints, *, mean: bool = False) -> bool:
    """Tell if most of a row's numbers are the sums or means of some rows, but for rounding."""
    right = []
    for column in file.columns.values():
        text = column.texts[column.codes[row]].as_py()
        if matching(pa.array([text], TEXT), NUMBER)[0]:
            texts = column.texts.take(column.codes[np.append(rows, row)])
            readings = (parse_numbers(texts, mark) for mark in ".,")
            digits = len(re.sub(r"^[^.,]*[.,]?", "", text))
            right.append(any(_is_result(v[-1], v[:-1], digits, mean) for v in readings))
    return 2 * sum(right) > len(right)


def _is_result(stated: float, values: Floats, digits: int, mean: bool) -> bool:
    known = values[~np.isnan(values)]
    if np.count_nonzero(known) < 2:
        return False
    return bool(abs((known.mean() if mean else known.sum()) - stated) <= 0.5 * 0.1**digits)


def _has_gap(file: CaseFile, row: int, worded: str) -> bool:
    """Tell if a row lacks a value in a column where all the first cases have one."""
    first = min(SAMPLE, max(2, row - _FOOT_ROWS))
    return any(
        not _cell(file, name, row) and not column.holds([""])[column.codes[:first]].any()
        for name, column in file.columns.items()
        if name != worded and (column.simple_numbers is None or name == list(file.columns)[-1])
    )


def _is_alone(file: CaseFile, name: str, row: int) -> bool:
    column = file.columns[name]
    return bool(column.counts[column.codes[row]] == 1)


def _cell(file: CaseFile, name: str, row: int) -> str:
    return str(file.cells[name][row].as_py().strip())
