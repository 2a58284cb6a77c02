"""Cases that the source no longer holds. A scan measures without them, and its plan lists them."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import Definition
from maintainer.config.links import VANISHED
from maintainer.plan.figures import GuardResult
from maintainer.plan.findings import ClassChange, Findings
from maintainer.plan.proposal import NO_CASE, STAND_INS, Changes, Proposal
from maintainer.store.outside import LinkError
from maintainer.wording import count

_REASON = "No longer in the source, so approval marks it invalid"


@dataclass(frozen=True, eq=False)
class Vanishing:
    """All the evidence at a scan, and the numbers of the cases that had vanished."""

    whole: Evidence
    numbers: Ints
    definition: Definition

    @cached_property
    def _lost(self) -> Mask:
        return np.isin(self.whole.cases.numbers, self.numbers)

    @cached_property
    def remaining(self) -> Evidence:
        """The evidence that the plan is chosen from and measured against."""
        if self._lost.all():
            raise LinkError("The source holds none of the base's cases, so it is taken as broken.")
        if not self._lost.any():
            return self.whole
        left = self.whole.take(~self._lost)
        cases = left.cases  # built again, since a class may be gone
        parts = (cases.features, cases.values, cases.classes, cases.labels)
        return replace(
            left, cases=cases.build(*parts, numbers=cases.numbers, subjects=cases.subjects)
        )

    def added_to(self, proposal: Proposal, listed: Ints) -> Proposal:
        """Put some of the vanished cases first in a plan for the remaining ones."""
        if not len(self.numbers):
            return proposal
        own, old = self._changes(listed), proposal.changes
        joined = {
            part.name: _joined(getattr(own, part.name), getattr(old, part.name))
            for part in fields(Changes)
        }
        findings, failures = self._counted(proposal.findings, listed, 1), self._failures()
        judged = {
            "guards": failures + findings.guards,
            "blocked": findings.blocked or bool(failures),
        }
        findings = findings.model_copy(update=judged)
        return replace(proposal, changes=Changes(**joined), findings=findings)

    def taken_from(self, proposal: Proposal) -> tuple[Proposal, Ints]:
        """Undo `added_to`, but for its block. Also return the cases that were listed."""
        old = proposal.changes
        listed = old.cases[: old.roles.count(VANISHED)]
        if not len(self.numbers):
            return proposal, listed
        changes = Changes(
            **{part.name: getattr(old, part.name)[len(listed) :] for part in fields(Changes)}
        )
        findings = self._counted(proposal.findings, listed, -1)
        findings = findings.model_copy(update={"guards": findings.guards[len(self._failures()) :]})
        return replace(proposal, changes=changes, findings=findings), listed

    def _changes(self, listed: Ints) -> Changes:
        cases = self.whole.cases
        rows = np.flatnonzero(np.isin(cases.numbers, listed))
        return Changes(
            cases=cases.numbers[rows],
            restores=np.zeros(len(rows), bool),
            labels=np.array([*cases.classes, ""], object)[cases.labels[rows]].tolist(),
            roles=[VANISHED] * len(rows),
            reasons=[_REASON] * len(rows),
            doubt=np.ones(len(rows)),
            stand_ins=np.full((len(rows), STAND_INS), NO_CASE),
        )

    def _counted(self, findings: Findings, listed: Ints, sign: int) -> Findings:
        """Add the vanished cases to a plan's counts, or take them off again."""
        cases, active = self.whole.cases, self._lost & self.whole.active
        spared = self._lost & ~np.isin(cases.numbers, listed)
        among = {"evidence": spared, "before": active, "after": active & spared}
        sizes = {name: sign * cases.class_sizes(rows) for name, rows in among.items()}
        known = {one.label: one for one in findings.classes}
        for code, label in enumerate(cases.classes):
            blank = ClassChange(
                label=label, measurable=False, saved_by_floor=0, **dict.fromkeys(among, 0)
            )
            one = known.get(label, blank)
            moved = {name: getattr(one, name) + int(sizes[name][code]) for name in among}
            known[label] = one.model_copy(update=moved)
        among["removals"] = active & ~spared
        totals = {name: getattr(findings, name) + sign * int(among[name].sum()) for name in among}
        return findings.model_copy(update={**totals, "classes": [*known.values()]})

    def _failures(self) -> list[GuardResult]:
        """Block a loss that looks like a half-written source, or that takes a class's floor."""
        cases, lost, source = self.whole.cases, int(self._lost.sum()), self.definition.source
        details = []
        if source and lost > source.max_vanished_share * len(cases):
            details.append(
                f"The source has lost {lost:,} of {count(len(cases), 'case')}, past its limit "
                f"of {100 * source.max_vanished_share:g}%. It may be half-written."
            )
        sizes = zip(cases.classes, cases.class_sizes(), cases.class_sizes(~self._lost), strict=True)
        for label, had, left in sizes:
            if left < min(had, floor := self.definition.guards.for_class(label).class_floor):
                details.append(
                    f"The source leaves class {label} {count(left, 'case')}; its floor is {floor}."
                )
        return [GuardResult(guard="source", passed=False, detail=detail) for detail in details]


def _joined(first: Any, second: Any) -> Any:
    return first + second if isinstance(first, list) else np.concatenate([first, second])
