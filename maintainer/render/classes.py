"""What a plan does to each class, with the classes that need a look first."""

from dataclasses import dataclass

from maintainer.config import Guards
from maintainer.plan.figures import Paired
from maintainer.plan.findings import ClassChange, Findings


@dataclass(frozen=True)
class ClassRow:
    """One row of the table of classes."""

    change: ClassChange
    recall: Paired | None  # None where it is not measurable
    passed: bool | None  # None where no guard judged it
    strained: bool  # it passed on the choosing folds, yet the headline is past its limit

    @property
    def falls_though_whole(self) -> bool:
        """Whether its recall shows a loss although the plan keeps all of its cases."""
        is_whole = self.change.after == self.change.evidence
        return is_whole and self.recall is not None and is_past(self.recall, 0)


def class_rows(findings: Findings, guards: Guards) -> list[ClassRow]:
    """List the classes: those that fail their guard, then by loss of recall, then by size."""
    recalls = findings.headline.recalls if findings.headline else {}
    judged = {guard.label: guard.passed for guard in findings.guards if guard.guard == "recall"}
    rows = []
    for change in findings.classes:
        recall, passed = recalls.get(change.label), judged.get(change.label)
        limit = max(guards.for_class(change.label).recall_loss, 100 / max(change.evidence, 1))
        strained = bool(passed and recall and is_past(recall, limit))
        rows.append(ClassRow(change, recall, passed, strained))
    return sorted(rows, key=_concern)


def is_past(measure: Paired, limit: float) -> bool:
    """Tell whether a loss is past a limit by enough to show at one decimal."""
    return round(-measure.gain, 1) > round(limit, 1)


def _concern(row: ClassRow) -> tuple[bool, bool, float, int]:
    gain = row.recall.gain if row.recall else 0
    return row.passed is not False, not row.strained, gain, -row.change.evidence
