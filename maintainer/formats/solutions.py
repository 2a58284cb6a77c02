"""The columns that are no features: a case's numeric solution, its outcome and its visit."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases
from maintainer.config import Definition
from maintainer.formats.conditions import evaluate_conditions
from maintainer.formats.table import CaseTable
from maintainer.formats.typed import category_codes, quantity_values


def with_solutions(cases: Cases, order: Ints, table: CaseTable, definition: Definition) -> Cases:
    """Add what the definition declares of these. `order` is the table's row for each case."""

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
