"""Where a case differs from the kept cases that stand in for it."""

from dataclasses import dataclass

from maintainer.config import Definition
from maintainer.formats.cells.columns import name_key
from maintainer.workflow.results import ChangeView

MOST_COLUMNS = 40


@dataclass(frozen=True)
class Columns:
    """The columns to show beside the ids, with the solution first."""

    label: str | None
    shown: list[str]
    left_out: int


def columns_of(changes: list[ChangeView], definition: Definition) -> Columns:
    """Choose the columns for a page. Of a wide base's, those that differ most often are shown."""
    names = next((list(change.values) for change in changes if change.values), [])
    label = next((name for name in names if name_key(name) == name_key(definition.label)), None)
    apart = {name_key(definition.label), name_key(definition.id or "")}
    others = [name for name in names if name_key(name) not in apart]
    telling = set(sorted(others, key=lambda name: -_differences(changes, name))[:MOST_COLUMNS])
    shown = [name for name in others if name in telling]
    return Columns(label, [label, *shown] if label else shown, len(others) - len(shown))


def _differences(changes: list[ChangeView], name: str) -> int:
    pairs = ((change, other) for change in changes for other in change.stand_ins)
    return sum(change.values.get(name) != other.values.get(name) for change, other in pairs)
