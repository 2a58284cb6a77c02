"""What an asker must know before relying on a proposed class or amount."""

from collections.abc import Iterator, Mapping

import numpy as np

from maintainer.arrays import Floats, Mask
from maintainer.reasoning import Solver
from maintainer.workflow.queries.stock import Stock


def of_rule(solver: Solver, number: int, known: Mask, allowed: Mask | None) -> Iterator[str]:
    """A rule answers whatever the query lacks, and whichever cases are searched."""
    from maintainer.rules.answering import column_of  # the package loads scikit-learn
    from maintainer.rules.values import parts

    assert solver.ruler is not None
    rules, cases = solver.ruler.rules, solver.cases
    questions = (rules.forks[parts(name)[1] - 1].question for name in rules.rule(number).sub_rules)
    tested = dict.fromkeys(column_of(cases, question.column)[0] for question in questions)
    if lacking := [one.name for one in tested if not known[cases.features.index(one)]]:
        yield f"The rule tests {', '.join(lacking)}, for which the query has no value."
    if allowed is not None:
        yield "The filter chooses the cases that are listed, and has no effect on the rule."


def of_twins(stock: Stock, query: Floats, label: int, searchable: Mask | None) -> Iterator[str]:
    """One corrected case seldom sways rules or a taxonomy, which may not even search its class."""
    cases, rows = stock.cases, stock.labelled
    rows = rows[cases.labels[rows] != label]
    rows = rows if searchable is None else rows[searchable[rows]]
    for column, feature in enumerate(cases.features):
        if len(rows) and not feature.is_text:
            own = cases.values[rows, column]
            rows = rows[np.isnan(own) if np.isnan(query[column]) else own == query[column]]
    if len(rows):
        case_id, _, solution, *_ = stock.described(int(rows[0]))
        yield f"Case {case_id} has the very values of the query, and the solution {solution}."


def of_amounts(solver: Solver, amounts: Mapping[str, float | None]) -> Iterator[str]:
    """A change that is added to the query's own value can lead past all experience."""
    assert solver.adapter is not None
    assert solver.cases.solutions is not None
    if solver.adapter.current is None:
        return
    for (name, amount), stored in zip(amounts.items(), solver.cases.solutions.T, strict=True):
        if amount is not None and not np.nanmin(stored) <= amount <= np.nanmax(stored):
            yield f"The proposed {name} is outside the range of all stored cases. Check it."
