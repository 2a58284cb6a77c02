"""Narrowing the lineup on a sample, so that a large base runs only the policies that can win."""

from dataclasses import replace

import numpy as np

from maintainer.arrays import Mask, place_within
from maintainer.config import Evaluation, Objective
from maintainer.policy.choice import Ranking
from maintainer.policy.lineup import ALWAYS_SHOWN, WHOLE, Lineup
from maintainer.policy.steps import Step
from maintainer.policy.validation import Validation

SCREEN_ABOVE = 100_000
SAMPLE = 20_000
RARE = 200  # the sample holds at least this many cases of each class, or all of them
FINALISTS = 2  # for the base's own objective; one more is the most accurate


def screened(validation: Validation, lineup: Lineup) -> Lineup:
    """Return the finalists. Their sizes, and every figure, still come from the full base."""
    has_rivals = bool(lineup.requested.competitors or lineup.requested.variants)
    if len(validation.evidence.cases) <= SCREEN_ABOVE or not (
        has_rivals and validation.design.is_holdout
    ):
        return lineup
    sample = _sample(validation)
    settings = validation.settings.model_copy(update={"evaluation": Evaluation(repeats=1)})
    on_sample = Validation(
        validation.evidence.take(sample), settings, keeps_pivots=validation.keeps_pivots
    )
    on_sample = on_sample.beside(validation.artificial)
    tests = on_sample.design.inner_tests(None)
    entries = [c for c in lineup.candidates(()) if lineup.may_propose(c, lineup.objective)]
    on_sample.run((split, entries) for split, _ in tests)
    ranking = Ranking.of(on_sample, lineup, tests, entries)
    finalists = _best(ranking, lineup.objective)[:FINALISTS]
    finalists += _best(ranking, Objective("most-accurate"))[:1]
    policies = {
        name: policy.model_copy(update={"variants": _variants(name, finalists)})
        if policy.variants
        else policy
        for name, policy in lineup.policies.items()
        if name in ALWAYS_SHOWN or any(name == finalist for finalist, _ in finalists)
    }
    note = (
        f"The base is large, so every policy was first tried on a sample of {sample.sum():,} cases"
        " that keeps rare classes whole. Only the best ran on the full base, and all figures here"
        " come from that run."
    )
    return replace(lineup, policies=policies, screening=note)


def _sample(validation: Validation) -> Mask:
    """Draw from the cases that neither choose nor give the headline."""
    [(inner, _)] = validation.design.inner_tests(None)
    rows = np.flatnonzero(~validation.design.held_out(inner))
    rows = np.random.default_rng(validation.settings.seed).permutation(rows)
    is_drawn = (np.arange(len(rows)) < SAMPLE) | (
        place_within(validation.evidence.cases.labels[rows]) < RARE
    )
    return np.isin(np.arange(len(validation.evidence.cases)), rows[is_drawn])


def _best(ranking: Ranking, objective: Objective) -> list[tuple[str, Step]]:
    """Rank policies, with their last steps, by their best candidate."""
    ranks = np.lexsort((ranking.merits(objective), ~ranking.passes, ~ranking.steady))
    ranked = (ranking.candidates[place] for place in ranks)
    return list(dict.fromkeys((c.policy, c.steps[-1]) for c in ranked if c is not WHOLE))


def _variants(name: str, finalists: list[tuple[str, Step]]) -> tuple[dict[str, object], ...]:
    return tuple(step.parameters for policy, step in dict.fromkeys(finalists) if policy == name)
