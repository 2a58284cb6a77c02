"""A whole scan: the choice, its changes and all that the report says of it."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.plan.findings import Findings
from maintainer.plan.proposal import Proposal
from maintainer.policy.catalogue import Catalogue
from maintainer.policy.ordering import RemovalOrder
from maintainer.policy.training_set import TrainingSet
from maintainer.policy.validation import Progress
from maintainer.scan.artificial import with_artificial
from maintainer.scan.changes import list_changes
from maintainer.scan.competitors import alternatives, competitors
from maintainer.scan.deciding import Reduction, decide
from maintainer.scan.effects import effects
from maintainer.scan.notes import notes_on
from maintainer.scan.surveying import survey_of

UNMEASURED = dict.fromkeys(["headline", "selection", "rescaled", "newest"])


def propose(
    evidence: Evidence,
    settings: ScanSettings,
    catalogue: Catalogue,
    progress: Progress | None = None,
) -> Proposal:
    """Plan a base. The same evidence and settings give the same plan."""
    reduction = decide(evidence, settings, catalogue, progress)
    validation, chosen, kept = reduction.validation, reduction.chosen, reduction.kept
    training, ranking, measurement = (
        validation.training_set(None),
        reduction.ranking,
        reduction.measurement,
    )
    reasons = training.removal_order(chosen.steps).reasons
    changes = list_changes(training.hood, validation.evidence.active, kept, reasons)
    changes = with_artificial(changes, evidence, validation, kept)
    findings = Findings(
        requested_policy=settings.policy,
        policy=chosen.policy,
        steps=[str(step) for step in chosen.steps],
        objective=settings.objective,
        protected=int(evidence.protected.sum()),
        vetoed=0,
        blocked=not reduction.passes,
        guards=reduction.guards,
        range_holders=int(training.kept(chosen)[training.removed(chosen)].sum()),
        competitors=competitors(ranking, chosen) if ranking else [],
        alternatives=alternatives(ranking, chosen) if ranking else [],
        survey=survey_of(training.hood, evidence, kept),
        method=validation.design.describe() if ranking else "No cases could be held out.",
        notes=notes_on(reduction),
        **(measurement.figures() if measurement else UNMEASURED),
        **effects(
            validation, evidence, kept, changes, _saved_by_floor(reduction, training, catalogue)
        ),
    )
    scaling = training.hood.solver.index.scaling
    return Proposal(changes, findings, scaling, measurement.packed() if measurement else b"")


def _saved_by_floor(reduction: Reduction, training: TrainingSet, catalogue: Catalogue) -> Ints:
    """Run the policy again with no floors, and count what each class at its floor would lose."""
    cases, floors, chosen = training.hood.cases, training.floors, reduction.chosen
    after = cases.class_sizes(reduction.kept)
    is_at_floor = after <= floors.least
    if reduction.ranking is None:
        chosen = replace(chosen, steps=catalogue[reduction.validation.settings.policy].steps)
    if not is_at_floor.any():
        return np.zeros_like(after)
    order = RemovalOrder.start(len(cases))
    for step in chosen.steps:
        order = order.then(step, training.hood, training.protected, np.zeros_like(after))
    without = cases.class_sizes(order.kept(order.cut_for(chosen.share)))
    return np.asarray((after - without).clip(0) * is_at_floor)
