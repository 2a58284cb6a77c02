"""A scan's account of its plan: all that a report says, short of the list of changes."""

from maintainer.plan.figures import Alternative, Comparison, Competitor, GuardResult, Value
from maintainer.plan.survey import PaperMeasures, Survey


class ClassChange(Value):
    """What a plan does to one class. `before` and `after` count active cases."""

    label: str
    evidence: int
    before: int
    after: int
    measurable: bool
    saved_by_floor: int  # cases that the policy alone would have removed


class ResponseTime(Value):
    """Measured microseconds a query, on the never-pruned base and on the reduced one."""

    before: float
    after: float
    queries: int


class Findings(Value):
    """A plan's figures. `before` and `after` count active cases."""

    requested_policy: str  # such as auto
    policy: str  # the one chosen, or never-pruned
    steps: list[str]
    objective: str
    evidence: int
    before: int
    after: int
    removals: int
    restorations: int
    protected: int
    vetoed: int
    blocked: bool
    guards: list[GuardResult]
    headline: Comparison | None  # from the outer folds; None where too few cases exist
    selection: Comparison | None  # from the folds that chose the policy, which the guards judge
    rescaled: Comparison | None  # as a tool would fare that rescales on the kept cases
    range_holders: int  # cases kept only so that such a tool scales as we do
    newest: Comparison | None  # the headline on the latest arrivals; None if all came at once
    classes: list[ClassChange]
    competitors: list[Competitor]
    alternatives: list[Alternative]
    paper_after: PaperMeasures  # `survey.paper` holds the figures before
    response_time: ResponseTime
    survey: Survey
    method: str  # how cases were held out, in a sentence or two
    notes: list[str]
