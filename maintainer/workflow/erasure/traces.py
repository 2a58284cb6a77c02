"""What erased cases leave outside their own cells: in ranges, rules, declarations and reasons."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import tomlkit

from maintainer.arrays import Floats
from maintainer.config import Condition, Definition
from maintainer.formats import CaseTable, Notation
from maintainer.formats.cells.columns import BLANK, TEXT, find_column, fold, keys_of
from maintainer.formats.cells.quantities import quantities
from maintainer.formats.conditions import wanted_words
from maintainer.formats.features import feature_names, notations_in
from maintainer.formats.naming import respelled
from maintainer.plan.proposal import Scaling
from maintainer.workflow.bases.reasons import without_ids, without_short_ids
from maintainer.workflow.bases.snapshot import Snapshot

SHORTEST_TELLING = 4  # a shorter cell is as likely to be an ordinary word


@dataclass(frozen=True, eq=False)
class Traces:
    """Every version of the erased cases, beside the cases that stay."""

    erased: list[CaseTable]
    staying: Snapshot
    former: list[CaseTable]  # every version of the staying cases that were corrected or struck

    @cached_property
    def definition(self) -> Definition:
        return respelled(self.staying.definition, self.staying.table.cells.column_names)

    @cached_property
    def theirs_alone(self) -> dict[str, set[str]]:
        """By column, the values that no other case holds, spelled as they are compared."""
        found = {}
        for name, column in self.staying.table.columns.items():
            held = [table.columns[name].texts.to_pylist() for table in self.erased]
            keys = set(keys_of({text for texts in held for text in texts})) - {*BLANK}
            others = fold(column.texts)
            found[name] = keys - set(
                others.filter(pc.is_in(others, pa.array([*keys], TEXT))).to_pylist()
            )
        return found

    @cached_property
    def words(self) -> set[str]:
        """What may name the cases in a text: ids, subjects, and cells such as a patient's name."""
        own = self.definition
        return {
            text.strip()
            for name in set(self.theirs_alone) - {own.label, *feature_names(own)}
            for texts in (table.columns[name].texts.to_pylist() for table in self.erased)
            for text, key in zip(texts, keys_of(texts), strict=True)
            if self._may_name_them(name, text, key)
        }

    def blanked(self, text: str, is_about_them: bool = False) -> str:
        """Return a person's text without those words.

        In a text about other cases, a small number is taken for an id only if it reads as one.
        """
        if not text:
            return text
        text = without_ids(text, self.words)
        return without_short_ids(text, self.words, everywhere=is_about_them)

    def refitted(self, scaling: Scaling, definition: Definition, last_case: int) -> Scaling:
        """Move each end of a range that an erased case set in to the nearest case that stays."""
        fitted, evidence = {}, self._evidence.versions.numbers
        for name, (low, high) in scaling.items():
            theirs, values = self.values_in(name, definition)
            if low in theirs or high in theirs:
                values = values[evidence <= last_case]
                if not len(values := values[(values >= low) & (values <= high)]):
                    continue
                low = float(values.min()) if low in theirs else low
                high = float(values.max()) if high in theirs else high
            fitted[name] = (low, high)
        return fitted

    def definition_without(self, definition: Definition) -> Definition:
        """Return a definition whose description and `protect` rules no longer name the cases."""
        rules = tuple(filter(None, map(self._rule_without, definition.protect)))
        description = self.blanked(definition.description)
        return definition.model_copy(update={"protect": rules, "description": description})

    def file_without(self, text: str, definition: Definition) -> str:
        """Do the same to a definition's file, and keep its layout."""
        document = tomlkit.parse(text.removeprefix("\ufeff"))
        if definition.description:
            document["description"] = self.blanked(definition.description)
        rules: Any = document.get("protect")
        for place, rule in reversed(list(enumerate(definition.protect))):
            if (left := self._rule_without(rule)) is None:
                del rules[place]
            elif left != rule:
                rules[place]["one_of"] = list(left.one_of or ())
        return tomlkit.dumps(document)

    def notation_without(self, stored: str) -> str:
        """Drop the erased cases' values from the categories that a file declared."""
        notation: Notation = json.loads(stored)
        for name, declared in notation.items():
            if name != self.definition.label and (listed := declared.get("categories")):
                pairs = zip(listed, keys_of(listed), strict=True)
                declared["categories"] = [
                    c for c, key in pairs if key not in self.theirs_alone[name]
                ]
        return json.dumps(notation, sort_keys=True)

    def _may_name_them(self, column: str, text: str, key: str) -> bool:
        is_identifier = column in (self.definition.id, self.definition.subject)
        return key in self.theirs_alone[column] and (is_identifier or len(text) >= SHORTEST_TELLING)

    def _rule_without(self, rule: Condition) -> Condition | None:
        name = find_column(rule.column, self.theirs_alone)
        if name is None or name == self.definition.label or not (words := wanted_words(rule)):
            return rule
        if name in feature_names(self.definition):
            return rule  # a finding, which names nobody and must go on protecting later cases
        pairs = zip(words, keys_of(words), strict=True)
        stays = [not self._may_name_them(name, word, key) for word, key in pairs]
        if all(stays):
            return rule
        left = tuple(
            value for value, is_kept in zip(rule.one_of or (), stays, strict=False) if is_kept
        )
        return rule.model_copy(update={"one_of": left}) if left else None

    def values_in(self, name: str, definition: Definition) -> tuple[set[float], Floats]:
        """Return a column's erased values, and those of the evidence that stays."""
        definition = respelled(definition, self.staying.table.cells.column_names)
        key = (name, definition.model_dump_json(include={"columns", "missing", "reading"}))
        if key not in self._read:
            *erased, values = (
                _numbers(table, name, definition) for table in (*self.erased, self._evidence.table)
            )
            self._read[key] = set(np.concatenate(erased).tolist()), values
        return self._read[key]

    def former_values_in(self, name: str) -> list[float]:
        """Return what a column held in the staying cases that were corrected or struck."""
        return [*_numbers(table, name, self.definition).tolist() for table in self.former]

    @cached_property
    def _evidence(self) -> Snapshot:
        return self.staying.in_evidence()

    @cached_property
    def _read(self) -> dict[tuple[str, str], tuple[set[float], Floats]]:
        return {}


def _numbers(table: CaseTable, name: str, definition: Definition) -> Floats:
    """Read a column as an old definition typed it. Later cases may not fit that type."""
    kind = "date" if definition.columns.get(name) == "date" else "number"
    values, column = np.empty(len(table)), table.columns[name]
    for notation, rows in notations_in(table, name, definition):
        by_text, _ = quantities(column, kind, notation, definition.missing.get(name, ()))
        values[rows] = by_text[column.codes[rows]]
    return values
