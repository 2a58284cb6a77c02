"""The competitors and the other objectives, as the report shows them."""

import numpy as np

from maintainer.config import Objective
from maintainer.evaluation import ACCURACY, BALANCED
from maintainer.plan.figures import Alternative, Competitor, CurvePoint
from maintainer.policy.catalogue import Policy
from maintainer.policy.choice import BUDGET_LEEWAY, Ranking
from maintainer.policy.training_set import Candidate

OTHER_OBJECTIVES = ("smallest", "most-accurate", "budget:50%")


def competitors(ranking: Ranking, chosen: Candidate) -> list[Competitor]:
    return [_competitor(ranking, policy, chosen) for policy in ranking.lineup.policies.values()]


def alternatives(ranking: Ranking, chosen: Candidate) -> list[Alternative]:
    """Return the choice under the base's own objective, and under each usual one."""
    validation, own = ranking.validation, ranking.lineup.objective
    found = []
    for objective in dict.fromkeys([own, *map(Objective.parse, OTHER_OBJECTIVES)]):
        pick = chosen if objective == own else ranking.choose(objective, lambda _: True)
        scores, [share] = validation.compare(ranking.tests, [pick])
        is_affordable = (
            objective.percent is None or 100 * share <= BUDGET_LEEWAY * objective.percent
        )
        found.append(
            Alternative(
                objective=str(objective),
                policy=pick.policy,
                kept_percent=100 * share,
                comparison=scores.comparison(0, validation.evidence.cases.classes),
                passes=bool(validation.judge.passes(scores)[0] and is_affordable),
            )
        )
    return found


def _competitor(ranking: Ranking, policy: Policy, chosen: Candidate) -> Competitor:
    """Show the chosen policy as chosen, the baseline at that size, and others at their best."""
    validation, shares = ranking.validation, ranking.shares
    places = [
        i for i, candidate in enumerate(ranking.candidates) if candidate.policy == policy.name
    ]
    merits = ranking.merits(ranking.lineup.objective)
    passing = sorted((not ranking.steady[i], merits[i], i) for i in places if ranking.passes[i])
    if policy.name == chosen.policy:
        shown = chosen
    elif policy.baseline:
        _, [share] = validation.compare(ranking.tests, [chosen])
        shown = ranking.candidates[places[0]]
        given = validation.training_set(ranking.tests[0][0]).removal_order(shown.steps).given.mean()
        shown = Candidate(policy.name, shown.steps, min(1.0, float(share / given)))
    else:
        shown = ranking.candidates[passing[0][-1] if passing else places[0]]
    scores, [share] = validation.compare(ranking.tests, [shown])
    curve = [i for i in places if ranking.candidates[i].steps == shown.steps]
    by_size = {round(float(shares[i]), 6): i for i in reversed(curve)}
    return Competitor(
        policy=policy.name,
        description=policy.description,
        kept_percent=100 * share,
        comparison=scores.comparison(0, validation.evidence.cases.classes),
        failures=[v.detail for v in validation.judge.verdicts(scores, 0) if not v.passed],
        curve=[_point(ranking, by_size[size]) for size in sorted(by_size)],
        baseline=policy.baseline,
    )


def _point(ranking: Ranking, place: int) -> CurvePoint:
    after = ranking.scores.before + ranking.scores.gains[place]
    return CurvePoint(
        kept_percent=100 * ranking.shares[place],
        accuracy=after[ACCURACY],
        balanced_accuracy=None if np.isnan(after[BALANCED]) else after[BALANCED],
        passes=bool(ranking.passes[place]),
    )
