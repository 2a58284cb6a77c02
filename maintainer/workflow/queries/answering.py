"""Putting one typed query to a served base, and wording what its reasoner found."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from maintainer import formats
from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import NO_SUBJECT, UNLABELLED
from maintainer.errors import InputError
from maintainer.reasoning import Consultation, Solver
from maintainer.similarity import NO_ROW, Neighbours
from maintainer.workflow.queries import answers, doubts
from maintainer.workflow.queries.answers import Answer, Asking, ShownCase
from maintainer.workflow.queries.posing import Problem
from maintainer.workflow.queries.served import Served
from maintainer.workflow.queries.tickets import Ticket

FAR = "The query is far from every stored case, so the answer may not hold. Check its values."
FAR_DONORS = "No case near the query is known to have turned out well, so the amounts may not hold."
_UNSEEN = NO_SUBJECT - 1
_FARTHEST = 1e150  # a query may lie so far out that its distance overflows, which JSON cannot say


def answer(served: Served, problem: Problem, asking: Asking) -> tuple[Answer, Ticket]:
    """Return the answer, and its ticket as a value."""
    return _Inquiry(served, problem, asking).answer()


@dataclass(eq=False)
class _Inquiry:
    served: Served
    problem: Problem
    asking: Asking

    def __post_init__(self) -> None:
        self.stock, self.definition = self.served.stock, self.served.stock.definition
        self.features, self.query = self.stock.cases.features, self.problem.values[None].copy()
        self.texts = {}
        for place, feature in enumerate(self.features):
            if feature.is_text and feature.name in self.problem.keys:
                self.query[0, place], self.texts[feature.name] = (
                    0,
                    [self.problem.keys[feature.name]],
                )
        self.known = ~np.isnan(self.query[0])
        self.shown = self.asking.k or max(self.definition.reasoner.k, answers.SHOWN)
        self.allowed = self._allowed()
        self.doubts: list[str] = []
        self.far_note = FAR

    def answer(self) -> tuple[Answer, Ticket]:
        name, related = self.served.head.base.name, self._related()
        parts: dict[str, Any] = {"solution": None, "support": {}, "neighbours": [], "far": False}
        rows: list[int] = []
        if self.known.any():
            parts, rows = self._consulted()
        elif not related:
            raise InputError(f"The query gives no value that the cases of {name} are compared by.")
        ticket = Ticket(
            base=name,
            cells=self.problem.cells,
            solution=parts["solution"],
            amounts=parts.get("amounts", {}),
            cases=self.stock.cases.numbers[rows].tolist(),
        )
        return Answer(
            base=name,
            revision=self.served.head.revision.number,
            simulated=self.definition.simulated,
            notes=[*self._notes(parts, rows)],
            related=related,
            ticket=ticket.written(),
            **parts,
        ), ticket

    def _consulted(self) -> tuple[dict[str, Any], list[int]]:
        """Return the answer's fields, and the rows that it rests on."""
        whole = self.served.whole if self.asking.retired else self.served.standing
        solver, among = self._view(whole, self.problem.asked), self._among(whole)
        found = solver.consult(self.query, among=among)
        is_same = self.shown == solver.k
        listed = found if is_same else solver.consult(self.query, among=among, k=self.shown)
        classes, label, counted = (
            solver.cases.classes,
            found.labels[0],
            self._rows(found.neighbours),
        )
        parts: dict[str, Any] = {
            "solution": None if label == UNLABELLED else classes[label],
            "support": _largest_first(classes, found.support[0], found.support[0] > 0),
            "neighbours": self._neighbours(listed, len(counted)),
            "far": self._is_far(found),
        }
        if found.searched is not None:
            parts["searched"] = [classes[code] for code in np.flatnonzero(found.searched[0])]
        if solver.ruler and found.rules is not None and found.rules[0]:
            parts["rule"] = solver.ruler.rules.worded(int(found.rules[0]))
            parts["rules_version"] = self.served.rules_version
            self.doubts += doubts.of_rule(solver, int(found.rules[0]), self.known, self.allowed)
        if solver.bayes or solver.ruler:
            self.doubts += doubts.of_twins(self.stock, self.query[0], label, self._searchable())
        if found.adapted:
            parts |= self._amounts(found)
            self.doubts += doubts.of_amounts(solver, parts["amounts"])
            if not parts["far"] and self._are_donors_far(found.adapted.donors):
                parts["far"], self.far_note = True, FAR_DONORS
            counted = [*dict.fromkeys(counted + self._rows(found.adapted.donors))]
        return parts, counted

    def _view(self, solver: Solver, asked: Mask) -> Solver:
        return solver.for_queries(None if asked.all() else asked, self.texts)

    def _allowed(self) -> Mask | None:
        """Return the rows that the filters and the choice of subjects leave, if there are any."""
        where = [formats.parse_condition(c) if isinstance(c, str) else c for c in self.asking.where]
        met = self.stock.meeting(where) if where else None
        if self.asking.subjects == "all":
            return met
        if not (column := self.definition.subject):
            raise InputError(f"{self.served.head.base.name} has no subject column to search by.")
        if column not in self.problem.keys:
            raise InputError(f"To search by subject, give the query's {column}.")
        own = self.stock.cases.subjects == self.stock.subjects.get(
            self.problem.keys[column], _UNSEEN
        )
        chosen: Mask = own if self.asking.subjects == "same" else ~own
        return chosen if met is None else chosen & met

    def _among(self, solver: Solver) -> Mask | None:
        # The standing indexes hold no retired case, but a taxonomy counts who is there to search.
        allowed = self._searchable() if solver.bayes else self.allowed
        return None if allowed is None else allowed[self.stock.labelled]

    def _searchable(self) -> Mask | None:
        if self.asking.retired:
            return self.allowed
        return self.stock.active if self.allowed is None else self.stock.active & self.allowed

    def _rows(self, near: Neighbours) -> list[int]:
        return list(self.stock.labelled[near.rows[0][near.rows[0] != NO_ROW]].tolist())

    def _neighbours(self, found: Consultation, counted: int) -> list[answers.Neighbour]:
        names, shares = [feature.name for feature in self.features], found.shares(0)
        distances = found.neighbours.distances[0].clip(max=_FARTHEST).tolist()
        return [
            answers.Neighbour(
                *self.stock.described(row),
                distances[place],
                _largest_first(names, shares[place], self.problem.asked),
                place < counted,
                *self._visits(row),
            )
            for place, row in enumerate(self._rows(found.neighbours))
        ]

    def _visits(self, row: int) -> tuple[list[ShownCase], list[ShownCase]]:
        if not (self.definition.subject and (count := self.asking.visits)):
            return [], []
        history = self.stock.cases.history(row).tolist()
        own = history.index(row)
        sides = history[max(own - count, 0) : own], history[own + 1 : own + 1 + count]
        before, after = ([ShownCase(*self.stock.described(one)) for one in side] for side in sides)
        return before, after

    def _amounts(self, found: Consultation) -> dict[str, Any]:
        adapted, solution = found.adapted, self.definition.solution
        assert adapted is not None
        assert solution is not None
        # Digits past a hundredth of the tolerance would be retained as if someone had chosen them.
        digits = [2 - math.floor(math.log10(tolerance)) for tolerance in solution.tolerances]

        def named(values: Floats) -> dict[str, float | None]:
            own = zip(solution.columns, values.tolist(), digits, strict=True)
            return {name: round(v, d) + 0.0 if math.isfinite(v) else None for name, v, d in own}

        distances = adapted.donors.distances[0].clip(max=_FARTHEST).tolist()
        donors = zip(self._rows(adapted.donors), distances, adapted.weights[0], strict=False)
        return {
            "amounts": named(adapted.values[0]),
            "changes": {} if adapted.changes is None else named(adapted.changes[0]),
            "donors": [answers.Donor(*self.stock.described(r), d, float(w)) for r, d, w in donors],
        }

    def _related(self) -> dict[str, list[answers.Related]]:
        found = {}
        for name in self.served.poser.texts:
            if text := self.problem.keys.get(name):
                rows, cosines = self.served.histories(name).related(
                    text, self.shown, self._searchable()
                )
                pairs = zip(rows.tolist(), cosines.tolist(), strict=True)
                found[name] = [answers.Related(*self.stock.described(r), c) for r, c in pairs]
        return found

    def _is_far(self, found: Consultation) -> bool:
        """Judge by the known values and by all the cases, whichever of them were searched."""
        try:
            limit = self.served.far_limit(self.known)
        except InputError:  # no known value has any weight
            return True
        is_whole = self.known.sum() == self.problem.asked.sum() and not found.is_across(0)
        if is_whole and found.neighbours.distances[0, 0] <= limit:
            return False
        index = self._view(self.served.whole, self.known).index
        return bool(index.nearest(self.query, 1).distances[0, 0] > limit)

    def _are_donors_far(self, donors: Neighbours) -> bool:
        """Near cases lend nothing unless they turned out well. Retired ones vouch for others."""
        whole = self._view(self.served.whole, self.known)
        if not (whole.adapter and self._rows(donors)):
            return False
        among = whole.adapter.is_donor
        if self.allowed is not None:
            among = among & self.allowed[self.stock.labelled]
        nearest = whole.index.nearest(self.query, 1, among=among).distances[0, 0]
        return bool(nearest > self.served.far_limit(self.known))

    def _notes(self, parts: dict[str, Any], rows: list[int]) -> Iterator[str]:
        yield from [self.far_note] * parts["far"]
        yield from self.doubts
        yield from filter(None, (self.served.fault, *self.served.notes, *self.problem.notes))
        if not self.known.any():
            yield "The query gives only text, so it finds related histories and no solution."
        elif not parts["neighbours"]:
            yield "No labelled case is left to search."
        elif not self.problem.asked.all():
            asked = f"{self.problem.asked.sum()} of {len(self.features)} features"
            yield f"Compared on {asked}. The measured accuracy holds only for whole queries."
        if count := int(self.stock.artificial[rows].sum()):
            yield f"Artificial cases, which rules labelled, behind this answer: {count}."
        if None in parts.get("amounts", {}).values():
            yield "An amount needs its current value, and a case that turned out well."


def _largest_first(names: Any, shares: Floats, among: Mask) -> dict[str, float]:
    places: Ints = np.flatnonzero(among)
    places = places[np.argsort(-shares[places], kind="stable")]
    return dict(
        zip(map(names.__getitem__, places.tolist()), shares[places].round(6).tolist(), strict=True)
    )
