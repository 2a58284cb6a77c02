"""Reasons to doubt an answer. A grave one withholds its amounts, or its whole solution."""

import math
import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from maintainer.cases import UNLABELLED
from maintainer.formats.cells.quantities import shown
from maintainer.workflow.queries.batch import QueryBatch

RANGE_SLACK = 0.1  # a number this share of the stored range past its end is still ordinary
LEAST_CASES = 30  # fewer say too little about which values are plausible
NAMED_VALUES = 3
LEAST_TIMES, TIMES_TOO_SMALL, TIMES_TOO_GREAT = 2.0, 5.0, 30.0  # past an end of the stored range
LEAST_LIKENESS = 0.75  # of a misspelling to its category: two of four letters swapped
_DIGITS = re.compile(r"\d+")


class Withheld(IntEnum):
    NOTHING = 0
    AMOUNTS = 1
    SOLUTION = 2  # the class and the amounts


class Doubt(NamedTuple):
    note: str
    withholds: Withheld = Withheld.NOTHING


def doubts_about(batch: QueryBatch, query: int) -> tuple[list[str], Withheld]:
    """Return the notes on one query's answer, and how much of the answer to withhold."""
    checks = (
        _distance,
        _ranges,
        _categories,
        _no_evidence,
        _tie,
        _rule,
        _twin,
        _amounts,
        _coverage,
    )
    doubts = [doubt for check in checks for doubt in check(batch, query)]
    notes, levels = [doubt.note for doubt in doubts], [doubt.withholds for doubt in doubts]
    gravest = max(levels, default=Withheld.NOTHING)
    if gravest == Withheld.SOLUTION:
        notes[levels.index(gravest)] += " No solution is proposed."
    elif gravest == Withheld.AMOUNTS and batch.found.adapted:
        notes[levels.index(gravest)] += " No amounts are proposed."
    return notes, gravest


