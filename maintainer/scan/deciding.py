"""Which cases to keep, and whether the guards allow it."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Evidence
from maintainer.config import Objective, ScanSettings
from maintainer.errors import SettingsError
from maintainer.plan.figures import GuardResult
from maintainer.policy.catalogue import Catalogue, find_policy
from maintainer.policy.choice import Ranking
from maintainer.policy.floors import Floors
from maintainer.policy.lineup import WHOLE, Lineup
from maintainer.policy.nesting import choose_nested
from maintainer.policy.screening import screened
from maintainer.policy.training_set import Candidate, TrainingSet
from maintainer.policy.validation import Progress, Validation
from maintainer.scan.artificial import staying
from maintainer.scan.inputs import labelled
from maintainer.scan.measuring import Measurement
from maintainer.scan.standing import served_failures


@dataclass(frozen=True, eq=False)
class Reduction:
    """A choice among the labelled cases. Where nothing can be measured, the base stays whole."""

    validation: Validation
    chosen: Candidate
    kept: Mask
    guards: list[GuardResult]
    ranking: Ranking | None = None
    measurement: Measurement | None = None

    @property
    def passes(self) -> bool:
        return all(guard.passed for guard in self.guards)


def decide(
    evidence: Evidence,
    settings: ScanSettings,
    catalogue: Catalogue,
    progress: Progress | None = None,
) -> Reduction:
    """Choose from all the evidence, whatever is active now, so that losses never add up."""
    base, evidence = evidence, labelled(evidence, settings)
    lineup = Lineup.of(evidence, settings, catalogue)
    validation = Validation(evidence, settings, keeps_pivots=bool(lineup.requested.competitors))
    validation = validation.beside(staying(base, validation, ~base.protected))
    if not validation.is_measurable:
        stays = evidence.active.any() and not evidence.counted.any()  # no real case to go by
        return Reduction(validation, WHOLE, evidence.active | (not stays), [])
    choice = choose_nested(validation, screened(validation, lineup), progress)
    reduction = _measured(base, validation, choice.ranking, choice.chosen, choice.outer_kept)
    is_standing = np.array_equal(reduction.kept, evidence.active) and not evidence.active.all()
    if is_standing and not reduction.passes and lineup.objective.kind != "budget":
        # The standing base is chosen again but fails, and nothing smaller passes: restore.
        whole = [np.ones_like(kept) for kept in choice.outer_kept]
        return _measured(base, validation, choice.ranking, WHOLE, whole)
    return reduction


def _measured(
    base: Evidence, validation: Validation, ranking: Ranking, chosen: Candidate, outer: list[Mask]
) -> Reduction:
    choosing = [validation.training_set(split).kept(chosen) for split, _ in ranking.tests]
    spared = _spared_by_cap(validation, chosen)
    measurement = Measurement(validation, choosing, outer).widened(
        lambda training, kept: kept | spared[training.rows]
    )
    kept = validation.training_set(None).kept(chosen) | spared
    guards = measurement.verdicts() + budget_verdicts(ranking.lineup.objective, kept)
    if all(guard.passed for guard in guards):
        guards += served_failures(base, validation, kept)
    return Reduction(validation, chosen, kept, guards, ranking, measurement)


def textbook(evidence: Evidence, settings: ScanSettings, catalogue: Catalogue) -> Mask:
    """Return what a policy keeps with no guard and no evaluation; a budget moves its cut."""
    policy, cases = find_policy(catalogue, settings.policy), evidence.cases
    if policy.competitors:
        raise SettingsError(f"Policy {policy.name!r} chooses by the guards, so it needs them on.")
    nothing = np.zeros(len(cases), bool)
    training = TrainingSet(evidence, nothing, settings, Floors.none(cases), keeps_pivots=False)
    order, objective = training.removal_order(policy.steps), Objective.parse(settings.objective)
    if objective.kind != "budget":
        return order.kept(order.default_cut)
    return order.kept(max(0, int(order.given.sum()) - objective.most_cases(len(cases))))


def budget_verdicts(objective: Objective, kept: Mask) -> list[GuardResult]:
    if objective.kind != "budget":
        return []
    size, most = int(kept.sum()), objective.most_cases(len(kept))
    detail = f"The base would hold {size:,} labelled cases; the budget is {most:,}."
    return [GuardResult(guard="size", passed=size <= most, detail=detail)]


def _spared_by_cap(validation: Validation, chosen: Candidate) -> Mask:
    """Return the active cases that the policy removes last, so that one plan stays in its cap."""
    training, active = validation.training_set(None), validation.evidence.active
    spared, cap = np.zeros_like(active), validation.settings.guards.max_removed_share
    if cap is not None:
        removed = training.removed(chosen)
        leaving = removed[active[removed] & ~training.kept(chosen)[removed]]
        spared[leaving[int(cap * active.sum() + 1e-9) :]] = True
    return spared
