"""What a report says in words about how a plan was chosen."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.config import ScanSettings
from maintainer.policy.choice import Ranking
from maintainer.policy.lineup import FEW_SIZES, SYMPTOM_POLICY, WHOLE
from maintainer.policy.validation import Validation
from maintainer.scan.deciding import Reduction

CLEARLY_SMALLER = 0.9  # of the plan's size


def notes_on(reduction: Reduction) -> list[str]:
    """Word why nothing was measured or, where it was, what shaped the choice."""
    validation, ranking = reduction.validation, reduction.ranking
    if ranking is None:
        return [_why_unmeasured(validation)]
    return _on_choice(reduction, ranking) + _on_reasoner(validation.settings, ranking)


def _why_unmeasured(validation: Validation) -> str:
    evidence, design = validation.evidence, validation.design
    enough = validation.settings.guards.measurable_size
    if not evidence.counted.any():
        return "Every labelled case is artificial, so nothing is measured or changed."
    if len(evidence.cases.classes) == 1 and not validation.settings.solution:
        return "The base has one class, so no loss could be seen. It stays whole."
    if validation.lacks_targets:
        return (
            f"Fewer than {enough} subjects or distinct cases have a solution that is known to have"
            " turned out well, so its error cannot be measured. The base stays whole."
        )
    if design.groups.max() + 1 < 2 * design.folds:
        return f"Too few distinct cases for {design.folds} folds. The base stays whole."
    return (
        f"No class has {enough} cases that are neither twins nor of one subject, so no loss could"
        " be measured. The base stays whole."
    )


def _on_choice(reduction: Reduction, ranking: Ranking) -> list[str]:
    chosen, opening, notes = reduction.chosen, ranking.lineup.opening, []
    if ranking.lineup.screening:
        notes.append(ranking.lineup.screening)
    if chosen is WHOLE:
        notes.append("No smaller base is both within the guards and better for the objective.")
    if _passed_over_smaller(ranking, reduction.kept):
        notes.append(
            "Some smaller bases pass the guards too. Each passed so narrowly that it may be luck,"
            " fails in a tool that rescales, or gives up more accuracy than its size is worth."
        )
    if opening and chosen.policy != SYMPTOM_POLICY and chosen is not WHOLE:
        went_first = chosen.steps[: len(opening)] == opening
        outcome = "passes the guards and went first" if went_first else "fails a guard: left out"
        notes.append(f"Master-symptom deletion {outcome}.")
    if (cap := reduction.validation.settings.guards.max_removed_share) is not None:
        notes.append(f"One plan may remove at most {cap:.0%} of the cases.")
    return notes


def _on_reasoner(settings: ScanSettings, ranking: Ranking) -> list[str]:
    notes = []
    if settings.reasoner.kind != "neighbours" or settings.solution:
        notes.append(
            "The policies rank cases by their neighbours' classes. Every figure and guard comes"
            f" from the base's own reasoner: {settings.reasoner}."
        )
    if ranking.lineup.is_costly:
        notes.append(
            "This reasoner learns afresh from every candidate. That is slow, so each policy was"
            f" tried with one set of parameters and at only {len(FEW_SIZES)} sizes."
        )
    if settings.reasoner.kind == "rules":
        notes.append(
            "These figures are for rules learned afresh, without hand edits. Stored rules give the"
            " same class whatever is removed."
        )
    if settings.solution:
        notes.append(
            "An answer counts as correct if its class is right and every number is within its"
            " tolerance. A case whose outcome was bad or is unknown is judged by its class alone."
        )
    return notes


def _passed_over_smaller(ranking: Ranking, kept: Mask) -> bool:
    objective = ranking.lineup.objective
    smaller = np.flatnonzero(ranking.passes & (ranking.shares < CLEARLY_SMALLER * kept.mean()))
    allowed = (ranking.lineup.may_propose(ranking.candidates[i], objective) for i in smaller)
    return objective.kind == "smallest" and any(allowed)
