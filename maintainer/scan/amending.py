"""A veto: the same plan with some removals struck out, and measured again.

A vetoed case often lies among another class. Kept alone in a small base it would answer for
that whole neighbourhood, so where the guards require it, its nearest cases stay beside it.
"""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import Objective, ScanSettings
from maintainer.plan.figures import GuardResult
from maintainer.plan.proposal import Proposal
from maintainer.policy.training_set import TrainingSet, with_range_holders
from maintainer.policy.validation import Validation
from maintainer.scan.artificial import with_artificial
from maintainer.scan.changes import list_changes
from maintainer.scan.deciding import budget_verdicts
from maintainer.scan.effects import effects
from maintainer.scan.inputs import labelled
from maintainer.scan.measuring import Measurement
from maintainer.scan.standing import score_standing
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
    validation, old = (
        Validation(labelled(evidence, settings), settings, keeps_pivots=False),
        proposal.findings,
    )
    training, active = validation.training_set(None), validation.evidence.active
    numbers = training.hood.cases.numbers
    planned = active ^ np.isin(numbers, proposal.changes.cases)
    vetoed = np.isin(numbers, keep) & ~planned
    vetoes = np.isin(proposal.changes.cases, keep) & ~proposal.changes.restores
    if not vetoes.any():
        return proposal
    measurement = Measurement.unpack(validation, proposal.trial)
    veto = _Veto(vetoed) if old.blocked else _least_that_passes(measurement, planned, vetoed)
    kept, measurement = veto(training, planned), measurement.widened(veto)
    reasons = dict(zip(proposal.changes.cases.tolist(), proposal.changes.reasons, strict=True))
    changes = list_changes(
        training.hood, active, kept, lambda rows: [reasons[n] for n in numbers[rows].tolist()]
    )
    still_listed = np.isin(evidence.cases.numbers, proposal.changes.cases[~vetoes])
    changes = with_artificial(changes, evidence, validation, kept, still_listed)
    guards = measurement.verdicts() + budget_verdicts(Objective.parse(old.objective), kept)
    guards += _served_failures(validation, kept)
    others = int((kept & ~planned & ~vetoed).sum())
    passes, notes = all(guard.passed for guard in guards), list(old.notes)
    if others:
        staying = count(others, "more case stays", "more cases stay")
        notes.append(f"{staying} with the vetoed ones, or a guard would fail.")
    if old.blocked and passes:
        notes.append("The plan was blocked before the veto, and a veto never unblocks a plan.")
    update = {
        "guards": guards,
        "blocked": old.blocked or not passes,
        "vetoed": old.vetoed + int(vetoes.sum()),
        "survey": old.survey.model_copy(update={"picture": picture(training.hood, kept)}),
        "notes": list(dict.fromkeys(notes)),
        **measurement.figures(),
        **effects(
            validation, evidence, kept, changes, np.array([c.saved_by_floor for c in old.classes])
        ),
    }
    return Proposal(changes, old.model_copy(update=update), proposal.scaling, measurement.packed())


def _least_that_passes(measurement: Measurement, planned: Mask, vetoed: Mask) -> _Veto:
    """Return the veto with the least company that passes; failing that, the bare veto."""
    validation, judge = measurement.validation, measurement.validation.judge
    for escorts in ESCORTS:
        for holds_ranges in (False, True):
            veto = _Veto(vetoed, escorts, holds_ranges)
            widened = measurement.widened(veto)
            if not all(verdict.passed for verdict in widened.verdicts()):
                break
            if _served_failures(validation, veto(validation.training_set(None), planned)):
                break
            rescaled = judge.clear_verdicts(widened.selection(rescaled=True), with_recalls=True)
            if all(verdict.passed for verdict in rescaled):
                return veto
    return _Veto(vetoed)


def _served_failures(validation: Validation, kept: Mask) -> list[GuardResult]:
    """Test the very cases kept, as approval will: a fold that holds a vetoed case out misses it."""
    standing = score_standing(validation.evidence, validation.settings, kept, np.zeros_like(kept))
    return [guard for guard in standing.guards if not guard.passed] if standing else []
