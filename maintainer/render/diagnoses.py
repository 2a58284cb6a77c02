"""What a plan does to each class, with the classes that need a look first."""

from dataclasses import dataclass

from maintainer.plan.figures import Paired
from maintainer.plan.findings import ClassChange, Findings


@dataclass(frozen=True)
class Diagnosis:
    """One row of the table of classes."""

    change: ClassChange
    recall: Paired | None  # None where it is not measurable
    passed: bool | None  # None where no guard judged it


def diagnoses_of(findings: Findings) -> list[Diagnosis]:
    """List the classes: those that fail their guard, then by loss of recall, then by size."""
    recalls = findings.headline.recalls if findings.headline else {}
    judged = {guard.label: guard.passed for guard in findings.guards if guard.guard == "recall"}
    rows = [
        Diagnosis(change, recalls.get(change.label), judged.get(change.label))
        for change in findings.classes
    ]
    return sorted(rows, key=_concern)


def _concern(row: Diagnosis) -> tuple[bool, float, int]:
    return row.passed is not False, row.recall.gain if row.recall else 0, -row.change.evidence
