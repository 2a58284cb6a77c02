"""The whole procedure: choose on inner tests, and measure the choosing on outer ones."""

from dataclasses import dataclass

from maintainer.arrays import Mask
from maintainer.config import Objective
from maintainer.evaluation import Split
from maintainer.policy.choice import Ranking
from maintainer.policy.lineup import SYMPTOM_POLICY, WHOLE, Lineup
from maintainer.policy.steps import Step
from maintainer.policy.training_set import Candidate
from maintainer.policy.validation import Progress, Validation


@dataclass(frozen=True, eq=False)
class Choice:
    """The choice for all the cases, and what each outer training set kept by its own choice."""

    ranking: Ranking
    chosen: Candidate
    outer_kept: list[Mask]


def choose_nested(
    validation: Validation, lineup: Lineup, progress: Progress | None = None
) -> Choice:
    outer = [split for split, _ in validation.design.outer_tests()]
    choosers: list[Split | None] = [None, *outer]
    tests = {chooser: validation.design.inner_tests(chooser) for chooser in choosers}
    openings = _openings(validation, lineup, choosers)
    listed = {opening: lineup.candidates(opening) for opening in set(openings.values())}
    entries = {chooser: listed[opening] for chooser, opening in openings.items()}
    for split in outer:  # the policies that are only shown need no headline
        entries[split] = [c for c in entries[split] if lineup.may_propose(c, lineup.objective)]
    is_fixed = len(entries[outer[0]]) == 1
    voting = [None] if is_fixed else choosers
    validation.run(((split, entries[c]) for c in voting for split, _ in tests[c]), progress)
    rankings = {c: Ranking.of(validation, lineup, tests[c], entries[c]) for c in voting}
    chosen = choose_for(None, rankings[None], lineup.objective)
    if is_fixed or chosen is WHOLE:
        picks = dict.fromkeys(outer, chosen)
    else:
        picks = {split: choose_for(split, rankings[split], lineup.objective) for split in outer}
    validation.run((split, [pick]) for split, pick in picks.items())
    return Choice(
        rankings[None], chosen, [validation.training_set(s).kept(picks[s]) for s in outer]
    )


def choose_for(split: Split | None, ranking: Ranking, objective: Objective) -> Candidate:
    """Choose for one training set, whose budget is in proportion to its size."""
    size = len(ranking.validation.evidence.cases)

    def fits(candidate: Candidate) -> bool:
        if objective.kind != "budget":
            return True
        kept = ranking.validation.training_set(split).kept(candidate)
        return bool(kept.sum() * size <= objective.most_cases(size) * len(kept))

    return ranking.choose(objective, fits)


def _openings(
    validation: Validation, lineup: Lineup, choosers: list[Split | None]
) -> dict[Split | None, tuple[Step, ...]]:
    """Decide, on each chooser's own tests, whether master-symptom deletion goes first."""
    if not lineup.opening:
        return dict.fromkeys(choosers, ())
    alone = [Candidate(SYMPTOM_POLICY, lineup.opening)]
    tests = {chooser: validation.design.inner_tests(chooser) for chooser in choosers}
    validation.run((split, alone) for own in tests.values() for split, _ in own)
    passes = {
        c: validation.judge.passes(validation.compare(tests[c], alone)[0])[0] for c in choosers
    }
    return {chooser: lineup.opening if passes[chooser] else () for chooser in choosers}
