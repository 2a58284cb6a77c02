"""What is wrong with a base's cases, whatever is removed."""

import numpy as np

from maintainer.arrays import Ints, Mask
from maintainer.cases import UNLABELLED, Cases, Evidence
from maintainer.competence import REACH_BOUND, Competence
from maintainer.editing import Neighbourhood
from maintainer.editing.removals import ranked
from maintainer.plan.survey import Health, HealthCounts, Suspect, ThinClass
from maintainer.scan.doubt import label_doubt
from maintainer.similarity import NO_ROW, Neighbours

LISTED = 25
LISTED_OF_A_SET = 12
LIKELY = 0.5
OUTLIER_RANK = 5  # an outlier is far from its fifth nearest case...
OUTLIER_FENCE = 3  # ...by Tukey's outer fence on the logarithms
THIN_COVER = 0.5


def check_health(hood: Neighbourhood, evidence: Evidence) -> Health:
    """`hood` holds the labelled cases of `evidence`."""
    cases, everyone = hood.cases, np.ones(len(hood), bool)
    near, model = hood.graph.nearest(REACH_BOUND, everyone), hood.competence(everyone)
    doubt, likelier = label_doubt(near, cases.labels)
    # A rare diagnosis is outvoted wherever it lies, which says nothing against its label.
    is_common = cases.class_sizes()[cases.labels] >= hood.settings.guards.measurable_size
    suspects = ranked(np.flatnonzero((doubt > LIKELY) & is_common & ~cases.blank), -doubt.round(9))
    contradicted = np.isin(cases.twins, cases.twins[cases.labels != cases.labels[cases.twins]])
    repeated = np.bincount(cases.originals)[cases.originals] > 1
    outliers, group_sizes = _outliers(near, cases), np.bincount(model.groups())
    thin = _thin_classes(cases, model, hood.settings.guards.measurable_size)
    counts = HealthCounts(
        evidence=len(evidence.cases),
        active=int(evidence.active.sum()),
        unlabelled=int((evidence.cases.labels == UNLABELLED).sum()),
        contradictory=int(contradicted.sum()),
        likely_mislabelled=len(suspects),
        duplicates=int((~cases.distinct).sum()),
        outliers=len(outliers),
        empty=int(cases.blank.sum()),
        competence_groups=len(group_sizes),
        thin_classes=len(thin),
    )
    return Health(
        counts=counts,
        contradictions=_largest_sets(cases, cases.twins, contradicted),
        suspects=[
            Suspect(
                case=cases.numbers[row].item(),
                label=cases.classes[cases.labels[row]],
                likelier_label=cases.classes[likelier[row]],
                doubt=round(doubt[row], 4),
            )
            for row in suspects[:LISTED]
        ],
        duplicates=_largest_sets(cases, cases.originals, repeated),
        outliers=cases.numbers[outliers[:LISTED]].tolist(),
        empty=cases.numbers[cases.blank][:LISTED].tolist(),
        largest_groups=np.sort(group_sizes)[::-1][:LISTED].tolist(),
        thin_classes=thin,
        reach_bound=REACH_BOUND,
    )


def _largest_sets(cases: Cases, keys: Ints, among: Mask) -> list[list[int]]:
    """Name a few cases of each of the largest sets, one of every class first."""
    firsts, sizes = np.unique(keys[among], return_counts=True)
    largest = firsts[np.argsort(-sizes, kind="stable")[:LISTED]]
    sets = [ranked(np.flatnonzero(keys == first), ~cases.distinct) for first in largest]
    return [cases.numbers[rows[:LISTED_OF_A_SET]].tolist() for rows in sets]


def _outliers(near: Neighbours, cases: Cases) -> Ints:
    reach = near.distances[:, OUTLIER_RANK - 1]
    rows = np.flatnonzero((near.rows[:, OUTLIER_RANK - 1] != NO_ROW) & (reach > 0) & ~cases.blank)
    if not len(rows):
        return rows
    lower, upper = np.quantile(np.log(reach[rows]), [0.25, 0.75])
    fence = np.exp(upper + max(OUTLIER_FENCE * (upper - lower), np.log(2)))
    return ranked(rows[reach[rows] > fence], -reach)


def _thin_classes(cases: Cases, model: Competence, measurable_size: int) -> list[ThinClass]:
    sizes, solved = cases.class_sizes(), cases.class_sizes(model.reach.sizes > 1)
    thin = []
    for code in np.argsort(sizes, kind="stable").tolist():
        if sizes[code] < measurable_size:
            why = f"Fewer than {measurable_size} cases: too few to measure"
        elif solved[code] < THIN_COVER * sizes[code]:
            why = f"Only {solved[code]:,} of its cases are solved by another case"
        else:
            continue
        thin.append(ThinClass(label=cases.classes[code], cases=sizes[code].item(), why=why))
    return thin
