"""Clusters and health: what every scan looks at, whether or not it plans."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Cases, Evidence
from maintainer.clustering import Clusters, one_thread
from maintainer.config import ScanSettings
from maintainer.editing import Neighbourhood
from maintainer.editing.symptom_inference import infer_symptoms
from maintainer.plan.survey import ROLES, ClusterSummary, PaperMeasures, Picture, Survey
from maintainer.reasoning import Reasoner
from maintainer.scan.health import check_health
from maintainer.scan.inputs import labelled

PICTURED = 1_200
PICTURE_DIGITS = 2


def survey(evidence: Evidence, settings: ScanSettings) -> Survey:
    """Survey a base as it stands; the picture marks its retired cases as removed."""
    counted = labelled(evidence, settings)
    hood = Neighbourhood(Reasoner(settings).fit(counted.cases), counted.symptoms, settings)
    return survey_of(hood, evidence, counted.active)


def survey_of(hood: Neighbourhood, evidence: Evidence, kept: Mask) -> Survey:
    clusters, declared = hood.clusters, list(hood.settings.master_symptoms)
    return Survey(
        clusters=_summaries(clusters, hood.cases),
        paper=paper_measures(clusters),
        picture=picture(hood, kept),
        health=check_health(hood, evidence),
        symptoms=declared or infer_symptoms(hood.cases)[0],
        symptoms_inferred=not declared,
        notes=_notes(clusters, hood),
    )


def paper_measures(clusters: Clusters) -> PaperMeasures:
    return PaperMeasures(
        cases=len(clusters.members),
        misclustered=int(clusters.misclustered.sum()),
        error_percent=100 * float(clusters.misclustered.mean()),
        spread=clusters.spread,
        build_seconds=clusters.seconds,
    )


def picture(hood: Neighbourhood, kept: Mask) -> Picture:
    """Sample the cases, pivots first and with some kept ones however few those are."""
    clusters, lots = hood.clusters, np.random.default_rng(hood.settings.seed).random(len(hood))
    lots[kept] *= min(1.0, 10 * float(kept.mean()))
    rows = np.lexsort((lots, clusters.roles > 0))[:PICTURED]
    points = clusters.space.points(hood.cases.values[rows])
    points -= points.mean(axis=0)
    with one_thread():
        left, lengths, _ = np.linalg.svd(points, full_matrices=False)
    plane = np.pad(left * lengths, ((0, 0), (0, 2)))[:, :2]
    x, y = (plane / (np.abs(plane).max() or 1)).round(PICTURE_DIGITS).T
    return Picture(
        x=x.tolist(),
        y=y.tolist(),
        cluster=clusters.members[rows].tolist(),
        role=[ROLES[role] for role in clusters.roles[rows]],
        removed=(~kept[rows]).tolist(),
    )


def _summaries(clusters: Clusters, cases: Cases) -> list[ClusterSummary]:
    count = len(clusters.labels)
    roles = np.bincount(3 * clusters.members + clusters.roles, None, 3 * count).reshape(count, 3)
    strays = np.bincount(clusters.members[clusters.misclustered], None, count)
    return [
        ClusterSummary(
            label=cases.classes[label],
            size=pivots + support + auxiliary,
            pivots=pivots,
            support=support,
            auxiliary=auxiliary,
            misclustered=misclustered,
        )
        for label, (pivots, support, auxiliary), misclustered in zip(
            clusters.labels, roles.tolist(), strays.tolist(), strict=True
        )
    ]


def _notes(clusters: Clusters, hood: Neighbourhood) -> list[str]:
    asked, found = hood.settings.clustering.clusters, len(clusters.labels)
    asked = len(hood.cases.classes) if asked == "classes" else asked
    if isinstance(asked, int) and found < asked:
        return [f"{asked} clusters were asked for, but the distinct cases allow only {found}."]
    return []
