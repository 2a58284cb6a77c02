"""Fitting a further file to a base, and saying what it brings that the base has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from maintainer.config import Definition, Reading
from maintainer.formats.cells.columns import BLANK, TEXT, Column, find_column
from maintainer.formats.cells.quantities import shown
from maintainer.formats.features import category_names, category_places, class_codes
from maintainer.formats.guessing.cautions import FLATTENED, unlabelled_caution
from maintainer.formats.naming import respelled
from maintainer.formats.rows.header import placed_names
from maintainer.formats.table import CaseFile, CaseTable
from maintainer.plan.proposal import Scaling

_LISTED = 5


def reading_for(columns: list[str], reading: Reading) -> Reading:
    """Expect no header of a file for a base that had none."""
    headerless = reading.header is None and columns == placed_names(len(columns))
    return reading.model_copy(update={"header": False}) if headerless else reading


def with_omitted(file: CaseFile, columns: Sequence[str], id: str | None) -> CaseFile:
    """Add the columns that a file says are empty by leaving them out, or nameless."""
    absent = [name for name in columns if not find_column(name, file.columns)]
    cells, notes = file.cells, file.notes
    if file.unit == "case":
        parents = [own for own in file.columns if any(n.startswith(f"{own}.") for n in absent)]
        cells = cells.drop_columns([own for own in parents if file.columns[own].holds([""]).all()])
        if any(own != file.key and not find_column(own, columns) for own in cells.column_names):
            return file  # a misspelling, which `admit` words
        absent = [name for name in absent if name != find_column(id or "", columns)]
        notes += (f"Not given, and so missing: {', '.join(absent)}.",)
    else:
        absent = [name for name in absent if name in placed_names(file.width)]
    for name in absent:
        cells = cells.append_column(name, pa.repeat(pa.scalar("", TEXT), len(file)))
    return replace(file, cells=cells, notes=notes) if absent else file


def novelties(known: CaseTable, added: CaseTable, definition: Definition) -> list[str]:
    """Word the classes, categories and spellings that are new, and columns that start to vary.

    Whatever is new to a whole base is also new to any part of it.
    """
    definition = respelled(definition, added.cells.column_names)
    notes: list[str] = []
    for name in (definition.label, *category_names(definition)):
        notes += _new_values(known.columns[name], added.columns[name], name, definition)
    for name, kind in definition.columns.items():
        if kind == "ignore" and _starts_to_vary(known.columns[name], added.columns[name]):
            notes.append(f"{name} is left out, but no longer constant. To use it, give it a type.")
    return notes


def unlabelled(added: CaseTable, definition: Definition) -> Iterator[str]:
    """Count the cases that have no label."""
    definition = respelled(definition, added.cells.column_names)
    return unlabelled_caution(class_codes(added.columns[definition.label], definition)[0])


def flattened_ranges(known: Scaling, added: Scaling) -> Iterator[str]:
    """Word each range that new values dwarf."""
    for name, (least, greatest) in added.items():
        low, high = known.get(name, (least, greatest))
        if 0 < high - low < FLATTENED * (max(high, greatest) - min(low, least)):
            outlier = greatest if greatest - high > low - least else least
            yield (
                f"{name}: the outlier {outlier:g} flattens the range, which was {low:g} to "
                f"{high:g}. If it is a slip, correct it with `revise`."
            )


def _new_values(known: Column, added: Column, name: str, definition: Definition) -> Iterator[str]:
    known_places, known_keys = category_places(known, name, definition)
    places, keys = category_places(added, name, definition)
    usual = dict(zip(known_keys, known.spellings(known_places), strict=True))
    own = dict(zip(keys, added.spellings(places), strict=True))
    if new := [shown(text) for key, text in own.items() if key not in usual]:
        more = f" and {len(new) - _LISTED:,} more" if len(new) > _LISTED else ""
        kind = "classes" if name == definition.label else "categories"
        yield f"New {kind} in {name}: {', '.join(new[:_LISTED])}{more}."
    seen, usual = set(known.texts.to_pylist()), own | usual
    for text, place in zip(added.texts.to_pylist(), places.tolist(), strict=True):
        if place >= 0 and text not in seen and text != usual[keys[place]]:
            yield (
                f"{name}: {shown(text)} is read as {shown(usual[keys[place]])}. "
                "If they differ, list the column under exact."
            )
            return


def _starts_to_vary(known: Column, added: Column) -> bool:
    before = known.categories()[1]
    if len(before) > 1 or (len(before) and np.sum(known.counts[~known.holds(BLANK)]) < 2):
        return False
    return bool({*added.categories()[1].to_pylist()} - {*before.to_pylist()})
