"""Held-out figures. Accuracies and recalls are percentages; differences are in points."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """A frozen record that goes to and from JSON. It holds no case's id or values."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Paired(Value):
    """One measure of the never-pruned base (before) and the reduced one (after)."""

    before: float
    after: float
    standard_error: float  # of the paired difference

    @property
    def gain(self) -> float:
        return self.after - self.before


class Comparison(Value):
    """Two bases answering the same cases, which neither has seen."""

    cases: int
    accuracy: Paired
    balanced_accuracy: Paired | None  # None where no class is measurable
    recalls: dict[str, Paired]  # measurable classes only
    neighbours_kept: float  # the percentage of a query's five nearest cases that stay
    nearest_kept: float  # the percentage of queries whose very nearest case stays
    mean_errors: dict[str, Paired] = {}  # of numeric solutions, in each column's own unit


class GuardResult(Value):
    """One guard's verdict. `detail` is a sentence for a reader who knows no statistics."""

    guard: Literal[
        "accuracy",
        "balanced accuracy",
        "recall",
        "error",
        "neighbours",
        "recurring",
        "headline",
        "size",
        "served",
        "source",
    ]
    label: str | None = None
    passed: bool
    detail: str


class CurvePoint(Value):
    """One policy at one size, on the folds that the choice was made on."""

    kept_percent: float
    accuracy: float
    balanced_accuracy: float | None
    passes: bool


class Competitor(Value):
    """A policy at its best size under the objective, and its whole curve."""

    policy: str
    description: str
    kept_percent: float
    comparison: Comparison
    failures: list[str]  # details of the guards that it fails
    curve: list[CurvePoint]
    baseline: bool = False  # shown, never proposed


class Alternative(Value):
    """What `scan --objective` would propose under an objective."""

    objective: str
    policy: str
    kept_percent: float
    comparison: Comparison
    passes: bool


class Standing(Value):
    """A kept set that was chosen earlier, scored on the base as it is now."""

    comparison: Comparison | None  # on the cases that arrived since, if any did
    served: Comparison | None = None  # with those arrivals, on every case; this flatters
    guards: list[GuardResult]

    @property
    def passed(self) -> bool:
        return all(guard.passed for guard in self.guards)

    @property
    def passed_on_newer(self) -> bool:
        return all(guard.passed for guard in self.guards if guard.guard != "served")
