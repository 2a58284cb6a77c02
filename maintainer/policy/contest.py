"""The whole procedure: choose on inner tests, and measure the choosing on outer ones."""

from dataclasses import dataclass

from maintainer.arrays import Mask
from maintainer.config import Objective
from maintainer.evaluation import Split
from maintainer.policy.attempt import Candidate
from maintainer.policy.choice import Ballot
from maintainer.policy.field import SYMPTOM_POLICY, WHOLE, Field
from maintainer.policy.steps import Step
from maintainer.policy.trial import Progress, Trial


@dataclass(frozen=True, eq=False)
class Outcome:
    """The choice for all the cases, and what each outer training set kept by its own choice."""

    ballot: Ballot
    chosen: Candidate
    outer_kept: list[Mask]


def hold_contest(trial: Trial, field: Field, progress: Progress | None = None) -> Outcome:
    outer = [split for split, _ in trial.design.outer_tests()]
    choosers: list[Split | None] = [None, *outer]
    tests = {chooser: trial.design.inner_tests(chooser) for chooser in choosers}
    openings = _openings(trial, field, choosers)
    listed = {opening: field.candidates(opening) for opening in set(openings.values())}
    entries = {chooser: listed[opening] for chooser, opening in openings.items()}
    for split in outer:  # the policies that are only shown need no headline
        entries[split] = [c for c in entries[split] if field.may_propose(c, field.objective)]
    is_fixed = len(entries[outer[0]]) == 1
    voting = [None] if is_fixed else choosers
    trial.run(((split, entries[c]) for c in voting for split, _ in tests[c]), progress)
    ballots = {c: Ballot.take(trial, field, tests[c], entries[c]) for c in voting}
    chosen = choose_for(None, ballots[None], field.objective)
    if is_fixed or chosen is WHOLE:
        picks = dict.fromkeys(outer, chosen)
    else:
        picks = {split: choose_for(split, ballots[split], field.objective) for split in outer}
    trial.run((split, [pick]) for split, pick in picks.items())
    return Outcome(ballots[None], chosen, [trial.attempt(s).kept(picks[s]) for s in outer])


def choose_for(split: Split | None, ballot: Ballot, objective: Objective) -> Candidate:
    """Choose for one training set, whose budget is in proportion to its size."""
    size = len(ballot.trial.evidence.cases)

    def fits(candidate: Candidate) -> bool:
        if objective.kind != "budget":
            return True
        kept = ballot.trial.attempt(split).kept(candidate)
        return bool(kept.sum() * size <= objective.most_cases(size) * len(kept))

    return ballot.choose(objective, fits)


def _openings(
    trial: Trial, field: Field, choosers: list[Split | None]
) -> dict[Split | None, tuple[Step, ...]]:
    """Decide, on each chooser's own tests, whether master-symptom deletion goes first."""
    if not field.opening:
        return dict.fromkeys(choosers, ())
    alone = [Candidate(SYMPTOM_POLICY, field.opening)]
    tests = {chooser: trial.design.inner_tests(chooser) for chooser in choosers}
    trial.run((split, alone) for own in tests.values() for split, _ in own)
    return {
        chooser: field.opening if trial.judge.passes(trial.compare(own, alone)[0])[0] else ()
        for chooser, own in tests.items()
    }
