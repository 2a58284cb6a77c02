"""A whole scan: the decision, its changes and all that the report says of it."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.plan.findings import Findings
from maintainer.plan.proposal import Proposal
from maintainer.policy.attempt import Attempt
from maintainer.policy.catalogue import Catalogue
from maintainer.policy.choice import Ballot
from maintainer.policy.field import FEW_SIZES, SYMPTOM_POLICY, WHOLE
from maintainer.policy.schedule import Schedule
from maintainer.policy.trial import Progress
from maintainer.scan.artificial import with_artificial
from maintainer.scan.changes import list_changes
from maintainer.scan.deciding import Decision, decide
from maintainer.scan.effects import effects
from maintainer.scan.rivals import alternatives, competitors
from maintainer.scan.surveying import survey_of

UNMEASURED = dict.fromkeys(["headline", "selection", "rescaled", "newest"])


def propose(
    evidence: Evidence,
    settings: ScanSettings,
    catalogue: Catalogue,
    progress: Progress | None = None,
) -> Proposal:
    """Plan a base. The same evidence and settings give the same plan."""
    decision = decide(evidence, settings, catalogue, progress)
    trial, chosen, kept = decision.trial, decision.chosen, decision.kept
    attempt, ballot, measurement = trial.attempt(None), decision.ballot, decision.measurement
    reasons = attempt.schedule(chosen.steps).reasons
    changes = list_changes(attempt.hood, trial.evidence.active, kept, reasons)
    changes = with_artificial(changes, evidence, trial, kept, ~evidence.protected)
    findings = Findings(
        requested_policy=settings.policy,
        policy=chosen.policy,
        steps=[str(step) for step in chosen.steps],
        objective=settings.objective,
        protected=int(evidence.protected.sum()),
        vetoed=0,
        blocked=not decision.passes,
        guards=decision.guards,
        range_holders=int(attempt.kept(chosen)[attempt.removed(chosen)].sum()),
        competitors=competitors(ballot, chosen) if ballot else [],
        alternatives=alternatives(ballot, chosen) if ballot else [],
        survey=survey_of(attempt.hood, evidence, kept),
        method=trial.design.describe() if ballot else "No cases could be held out.",
        notes=_notes(decision) + _reasoner_notes(decision),
        **(measurement.figures() if measurement else UNMEASURED),
        **effects(trial, evidence, kept, changes, _saved_by_floor(decision, attempt, catalogue)),
    )
    scaling = attempt.hood.solver.index.scaling
    return Proposal(changes, findings, scaling, measurement.packed() if measurement else b"")


def _saved_by_floor(decision: Decision, attempt: Attempt, catalogue: Catalogue) -> Ints:
    """Run the policy again with no floors, and count what each class at its floor would lose."""
    cases, floors, chosen = attempt.hood.cases, attempt.floors, decision.chosen
    after = cases.class_sizes(decision.kept)
    is_at_floor = after <= floors.least
    if decision.ballot is None:
        chosen = replace(chosen, steps=catalogue[decision.trial.settings.policy].steps)
    if not is_at_floor.any():
        return np.zeros_like(after)
    schedule = Schedule.start(len(cases))
    for step in chosen.steps:
        schedule = schedule.then(step, attempt.hood, attempt.protected, np.zeros_like(after))
    without = cases.class_sizes(schedule.kept(schedule.cut_for(chosen.share)))
    return np.asarray((after - without).clip(0) * is_at_floor)


def _notes(decision: Decision) -> list[str]:
    trial, ballot, chosen = decision.trial, decision.ballot, decision.chosen
    guards, notes = trial.settings.guards, []
    if ballot is None:
        if not trial.evidence.counted.any():
            return ["Every labelled case is artificial, so nothing is measured or changed."]
        if len(trial.evidence.cases.classes) == 1 and not trial.settings.solution:
            return ["The base has one class, so no loss could be seen. It stays whole."]
        if trial.lacks_targets:
            return [
                f"Fewer than {guards.measurable_size} subjects or distinct cases have a solution"
                " that is known to have turned out well, so its error cannot be measured. The base"
                " stays whole."
            ]
        if trial.design.groups.max() + 1 < 2 * trial.design.folds:
            return [f"Too few distinct cases for {trial.design.folds} folds. The base stays whole."]
        return [
            f"No class has {guards.measurable_size} cases that are neither twins nor of one"
            " subject, so no loss could be measured. The base stays whole."
        ]
    if ballot.field.screening:
        notes.append(ballot.field.screening)
    if chosen is WHOLE:
        notes.append("No smaller base is both within the guards and better for the objective.")
    if _passed_over_smaller(ballot, decision.kept):
        notes.append(
            "Some smaller bases pass the guards too. Each passed so narrowly that it may be luck,"
            " fails in a tool that rescales, or gives up more accuracy than its size is worth."
        )
    opening = ballot.field.opening
    if opening and chosen.policy != SYMPTOM_POLICY and chosen is not WHOLE:
        went_first = chosen.steps[: len(opening)] == opening
        outcome = "passes the guards and went first" if went_first else "fails a guard: left out"
        notes.append(f"Master-symptom deletion {outcome}.")
    if guards.max_removed_share is not None:
        notes.append(f"One plan may remove at most {guards.max_removed_share:.0%} of the cases.")
    return notes


def _reasoner_notes(decision: Decision) -> list[str]:
    settings, notes = decision.trial.settings, []
    if decision.ballot is None:
        return []
    if settings.reasoner.kind != "neighbours" or settings.solution:
        notes.append(
            "The policies rank cases by their neighbours' classes. Every figure and guard comes"
            f" from the base's own reasoner: {settings.reasoner}."
        )
    if decision.ballot.field.is_costly:
        notes.append(
            "This reasoner learns afresh from every candidate. That is slow, so each policy was"
            f" tried with one set of parameters and at only {len(FEW_SIZES)} sizes."
        )
    if settings.reasoner.kind == "rules":
        notes.append("Hand edits to the rules were left out: they have seen the held-out cases.")
    if settings.solution:
        notes.append(
            "An answer counts as correct if its class is right and every number is within its"
            " tolerance. A case whose outcome was bad or is unknown is judged by its class alone."
        )
    return notes


def _passed_over_smaller(ballot: Ballot, kept: Mask) -> bool:
    objective = ballot.field.objective
    smaller = np.flatnonzero(ballot.passes & (ballot.shares < 0.9 * kept.mean()))
    allowed = (ballot.field.may_propose(ballot.candidates[i], objective) for i in smaller)
    return objective.kind == "smallest" and any(allowed)
