"""Turning what the reasoner found for a batch of queries into answers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from maintainer.arrays import Floats
from maintainer.cases import UNLABELLED
from maintainer.workflow.queries.answers import Answer, Donor, Neighbour, RelatedCase, ShownCase
from maintainer.workflow.queries.batch import QueryBatch
from maintainer.workflow.queries.doubts import Withheld, doubts_about
from maintainer.workflow.queries.served import Served
from maintainer.workflow.queries.tickets import Ticket

_ONLY_TEXT = "The query gives only text, so it finds related histories and no solution."
_FARTHEST = 1e150  # a query may lie so far out that its distance overflows, which JSON cannot say
_SHARE_DIGITS = 6

Fields = dict[str, Any]  # some of those of an `Answer`


class AnswerBuilder:
    """Builds the answers to one request, and looks each stored case up only once."""

    def __init__(self, served: Served) -> None:
        self._served, self._loaded = served, served.loaded
        self._cases: dict[int, ShownCase] = {}
        self._histories: dict[int, list[int]] = {}

    def build(self, batch: QueryBatch, query: int) -> tuple[Answer, Ticket]:
        """Return one query's answer, and its ticket as a value."""
        served = self._served
        fields, used = self._solved(batch, query) if batch.known[query].any() else _unsolved()
        fields["notes"] += filter(None, (served.fault, *served.notes))
        if count := np.count_nonzero(self._loaded.artificial[used]):
            note = f"Artificial cases, which rules labelled, behind this answer: {count}."
            fields["notes"].append(note)
        ticket = Ticket(
            base=served.head.base.name,
            cells={name: cells[query] for name, cells in batch.queries.cells.items()},
            solution=fields["solution"],
            amounts=fields.get("amounts", {}),
            cases=self._loaded.cases.numbers[used].tolist(),
        )
        answer = Answer(
            base=ticket.base,
            revision=served.head.revision.number,
            simulated=self._loaded.definition.simulated,
            related=self._related(batch, query),
            ticket=ticket.encode(),
            **fields,
        )
        return answer, ticket

    def _solved(self, batch: QueryBatch, query: int) -> tuple[Fields, list[int]]:
        """Return the answer's fields, and the rows to record as used."""
        found, solver = batch.found, batch.solver
        notes, withheld = doubts_about(batch, query)
        rows, is_given = batch.rows_of(found.neighbours, query), withheld < Withheld.SOLUTION
        used = rows[: solver.k] if is_given else []
        decision, classes = batch.decision(query), solver.cases.classes
        [support] = _largest_first(classes, decision.support[None])
        label, voters = decision.label, decision.voters if is_given else 0
        fields = self._reasons(batch, query) | {
            "solution": classes[label] if is_given and label != UNLABELLED else None,
            "support": {name: share for name, share in support.items() if share and is_given},
            "neighbours": self._neighbours(batch, query, rows[: batch.listed], voters),
            "far": bool(batch.far[query] or batch.far_from_donors[query]),
            "notes": notes,
        }
        if found.adapted:
            donors = batch.rows_of(found.adapted.donors, query)
            fields |= self._amounts(batch, query, donors, withheld == Withheld.NOTHING)
            if withheld == Withheld.NOTHING:
                used = [*dict.fromkeys(used + donors)]
        return fields, used

    def _reasons(self, batch: QueryBatch, query: int) -> Fields:
        found, solver = batch.found, batch.solver
        if found.searched is not None:
            codes = np.flatnonzero(found.searched[query])
            return {"searched": [solver.cases.classes[code] for code in codes]}
        if solver.by_rules and found.rules is not None and (number := int(found.rules[query])):
            rule = solver.by_rules.rules.worded(number)
            return {"rule": rule, "rules_version": self._served.rules_version}
        return {}

    def _neighbours(
        self, batch: QueryBatch, query: int, rows: list[int], voters: int
    ) -> list[Neighbour]:
        asked = batch.queries.asked
        shares = _largest_first(batch.asked_names, batch.found.shares(query)[: len(rows), asked])
        distances = np.minimum(batch.found.neighbours.distances[query], _FARTHEST).tolist()
        return [
            Neighbour(
                **self._case(row),
                distance=distances[place],
                shares=shares[place],
                counts=place < voters,
                **self._visits(row, batch.options.visits),
            )
            for place, row in enumerate(rows)
        ]

    def _visits(self, row: int, count: int) -> Fields:
        if not (self._loaded.definition.subject and count):
            return {"before": [], "after": []}
        if row not in self._histories:
            history = self._loaded.cases.history(row).tolist()
            self._histories |= dict.fromkeys(history, history)
        history = self._histories[row]
        own = history.index(row)
        before, after = history[max(own - count, 0) : own], history[own + 1 : own + 1 + count]
        return {
            "before": [ShownCase(**self._case(visit)) for visit in before],
            "after": [ShownCase(**self._case(visit)) for visit in after],
        }

    def _amounts(self, batch: QueryBatch, query: int, donors: list[int], is_given: bool) -> Fields:
        adapted, solution = batch.found.adapted, self._loaded.definition.solution
        assert adapted is not None
        assert solution is not None
        # Digits past a hundredth of the tolerance would be retained as if someone had chosen them.
        digits = [2 - math.floor(math.log10(tolerance)) for tolerance in solution.tolerances]

        def named(values: Floats) -> dict[str, float | None]:
            return {
                name: round(value, own) + 0.0 if is_given and math.isfinite(value) else None
                for name, value, own in zip(solution.columns, values.tolist(), digits, strict=True)
            }

        distances = np.minimum(adapted.donors.distances[query], _FARTHEST).tolist()
        weights = adapted.weights[query].tolist()
        return {
            "amounts": named(adapted.values[query]),
            "changes": {} if adapted.changes is None else named(adapted.changes[query]),
            "donors": [
                Donor(**self._case(row), distance=distances[place], weight=weights[place])
                for place, row in enumerate(donors)
            ],
        }

    def _related(self, batch: QueryBatch, query: int) -> dict[str, list[RelatedCase]]:
        related = {}
        for name, texts in batch.queries.texts.items():
            if text := texts[query]:
                histories = self._served.histories(name)
                rows, cosines = histories.related(text, batch.listed, batch.searchable)
                pairs = zip(rows.tolist(), cosines.tolist(), strict=True)
                related[name] = [RelatedCase(**self._case(row), cosine=c) for row, c in pairs]
        return related

    def _case(self, row: int) -> Fields:
        """Return the fields of a `ShownCase`. No two share their values."""
        if (case := self._cases.get(row)) is None:
            case = self._cases[row] = self._loaded.shown(row)
        return vars(case) | {"values": case.values.copy()}


def _unsolved() -> tuple[Fields, list[int]]:
    fields: Fields = {"solution": None, "support": {}, "neighbours": [], "far": False}
    return fields | {"notes": [_ONLY_TEXT]}, []


def _largest_first(names: Sequence[str], shares: Floats) -> list[dict[str, float]]:
    """Name the shares in each row."""
    orders = np.argsort(-shares, axis=1, kind="stable").tolist()
    rows = shares.round(_SHARE_DIGITS).tolist()
    return [{names[j]: row[j] for j in order} for row, order in zip(rows, orders, strict=True)]
