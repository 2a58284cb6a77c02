"""Narrowing the field on a sample, so that a large base runs only the policies that can win."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Mask, place_within
from maintainer.config import Evaluation, Objective
from maintainer.policy.choice import Ballot
from maintainer.policy.field import ALWAYS_SHOWN, WHOLE, Field
from maintainer.policy.steps import Step
from maintainer.policy.trial import Trial

SCREEN_ABOVE = 100_000
SAMPLE = 20_000
RARE = 200  # the sample holds at least this many cases of each class, or all of them
FINALISTS = 2  # for the base's own objective; one more is the most accurate


def screened(trial: Trial, field: Field) -> Field:
    """Return the finalists. Their sizes, and every figure, still come from the full base."""
    is_contest = bool(field.requested.competitors or field.requested.variants)
    if len(trial.evidence.cases) <= SCREEN_ABOVE or not (is_contest and trial.design.is_holdout):
        return field
    sample = _sample(trial)
    settings = trial.settings.model_copy(update={"evaluation": Evaluation(repeats=1)})
    heat = Trial(trial.evidence.take(sample), settings, keeps_pivots=trial.keeps_pivots)
    tests = heat.design.inner_tests(None)
    entries = [c for c in field.candidates(()) if field.may_propose(c, field.objective)]
    heat.run((split, entries) for split, _ in tests)
    ballot = Ballot.take(heat, field, tests, entries)
    finalists = _best(ballot, field.objective)[:FINALISTS]
    finalists += _best(ballot, Objective("most-accurate"))[:1]
    policies = {
        name: policy.model_copy(update={"variants": _variants(name, finalists)})
        if policy.variants
        else policy
        for name, policy in field.policies.items()
        if name in ALWAYS_SHOWN or any(name == finalist for finalist, _ in finalists)
    }
    note = (
        f"The base is large, so every policy was first tried on a sample of {sample.sum():,} cases"
        " that keeps rare classes whole. Only the best ran on the full base, and all figures here"
        " come from that run."
    )
    return replace(field, policies=policies, screening=note)


def _sample(trial: Trial) -> Mask:
    """Draw from the cases that neither choose nor give the headline."""
    [(inner, _)] = trial.design.inner_tests(None)
    rows = np.flatnonzero(~trial.design.held_out(inner))
    rows = np.random.default_rng(trial.settings.seed).permutation(rows)
    is_drawn = (np.arange(len(rows)) < SAMPLE) | (
        place_within(trial.evidence.cases.labels[rows]) < RARE
    )
    return np.isin(np.arange(len(trial.evidence.cases)), rows[is_drawn])


def _best(ballot: Ballot, objective: Objective) -> list[tuple[str, Step]]:
    """Rank policies, with their last steps, by their best candidate."""
    ranks = np.lexsort((ballot.merits(objective), ~ballot.passes, ~ballot.steady))
    ranked = (ballot.candidates[place] for place in ranks)
    return list(dict.fromkeys((c.policy, c.steps[-1]) for c in ranked if c is not WHOLE))


def _variants(name: str, finalists: list[tuple[str, Step]]) -> tuple[dict[str, object], ...]:
    return tuple(step.parameters for policy, step in dict.fromkeys(finalists) if policy == name)
