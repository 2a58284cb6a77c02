"""Which cases to keep, and whether the guards allow it."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Evidence
from maintainer.config import Objective, ScanSettings
from maintainer.errors import SettingsError
from maintainer.plan.figures import GuardResult
from maintainer.policy.attempt import Attempt, Candidate
from maintainer.policy.catalogue import Catalogue, find_policy
from maintainer.policy.choice import Ballot
from maintainer.policy.contest import hold_contest
from maintainer.policy.field import WHOLE, Field
from maintainer.policy.floors import Floors
from maintainer.policy.screening import screened
from maintainer.policy.trial import Progress, Trial
from maintainer.scan.inputs import labelled
from maintainer.scan.measuring import Measurement


@dataclass(frozen=True, eq=False)
class Decision:
    """A choice among the labelled cases. Where nothing can be measured, the base stays whole."""

    trial: Trial
    chosen: Candidate
    kept: Mask
    guards: list[GuardResult]
    ballot: Ballot | None = None
    measurement: Measurement | None = None

    @property
    def passes(self) -> bool:
        return all(guard.passed for guard in self.guards)


def decide(
    evidence: Evidence,
    settings: ScanSettings,
    catalogue: Catalogue,
    progress: Progress | None = None,
) -> Decision:
    """Choose from all the evidence, whatever is active now, so that losses never add up."""
    evidence = labelled(evidence, settings)
    field = Field.of(evidence, settings, catalogue)
    trial = Trial(evidence, settings, keeps_pivots=bool(field.requested.competitors))
    if not trial.is_measurable:
        stays = evidence.active.any() and not evidence.counted.any()  # no real case to go by
        return Decision(trial, WHOLE, evidence.active | (not stays), [])
    outcome = hold_contest(trial, screened(trial, field), progress)
    decision = _measured(trial, outcome.ballot, outcome.chosen, outcome.outer_kept)
    is_standing = np.array_equal(decision.kept, evidence.active) and not evidence.active.all()
    if is_standing and not decision.passes and field.objective.kind != "budget":
        whole = [np.ones_like(kept) for kept in outcome.outer_kept]
        return _measured(trial, outcome.ballot, WHOLE, whole)  # nothing smaller passes: restore
    return decision


def _measured(trial: Trial, ballot: Ballot, chosen: Candidate, outer_kept: list[Mask]) -> Decision:
    choosing = [trial.attempt(split).kept(chosen) for split, _ in ballot.tests]
    spared = _spared_by_cap(trial, chosen)
    measurement = Measurement(trial, choosing, outer_kept).widened(
        lambda attempt, kept: kept | spared[attempt.rows]
    )
    kept = trial.attempt(None).kept(chosen) | spared
    guards = measurement.verdicts() + budget_verdicts(ballot.field.objective, kept)
    return Decision(trial, chosen, kept, guards, ballot, measurement)


def textbook(evidence: Evidence, settings: ScanSettings, catalogue: Catalogue) -> Mask:
    """Return what a policy keeps with no guard and no evaluation; a budget moves its cut."""
    policy, cases = find_policy(catalogue, settings.policy), evidence.cases
    if policy.competitors:
        raise SettingsError(f"Policy {policy.name!r} chooses by the guards, so it needs them on.")
    nothing = np.zeros(len(cases), bool)
    attempt = Attempt(evidence, nothing, settings, Floors.none(cases), keeps_pivots=False)
    schedule, objective = attempt.schedule(policy.steps), Objective.parse(settings.objective)
    if objective.kind != "budget":
        return schedule.kept(schedule.default_cut)
    return schedule.kept(max(0, int(schedule.given.sum()) - objective.most_cases(len(cases))))


def budget_verdicts(objective: Objective, kept: Mask) -> list[GuardResult]:
    if objective.kind != "budget":
        return []
    size, most = int(kept.sum()), objective.most_cases(len(kept))
    detail = f"The base would hold {size:,} labelled cases; the budget is {most:,}."
    return [GuardResult(guard="size", passed=size <= most, detail=detail)]


def _spared_by_cap(trial: Trial, chosen: Candidate) -> Mask:
    """Return the active cases that the policy removes last, so that one plan stays in its cap."""
    attempt, active = trial.attempt(None), trial.evidence.active
    spared, cap = np.zeros_like(active), trial.settings.guards.max_removed_share
    if cap is not None:
        removed = attempt.removed(chosen)
        leaving = removed[active[removed] & ~attempt.kept(chosen)[removed]]
        spared[leaving[int(cap * active.sum() + 1e-9) :]] = True
    return spared
