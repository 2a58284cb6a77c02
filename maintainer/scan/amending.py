"""A veto: the same plan with some removals struck out, and measured again."""

from typing import Any

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.plan.proposal import Proposal
from maintainer.policy.attempt import with_range_holders
from maintainer.policy.trial import Trial
from maintainer.scan.changes import list_changes
from maintainer.scan.effects import effects
from maintainer.scan.inputs import labelled
from maintainer.scan.measuring import Measurement
from maintainer.scan.surveying import picture


def amend(evidence: Evidence, settings: ScanSettings, proposal: Proposal, keep: Ints) -> Proposal:
    """Keep these case numbers too. No removal is added, and a blocked plan stays blocked."""
    trial = Trial(labelled(evidence, settings), settings, keeps_pivots=False)
    hood, active = trial.attempt(None).hood, trial.evidence.active
    numbers, old = hood.cases.numbers, proposal.findings
    planned = active ^ np.isin(numbers, proposal.changes.cases)
    vetoed = np.isin(numbers, keep) & ~planned
    kept = planned | vetoed
    figures: dict[str, Any] = {"guards": old.guards}
    packed = proposal.trial
    if packed:
        measurement = Measurement.unpack(trial, packed).also_keeping(vetoed)
        rescaled = trial.judge.clear_verdicts(
            measurement.selection(rescaled=True), with_recalls=True
        )
        if not old.blocked and not all(verdict.passed for verdict in rescaled):
            measurement = measurement.also_keeping(vetoed, hold_ranges=True)
            kept = with_range_holders(hood.cases, kept)
        figures, packed = (
            {"guards": measurement.verdicts()} | measurement.figures(),
            measurement.packed(),
        )
    reasons = dict(zip(proposal.changes.cases.tolist(), proposal.changes.reasons, strict=True))
    changes = list_changes(
        hood, active, kept, lambda rows: [reasons[n] for n in numbers[rows].tolist()]
    )
    passes = all(guard.passed for guard in figures["guards"])
    notes = ["A veto never unblocks a plan: this one was blocked before."] * (
        old.blocked and passes
    )
    saved = np.array([change.saved_by_floor for change in old.classes])
    findings = old.model_copy(
        update=figures
        | effects(trial, evidence, kept, saved)
        | {
            "blocked": old.blocked or not passes,
            "vetoed": old.vetoed + int(vetoed.sum()),
            "range_holders": old.range_holders + int((kept & ~planned & ~vetoed).sum()),
            "survey": old.survey.model_copy(update={"picture": picture(hood, kept)}),
            "notes": list(dict.fromkeys(old.notes + notes)),
        }
    )
    return Proposal(changes, findings, proposal.scaling, packed)
