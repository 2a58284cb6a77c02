"""From a table of cells to the typed `Cases` that algorithms work on."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases, Feature
from maintainer.config import Definition
from maintainer.formats.conditions import evaluate_conditions
from maintainer.formats.features import category_codes, class_codes, compared_names, quantity_values
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseTable


def to_cases(
    table: CaseTable, definition: Definition, numbers: Ints | None = None
) -> tuple[Cases, Ints]:
    """Type a table. Return its cases, in id order, and the table's row for each of them.

    `numbers` gives each of the table's rows its case number; by default they count from 1 in
    id order. Dates become days since 1970.
    """
    definition = respelled(definition, table.cells.column_names)
    order = table.id_order()
    names = compared_names(definition)
    features, values = [], np.empty((len(names), len(table)))
    for name, row in zip(names, values, strict=True):
        if (kind := definition.columns[name]) in ("category", "text"):
            codes, keys = category_codes(table.columns[name], name, definition)
            features.append(Feature(name, tuple(keys), is_text=kind != "category"))
            row[:] = np.where(codes < 0, np.nan, codes)[order]
        else:
            features.append(Feature(name, is_date=kind == "date"))
            row[:] = quantity_values(table, name, kind, definition)[order]
    labels, classes = class_codes(table.columns[definition.label], definition)
    subjects = None
    if subject := definition.subject:
        subjects = category_codes(table.columns[subject], subject, definition)[0][order]
    by_case = np.ascontiguousarray(values.T)
    numbers = None if numbers is None else numbers[order]
    cases = Cases.build(
        features, by_case, classes, labels[order], numbers=numbers, subjects=subjects
    )
    return _with_set_aside(cases, order, table, definition), order


def _with_set_aside(cases: Cases, order: Ints, table: CaseTable, definition: Definition) -> Cases:
    """Add the numeric solution, the outcome and the visit, where the definition declares them."""

    def typed(name: str) -> Floats:
        if (kind := definition.columns.get(name)) in ("number", "date"):
            return quantity_values(table, name, kind, definition)[order]
        codes = category_codes(table.columns[name], name, definition)[0][order]
        return np.where(codes < 0, np.nan, codes)

    if solution := definition.solution:
        numbers = [quantity_values(table, name, "number", definition) for name in solution.columns]
        cases = replace(cases, solutions=np.column_stack(numbers)[order])
    if outcome := definition.outcome:
        holds = evaluate_conditions(table, definition, outcome.acceptable)[order] > 0
        outcomes = np.column_stack([typed(name) for name in outcome.columns])
        cases = replace(cases, outcomes=outcomes, acceptable=np.asarray(holds.all(axis=1)))
    return replace(cases, visits=typed(definition.visit)) if definition.visit else cases
