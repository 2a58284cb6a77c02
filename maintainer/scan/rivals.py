"""The competitors and the other objectives, as the report shows them."""

import numpy as np

from maintainer.config import Objective
from maintainer.evaluation import ACCURACY, BALANCED
from maintainer.plan.figures import Alternative, Competitor, CurvePoint
from maintainer.policy.attempt import Candidate
from maintainer.policy.catalogue import Policy
from maintainer.policy.choice import Ballot

OTHER_OBJECTIVES = ("smallest", "most-accurate", "budget:50%")


def competitors(ballot: Ballot, chosen: Candidate) -> list[Competitor]:
    return [_competitor(ballot, policy, chosen) for policy in ballot.field.policies.values()]


def alternatives(ballot: Ballot, chosen: Candidate) -> list[Alternative]:
    """Return the choice under the base's own objective, and under each usual one."""
    trial, own = ballot.trial, ballot.field.objective
    found = []
    for objective in dict.fromkeys([own, *map(Objective.parse, OTHER_OBJECTIVES)]):
        pick = chosen if objective == own else ballot.choose(objective, lambda _: True)
        scores, [share] = trial.compare(ballot.tests, [pick])
        is_affordable = objective.percent is None or 100 * share <= 1.05 * objective.percent
        found.append(
            Alternative(
                objective=str(objective),
                policy=pick.policy,
                kept_percent=100 * share,
                comparison=scores.comparison(0, trial.evidence.cases.classes),
                passes=bool(trial.judge.passes(scores)[0] and is_affordable),
            )
        )
    return found


def _competitor(ballot: Ballot, policy: Policy, chosen: Candidate) -> Competitor:
    """Show the chosen policy as chosen, the baseline at that size, and others at their best."""
    trial, shares = ballot.trial, ballot.shares
    places = [i for i, candidate in enumerate(ballot.candidates) if candidate.policy == policy.name]
    merits = ballot.merits(ballot.field.objective)
    passing = sorted((not ballot.steady[i], merits[i], i) for i in places if ballot.passes[i])
    if policy.name == chosen.policy:
        shown = chosen
    elif policy.baseline:
        _, [share] = trial.compare(ballot.tests, [chosen])
        shown = ballot.candidates[places[0]]
        given = trial.attempt(ballot.tests[0][0]).schedule(shown.steps).given.mean()
        shown = Candidate(policy.name, shown.steps, min(1.0, float(share / given)))
    else:
        shown = ballot.candidates[passing[0][-1] if passing else places[0]]
    scores, [share] = trial.compare(ballot.tests, [shown])
    curve = [i for i in places if ballot.candidates[i].steps == shown.steps]
    by_size = {round(float(shares[i]), 6): i for i in reversed(curve)}
    return Competitor(
        policy=policy.name,
        description=policy.description,
        kept_percent=100 * share,
        comparison=scores.comparison(0, trial.evidence.cases.classes),
        failures=[v.detail for v in trial.judge.verdicts(scores, 0) if not v.passed],
        curve=[_point(ballot, by_size[size]) for size in sorted(by_size)],
        baseline=policy.baseline,
    )


def _point(ballot: Ballot, place: int) -> CurvePoint:
    after = ballot.scores.before + ballot.scores.gains[place]
    return CurvePoint(
        kept_percent=100 * ballot.shares[place],
        accuracy=after[ACCURACY],
        balanced_accuracy=None if np.isnan(after[BALANCED]) else after[BALANCED],
        passes=bool(ballot.passes[place]),
    )
