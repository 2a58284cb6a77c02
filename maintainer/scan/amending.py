"""A veto: the same plan with some removals struck out, and measured again.

A vetoed case often lies among another class. Kept alone in a small base it would answer for
that whole neighbourhood, so where the guards require it, its nearest cases stay beside it.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import Objective, ScanSettings
from maintainer.plan.findings import Findings
from maintainer.plan.proposal import Changes, Proposal
from maintainer.policy.training_set import TrainingSet, with_range_holders
from maintainer.policy.validation import Validation
from maintainer.scan.artificial import staying, with_artificial
from maintainer.scan.changes import list_changes
from maintainer.scan.deciding import budget_verdicts
from maintainer.scan.effects import effects
from maintainer.scan.inputs import labelled
from maintainer.scan.measuring import Measurement
from maintainer.scan.standing import served_failures
from maintainer.scan.surveying import picture
from maintainer.similarity import NO_ROW
from maintainer.wording import count

ESCORTS = (0, 1, 2, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True, eq=False)
class _Veto:
    """The vetoed cases and what stays with them, to be added to any fold's kept set."""

    vetoed: Mask
    escorts: int = 0
    holds_ranges: bool = False

    def __call__(self, training: TrainingSet, kept: Mask) -> Mask:
        cases, rows = training.hood.cases, np.flatnonzero(self.vetoed[training.rows])
        kept = kept | self.vetoed[training.rows]
        if self.escorts:
            near = training.hood.solver.index.nearest(cases.values[rows], self.escorts, skip=rows)
            kept[near.rows[near.rows != NO_ROW]] = True
        return with_range_holders(cases, kept) if self.holds_ranges else kept


def amend(evidence: Evidence, settings: ScanSettings, proposal: Proposal, keep: Ints) -> Proposal:
    """Keep these case numbers too. No removal is added, and a blocked plan stays blocked."""
    old, listed = proposal.findings, proposal.changes
    vetoes = np.isin(listed.cases, keep) & ~listed.restores
    if not vetoes.any():
        return proposal
    validation = Validation(labelled(evidence, settings), settings, keeps_pivots=False)
    still_listed = np.isin(evidence.cases.numbers, listed.cases[~vetoes])
    validation = validation.beside(staying(evidence, validation, still_listed))
    training, numbers = validation.training_set(None), validation.evidence.cases.numbers
    planned = validation.evidence.active ^ np.isin(numbers, listed.cases)
    veto = _Veto(np.isin(numbers, keep) & ~planned)
    measurement = Measurement.unpack(validation, proposal.trial)
    if not old.blocked:
        veto = _least_that_passes(evidence, measurement, planned, veto.vetoed)
    kept, measurement = veto(training, planned), measurement.widened(veto)
    changes = with_artificial(_relisted(listed, validation, kept), evidence, validation, kept)
    guards = measurement.verdicts() + budget_verdicts(Objective.parse(old.objective), kept)
    guards += served_failures(evidence, validation, kept)
    passes = all(guard.passed for guard in guards)
    saved_by_floor = np.array([change.saved_by_floor for change in old.classes])
    update = {
        "guards": guards,
        "blocked": old.blocked or not passes,
        "vetoed": old.vetoed + int(vetoes.sum()),
        "survey": old.survey.model_copy(update={"picture": picture(training.hood, kept)}),
        "notes": _notes(old, int((kept & ~planned & ~veto.vetoed).sum()), passes),
        **measurement.figures(),
        **effects(validation, evidence, kept, changes, saved_by_floor),
    }
    return Proposal(changes, old.model_copy(update=update), proposal.scaling, measurement.packed())


def _relisted(listed: Changes, validation: Validation, kept: Mask) -> Changes:
    """List the changes that are left, with their old reasons and new stand-ins."""
    hood = validation.training_set(None).hood
    reasons = dict(zip(listed.cases.tolist(), listed.reasons, strict=True))

    def word(rows: Ints) -> list[str]:
        return [reasons[number] for number in hood.cases.numbers[rows].tolist()]

    return list_changes(hood, validation.evidence.active, kept, word)


def _notes(old: Findings, escorts: int, passes: bool) -> list[str]:
    notes = list(old.notes)
    if escorts:
        stay = count(escorts, "more case stays", "more cases stay")
        notes.append(f"{stay} with the vetoed ones, or a guard would fail.")
    if old.blocked and passes:
        notes.append("The plan was blocked before the veto, and a veto never unblocks a plan.")
    return list(dict.fromkeys(notes))


def _least_that_passes(
    evidence: Evidence, measurement: Measurement, planned: Mask, vetoed: Mask
) -> _Veto:
    """Return the veto with the least company that passes; failing that, the bare veto."""
    validation, judge = measurement.validation, measurement.validation.judge
    for escorts in ESCORTS:
        for holds_ranges in (False, True):
            veto = _Veto(vetoed, escorts, holds_ranges)
            widened = measurement.widened(veto)
            if not all(verdict.passed for verdict in widened.verdicts()):
                break
            if served_failures(evidence, validation, veto(validation.training_set(None), planned)):
                break
            rescaled = judge.clear_verdicts(widened.selection(rescaled=True), with_recalls=True)
            if all(verdict.passed for verdict in rescaled):
                return veto
    return _Veto(vetoed)