def _distance(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    if batch.far[query]:
        note = "The query is far from every stored case, so the answer may not hold."
        yield Doubt(f"{note} Check its values.", Withheld.AMOUNTS)
    elif batch.far_from_donors[query]:
        yield Doubt("No case near the query is known to have turned out well.", Withheld.AMOUNTS)


def _ranges(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    """Numbers outside the stored ranges: those of an extreme case, or in another unit."""
    cases, (lows, highs) = batch.solver.cases, batch.served.value_ranges
    values, doubts = batch.queries.values[query], []
    for column in batch.beyond_ranges[query].nonzero()[0]:
        value, low, high = (float(own[column]) for own in (values, lows, highs))
        is_slip = _looks_like_another_unit(value, low, high)
        if is_slip or batch.beyond_ranges[query, column] > RANGE_SLACK:
            note = (
                f"{cases.features[column].name} is {value:g}, but the stored cases have "
                f"{low:g} to {high:g}. Check its unit."
            )
            is_grave = is_slip and len(cases) >= LEAST_CASES
            doubts.append(Doubt(note, Withheld.SOLUTION if is_grave else Withheld.AMOUNTS))
    yield from sorted(doubts, key=lambda doubt: -doubt.withholds)[:NAMED_VALUES]


def _categories(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    for column in batch.queries.unseen[query].nonzero()[0]:
        name = batch.solver.cases.features[column].name
        text = shown(batch.queries.cells[name][query])
        withholds = Withheld.AMOUNTS if _is_misspelt(batch, query, column) else Withheld.NOTHING
        yield Doubt(f"No case has {name} {text}, so it is a mismatch.", withholds)


def _tie(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    """A scan measures ties on whole queries. On a few values, an id would pick the class."""
    decision, classes = batch.decision(query), batch.solver.cases.classes
    if decision.rival != UNLABELLED:
        yield Doubt(
            f"{classes[decision.label]} and {classes[decision.rival]} are tied, and only the "
            "order of the cases' ids decides.",
            Withheld.SOLUTION if batch.mostly_missing[query] else Withheld.NOTHING,
        )
    elif decision.voters > batch.solver.k:
        yield Doubt(f"Cases that are equally near share the vote, so {decision.voters:,} voted.")


def _no_evidence(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    """Without a value to go by, a vote or naive Bayes would name the commonest class."""
    recognised, bayes = batch.recognised[query], batch.solver.bayes
    if bayes and not recognised[bayes.slots.columns].any():
        yield Doubt("The query has no value that the taxonomy classifies by.", Withheld.SOLUTION)
    elif not recognised.any():
        yield Doubt("The query has no value that a stored case has.", Withheld.SOLUTION)


def _rule(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    """A rule answers whatever the query lacks, and whichever cases are searched."""
    by_rules, numbers = batch.solver.by_rules, batch.found.rules
    if by_rules is None or numbers is None or not numbers[query]:
        return
    tested = by_rules.tested_by(int(numbers[query]))
    if lacking := [j for j in tested if not batch.recognised[query, j]]:
        names = ", ".join(batch.solver.cases.features[j].name for j in lacking)
        # A value that is given as missing, or is truly new, goes down the rules as in a scan.
        guessed = sum(not batch.queries.asked[j] or _is_misspelt(batch, query, j) for j in lacking)
        yield Doubt(
            f"The rule tests {names}, for which the query has no known value.",
            Withheld.SOLUTION if 2 * guessed > len(tested) else Withheld.NOTHING,
        )
    if batch.allowed is not None:
        yield Doubt("The filter chooses the cases that are listed, and has no effect on the rule.")


def _twin(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    """One corrected case seldom sways rules or a taxonomy, which may not even search its class."""
    if batch.solver.is_by_vote:
        return
    loaded, rows = batch.served.loaded, batch.twins[query]
    if len(rows := rows[loaded.cases.labels[rows] != batch.found.labels[query]]):
        case = loaded.shown(int(rows[0]))
        yield Doubt(
            f"Case {case.id} has the very values of the query, and the solution {case.solution}."
        )


def _amounts(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    adapted, solution = batch.found.adapted, batch.served.loaded.definition.solution
    if adapted is None or solution is None:
        return
    if batch.served.calibration.is_no_change_better:
        yield Doubt(
            "On this base's own cases, the voted changes are further off than changing nothing. "
            "`evaluate` gives the errors.",
            Withheld.AMOUNTS,
        )
    # A change that is added to the query's own value can lead past every stored amount.
    amounts, (lows, highs) = adapted.values[query], batch.served.amount_ranges
    for column in np.flatnonzero(np.maximum(lows - amounts, amounts - highs) > solution.tolerances):
        note = f"{solution.columns[column]} would be outside the range of all stored cases."
        yield Doubt(note, Withheld.AMOUNTS)
    if np.isnan(amounts).any():
        yield Doubt("An amount needs its current value, and a case that turned out well.")


def _coverage(batch: QueryBatch, query: int) -> Iterator[Doubt]:
    asked = batch.queries.asked
    if not batch.rows_of(batch.found.neighbours, query):
        yield Doubt("No labelled case is left to search.")
        return
    if batch.mostly_missing[query]:
        yield Doubt("The query has known values for under half of the features.", Withheld.AMOUNTS)
    if not asked.all():
        compared = f"Compared on {asked.sum()} of {len(asked)} features"
        yield Doubt(f"{compared}. The measured accuracy holds only for whole queries.")
    if batch.is_narrowed and batch.served.active is not batch.served.whole:
        yield Doubt("Plans are measured on whole, unfiltered queries, so retired cases answer too.")


def _looks_like_another_unit(value: float, low: float, high: float) -> bool:
    """Tell whether a number is more times too great, or too small, than illness could make it.

    A quantity that varies little, such as a temperature, cannot double. One that varies much,
    such as a hormone's level, can be twenty times the greatest that is stored.
    """
    if min(value, high) <= 0:
        return False
    spread = high / low if low > 0 else math.inf
    if value > high:
        times, enough = value / high, TIMES_TOO_GREAT
    else:
        times, enough = low / value, max(spread, TIMES_TOO_SMALL)
    return times > enough or (times > LEAST_TIMES and math.cbrt(times) > spread)


def _is_misspelt(batch: QueryBatch, query: int, column: int) -> bool:
    """Tell whether an unseen category is nearly, or begins like, a stored one: `male` for `m`.

    One with other digits is not: `30/70` is no misspelling of `20/80`.
    """
    if not batch.queries.unseen[query, column]:
        return False
    feature = batch.solver.cases.features[column]
    text = batch.queries.cells[feature.name][query].strip().lower()
    digits = _DIGITS.findall(text)
    stored = [one for one in feature.categories or () if _DIGITS.findall(one) == digits]
    is_shortened = any(text.startswith(one) or one.startswith(text) for one in stored)
    return is_shortened or bool(get_close_matches(text, stored, 1, LEAST_LIKENESS))
