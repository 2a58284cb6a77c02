"""Printing. Whatever a user typed stays text: it is never markup, and never a terminal escape."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import click
lazy from pydantic_core import to_json
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

lazy from maintainer.workflow.results import CaseView, ChangeView

PIPED_WIDTH = 200
SHORT_TEXT = 20  # a column of such texts keeps its width, and the others wrap
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {
    ("Status", "pending"): "yellow",
    ("Status", "committed"): "green",
    ("Status", "blocked"): "red",
    ("Status", "failed"): "red",
}


def plain(text: object) -> str:
    """Spell out control characters, and those that reorder text."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(*lines: str, err: bool = False) -> None:
    """Print lines unwrapped, so that paths and commands can be copied."""
    for line in lines:
        click.echo(plain(line), err=err)


def print_json(result: object) -> None:
    """Print a result as JSON in ASCII, which no terminal or code page can misread."""
    click.echo(to_json(result, indent=2, ensure_ascii=True).decode())


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. Counts stand to the right, and a list in a cell takes a line an item."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, header in enumerate(headers):
        column = [row[place] for row in rows]
        is_count = any(isinstance(value, int | float) for value in column)
        table.add_column(
            Text(plain(header)),
            justify="right" if is_count else "left",
            overflow="fold",
            no_wrap=all(len(_cell(value)) <= SHORT_TEXT for value in (header, *column)),
        )
    for row in rows:
        styled = zip(headers, map(_cell, row), strict=True)
        table.add_row(*(Text(text, _COLOURS.get((header, text), "")) for header, text in styled))
    console = Console()
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    console.print(table)


def when(moment: datetime | None) -> str:
    """Spell a stored time."""
    return f"{moment:%Y-%m-%d %H:%M}" if moment else ""


def case_name(case: CaseView | ChangeView) -> str:
    """Spell a case's id, and say if it is artificial."""
    return f"{case.id} [artificial]" if case.artificial else case.id


def cells(values: Mapping[str, str]) -> str:
    """Spell a case's values on one line."""
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(plain, value))
    if isinstance(value, float):
        return f"{value:.1f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else plain(value)
