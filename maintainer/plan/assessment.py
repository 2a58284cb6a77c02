"""How well a base's reasoner answers cases that it has not seen. Rates are percentages."""

from maintainer.plan.figures import Value


class ClassRates(Value):
    """One class, or group of classes, against all the others. A rate of no cases is None."""

    label: str
    cases: int
    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int
    sensitivity: float | None
    specificity: float | None


class Confusion(Value):
    """Counts of true classes (rows) by proposed ones, and what follows from them."""

    labels: list[str]
    matrix: list[list[int]]
    accuracy: float
    balanced_accuracy: float
    classes: list[ClassRates]


class StepErrors(Value):
    """The answers that lie this far along ordered classes: above 0 later, below 0 earlier."""

    steps: int
    cases: int
    percent: float


class SolutionError(Value):
    """One numeric column, on the cases whose own solution is known and turned out well."""

    column: str
    cases: int
    tolerance: float
    mean_error: float
    within_tolerance: float
    baseline_error: float  # of changing nothing or, with no current value, of the usual solution


class Performance(Value):
    """The reasoner under one measure."""

    measure: str
    is_own: bool  # the measure that the base declares
    solved: float  # the class is right, and every number is within its tolerance
    standard_error: float
    gain: float  # points over the first measure, on the same cases
    gain_error: float
    confusion: Confusion
    grouped: Confusion | None
    steps: list[StepErrors]  # empty unless the classes are ordered
    solutions: list[SolutionError]


class Assessment(Value):
    """Each labelled case was answered once under each measure, the base's own first."""

    reasoner: str
    cases: int
    method: str
    measures: list[Performance]
    notes: list[str]
