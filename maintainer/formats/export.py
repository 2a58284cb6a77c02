"""What every writer needs to know of the table that it writes."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.config import Definition
from maintainer.formats.columns import TEXT, as_text, matching
from maintainer.formats.dates import ambiguous_dates, iso_dates
from maintainer.formats.numbers import ambiguous_numbers, plain_numbers
from maintainer.formats.table import CaseTable
from maintainer.formats.typed import notations_in, quantity_values
from maintainer.plan.proposal import Scaling

SCALING = "maintainer.scaling"


@dataclass(frozen=True)
class Export:
    """A table on its way to a file."""

    name: str
    table: CaseTable
    definition: Definition
    scaling: Scaling | None

    def declared(self, name: str) -> str | None:
        """Return the type that the base's first file gave a column, if its cells still fit."""
        notation = self.table.notations[0].get(name, {}) if self.table.notations else {}
        kind, texts = notation.get("type"), self.table.columns[name].texts
        if kind in ("number", "native", "weight"):
            others = texts.filter(plain_numbers(texts, None).is_null())
            return kind if matching(others, "").all() else None
        return kind

    def kind(self, name: str) -> str:
        """Return number, date, category or text: what a typed format should call a column."""
        if name == self.definition.label:
            return "category"
        used = self.definition.columns.get(name, "ignore")
        if used != "ignore":
            return used
        declared = self.declared(name)
        return {"number": "number", "native": "number", "category": "category"}.get(
            declared or "", "text"
        )

    def is_numeric(self, name: str) -> bool:
        """Tell if a format that has numbers should store a column's plain digits as such."""
        decimals = {n.get("decimal") for n, _ in notations_in(self.table, name, self.definition)}
        if "," in decimals and ambiguous_numbers(self.table.columns[name].texts).any():
            return False
        return self.kind(name) == "number" or self.declared(name) in ("number", "native")

    def plain_numbers(self, name: str) -> pa.Array:
        """Return a column's numbers with a decimal point and their own digits, or null."""
        column = self.table.columns[name]
        missing = np.isnan(quantity_values(self.table, name, "number", self.definition))
        plain = pa.nulls(len(column), TEXT)
        for notation, rows in notations_in(self.table, name, self.definition):
            own = np.zeros(len(column), bool)
            own[rows] = True
            respelled = plain_numbers(column.texts, notation.get("decimal")).take(column.codes)
            plain = pc.if_else(own & ~missing, respelled, plain)
        return plain

    def cells(self) -> pa.Table:
        """Return the cells as typed, save where a reader could no longer tell what they mean."""
        return pa.table({name: self._unambiguous(name) for name in self.table.columns})

    def _unambiguous(self, name: str) -> pa.Array:
        """Respell a column in which 1,234 or 01/02/2024 would stand among other notations."""
        kind, column = self.definition.columns.get(name), self.table.columns[name]
        typed = as_text(column.cells)
        if kind not in ("number", "date"):
            return typed
        notations = [n for n, _ in notations_in(self.table, name, self.definition)]
        if kind == "number":
            if (
                len({n.get("decimal", ".") for n in notations}) > 1
                and ambiguous_numbers(column.texts).any()
            ):
                return pc.coalesce(self.plain_numbers(name), typed)
        elif len(notations) > 1 and ambiguous_dates(column.texts).any():
            days = quantity_values(self.table, name, kind, self.definition)
            return pc.coalesce(iso_dates(days), typed)
        return typed
