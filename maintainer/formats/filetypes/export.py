"""What every writer needs to know of the table that it writes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.config import Definition
from maintainer.formats.cells.columns import TEXT, as_text
from maintainer.formats.cells.dates import iso_dates
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.numbers import plain_numbers
from maintainer.formats.cells.quantities import quantities
from maintainer.formats.features import notations_in, quantity_values, unused_dates
from maintainer.formats.table import CaseFile, CaseTable, ColumnNotation
from maintainer.plan.proposal import Scaling

SCALING = "maintainer.scaling"
DIGEST = "sha256"  # of an export as it was written, which tells it from one that was edited


@dataclass(frozen=True)
class Export:
    """A table on its way to a file."""

    name: str
    table: CaseTable
    definition: Definition
    scaling: Scaling | None

    def declared(self, name: str) -> str | None:
        """Return the type that the base's first file gave a column, if its cells still fit."""
        kind = self.table.notations[0].get(name, {}).get("type") if self.table.notations else None
        unfit = (
            kind in ("number", "native", "weight")
            and self.table.columns[name].plain_numbers is None
        )
        return None if unfit else kind

    def kind(self, name: str) -> str:
        """Return number, date, category or text: what a typed format should call a column."""
        used = "category" if name == self.definition.label else self._types.get(name)
        if used not in (None, "ignore"):
            return str(used)
        kinds = {"number": "number", "native": "number", "category": "category"}
        return kinds.get(self.declared(name) or "", "text")

    def is_numeric(self, name: str) -> bool:
        """Tell if a format that has numbers may store a column's plain digits as such."""
        return self.kind(name) == "number" or self.declared(name) in ("number", "native")

    def plain_numbers(self, name: str) -> pa.Array:
        """Return a column's numbers with a decimal point and their own digits, or null."""
        column = self.table.columns[name]
        values = quantity_values(self.table, name, "number", self.definition)
        plain = pa.nulls(len(column), TEXT)
        for notation, rows in notations_in(self.table, name, self.definition):
            own = np.zeros(len(column), bool)
            own[rows] = ~np.isnan(values[rows])
            respelled = plain_numbers(column.texts, notation.get("decimal")).take(column.codes)
            plain = pc.if_else(own, respelled, plain)
        return plain

    def cells(self, *, native: bool = False) -> pa.Table:
        """Return the cells as typed, but for columns that would be misread in their new company.

        Those are respelled with a decimal point, or as ISO dates. `native` says that the format
        stores 1.234 as a number, whatever the rest of its column.
        """
        columns = {name: as_text(column.cells) for name, column in self.table.columns.items()}
        if at_risk := [name for name in columns if self._depends_on_notation(name)]:
            alone = settle_notation(CaseFile(self.name, self.table.cells, np.arange(0)))
            for name in at_risk:
                readings: list[ColumnNotation] = [alone.get(name, {})]
                if plain := self._respelled(name, [*readings, {}] if native else readings):
                    columns[name] = pc.coalesce(plain, columns[name])
        return pa.table(columns)

    @cached_property
    def _types(self) -> dict[str, str]:
        """The definition's, but that dates are written as dates even where they are ignored."""
        dates = dict.fromkeys(unused_dates(self.table, self.definition), "date")
        return {**self.definition.columns, **dates}

    def _respelled(self, name: str, readings: list[ColumnNotation]) -> pa.Array | None:
        """Respell a column if a reader would get it wrong, or refuse it."""
        kind, column = self._types[name], self.table.columns[name]
        meant = quantity_values(self.table, name, kind, self.definition)
        for place, notation in enumerate(readings):
            read = quantities(column, kind, notation)[0][column.codes]
            wrong = (read != meant) & ~np.isnan(meant)
            if (wrong & ~np.isnan(read) if place else wrong).any():
                return self.plain_numbers(name) if kind == "number" else iso_dates(meant)
        return None

    def _depends_on_notation(self, name: str) -> bool:
        kind = self._types.get(name)
        spelled = any(notation for notation, _ in notations_in(self.table, name, self.definition))
        return spelled and kind in ("number", "date")
