"""A base's reasoner on held-out cases, under one measure or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from maintainer.arrays import Floats, Ints
from maintainer.cases import Cases, Evidence
from maintainer.config import ScanSettings
from maintainer.config.measure import Similarity
from maintainer.errors import InputError, SettingsError, unknown
from maintainer.evaluation import Design
from maintainer.evaluation.confusion import confusion_of, step_errors
from maintainer.evaluation.deviations import mean_of
from maintainer.evaluation.folds import TOGETHER
from maintainer.plan.assessment import Assessment, Performance, SolutionError
from maintainer.reasoning import Marks, Reasoner
from maintainer.reasoning.adapting import Adapter
from maintainer.scan.groupings import Grouping, grouped, ordered
from maintainer.scan.inputs import labelled
from maintainer.similarity import check_scan_size, check_similarity

MEASURES: tuple[str, ...] = get_args(Similarity.model_fields["measure"].annotation)


def evaluate(
    evidence: Evidence,
    settings: ScanSettings,
    *,
    measures: Sequence[str] = (),
    groups: Mapping[str, Sequence[str]] | None = None,
    order: Sequence[str] = (),
) -> Assessment:
    """Answer every real, labelled case from the other folds, retired cases among them.

    `measures` run beside the base's own. `groups` merges classes, and `order` ranks them in
    place of the base's `evaluation.class_order`.
    """
    if not evidence.counted.any():
        raise InputError("No real case has a label, so there is nothing to measure.")
    cases = labelled(evidence, settings).cases
    if not cases.groups.any():
        raise InputError("The cases are all twins or of one subject, so none can be held out.")
    order = order or settings.evaluation.class_order
    folded = _CrossValidation(
        cases,
        Design.draw(cases, settings).partitions[0],
        ordered(cases.classes, order) if order else None,
        grouped(cases.classes, groups, settings.reasoner.taxonomy) if groups else None,
    )
    variants = [_under(settings, m, cases) for m in _listed(settings.similarity.measure, measures)]
    marks = [folded.answer(variant) for variant in variants]
    return Assessment(
        reasoner=str(settings.reasoner),
        cases=len(cases),
        method=(
            f"The cases were split into {len(np.unique(folded.folds))} parts, and each part was"
            f" answered from the others. {TOGETHER}"
        ),
        measures=[folded.report(v, own, marks[0]) for v, own in zip(variants, marks, strict=True)],
        notes=_notes(evidence, settings),
    )


@dataclass(frozen=True, eq=False)
class _CrossValidation:
    cases: Cases
    folds: Ints
    order: Grouping | None
    groups: Grouping | None

    def answer(self, settings: ScanSettings) -> Marks:
        rows, parts = [], []
        for fold in np.unique(self.folds):
            held_out = self.folds == fold
            solver = Reasoner(settings).fit(self.cases.take(~held_out))
            exam = solver.pose(self.cases.take(held_out), depth=1)
            rows.append(np.flatnonzero(held_out))
            parts.append(exam.marks(np.ones(len(solver.cases), bool)))
        back = np.argsort(np.concatenate(rows))
        labels, solved, errors = zip(*parts, strict=True)
        return Marks(
            np.concatenate(labels)[back],
            np.concatenate(solved)[back],
            np.concatenate(errors)[back] if settings.solution else None,
        )

    def report(self, settings: ScanSettings, marks: Marks, first: Marks) -> Performance:
        cases, answers = self.cases, marks.labels
        solved, error = mean_of(100.0 * marks.solved, cases.groups)
        gain, gain_error = mean_of(100.0 * marks.solved - 100.0 * first.solved, cases.groups)
        places, names = self.order or (np.arange(len(cases.classes)), cases.classes)
        merged = self.groups
        return Performance(
            measure=settings.similarity.measure,
            is_own=marks is first,
            solved=solved,
            standard_error=error,
            gain=gain,
            gain_error=gain_error,
            confusion=confusion_of(places[cases.labels], places[answers], names),
            grouped=merged
            and confusion_of(merged.places[cases.labels], merged.places[answers], merged.names),
            steps=step_errors(places[cases.labels], places[answers]) if self.order else [],
            solutions=[] if marks.errors is None else self._solutions(settings, marks.errors),
        )

    def _solutions(self, settings: ScanSettings, errors: Floats) -> list[SolutionError]:
        assert settings.solution
        judged, adapter = ~np.isnan(errors[:, 0]), Adapter.fit(self.cases, settings.solution)
        if not judged.any():
            return []
        offers = adapter.offers[judged]
        baselines = np.abs(offers - (np.median(offers, axis=0) if adapter.current is None else 0))
        return [
            SolutionError(
                column=name,
                cases=len(offers),
                tolerance=adapter.tolerances[j],
                mean_error=errors[judged, j].mean(),
                within_tolerance=100 - 100 * adapter.exceeds(errors[judged])[:, j].mean(),
                baseline_error=baselines[:, j].mean(),
            )
            for j, name in enumerate(settings.solution.columns)
        ]


def _listed(own: str, measures: Sequence[str]) -> list[str]:
    for name in measures:
        if name.casefold() not in MEASURES:
            raise SettingsError(unknown("measure", name, MEASURES))
    return list(dict.fromkeys([own, *map(str.casefold, measures)]))


def _under(settings: ScanSettings, measure: str, cases: Cases) -> ScanSettings:
    similarity = settings.similarity.under(measure)
    check_similarity(similarity, cases.features)
    check_scan_size(similarity, cases)
    return settings.model_copy(update={"similarity": similarity})


def _notes(evidence: Evidence, settings: ScanSettings) -> list[str]:
    notes = []
    if not evidence.active.all():
        notes.append(
            "These figures are the never-pruned base's. The active cases were chosen on the"
            " held-out ones, so only a plan's report can measure them fairly."
        )
    if left_out := int((~evidence.counted).sum()):
        notes.append(f"Unlabelled or artificial cases were left out: {left_out:,}.")
    if settings.reasoner.kind == "rules":
        notes.append("The rules were learned afresh in each part, without any hand edit.")
    if settings.reasoner.kind != "neighbours" and not settings.solution:
        notes.append("This reasoner picks the class without the measure, which only ranks cases.")
    return notes
