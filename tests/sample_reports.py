"""Made-up reports for the tests of rendering. No figure here was measured."""

from datetime import UTC, datetime

import numpy as np

from maintainer.config import ScanSettings
from maintainer.plan.figures import (
    Alternative,
    Comparison,
    Competitor,
    CurvePoint,
    GuardResult,
    Paired,
)
from maintainer.plan.findings import ClassChange, Findings, ResponseTime
from maintainer.plan.proposal import NO_CASE, Changes
from maintainer.plan.survey import (
    ROLES,
    ClusterSummary,
    Health,
    HealthCounts,
    PaperMeasures,
    Picture,
    Survey,
    Suspect,
    ThinClass,
)
from maintainer.render import Planned, Provenance, Report, report_html

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
LABELS = ("normal", "hyper", "hypo")
POLICIES = ("margin", "master-symptom", "footprint", "cnn", "random")


def comparison(labels=LABELS, after=96.3):
    paired = Paired(before=96.9, after=after, standard_error=0.3)
    return Comparison(
        cases=300,
        accuracy=paired,
        balanced_accuracy=paired if labels else None,
        recalls=dict.fromkeys(labels, Paired(before=94.0, after=92.5, standard_error=1)),
        neighbours_kept=31.0,
        nearest_kept=27.0,
    )


def guard(name, passed=True, label=None):
    verb = "stays within" if passed else "goes past"
    detail = f"The loss of {name} for {label or 'the base'} {verb} the limit set for it, 1 point."
    return GuardResult(guard=name, label=label, passed=passed, detail=detail)


def competitor(policy, rank, labels=LABELS):
    share, accuracy = 100 - 70 / (1 + rank % 7), 96.3 - rank % 4 * rank / 3
    curve = [
        CurvePoint(kept_percent=x, accuracy=y, balanced_accuracy=None, passes=False)
        for x, y in [(share / 8, accuracy - 6), (share, accuracy), (100, 96.9)]
    ]
    return Competitor(
        policy=policy,
        description=f"What {policy} does.",
        kept_percent=share,
        comparison=comparison(labels, accuracy),
        failures=[f"{policy} loses too much."] if accuracy < 96.2 else [],
        curve=curve,
        baseline=policy == "random",
    )


def counts(**changed):
    found = dict.fromkeys(HealthCounts.model_fields, 2) | {"evidence": 300, "active": 300}
    return HealthCounts(**found | changed)


def paper(cases):
    return PaperMeasures(
        cases=cases, misclustered=24, error_percent=8, spread=10.651, build_seconds=0.012
    )


def survey(labels=LABELS, points=30, **changed):
    x, y = np.random.default_rng(0).normal(size=(2, points)).round(2).tolist()
    cluster = {"size": 100, "pivots": 1, "support": 49, "auxiliary": 50, "misclustered": 8}
    health = Health(
        counts=counts(),
        contradictions=[[1, 2]],
        suspects=[Suspect(case=3, label=labels[0], likelier_label=labels[-1], doubt=0.9)],
        duplicates=[[4, 5]],
        outliers=[6],
        empty=[7],
        largest_groups=[200, 100],
        thin_classes=[ThinClass(label=labels[-1], cases=4, why="too few cases")],
        reach_bound=32,
    )
    found = {
        "clusters": [ClusterSummary(label=label, **cluster) for label in labels],
        "paper": paper(100 * len(labels)),
        "picture": Picture(
            x=x,
            y=y,
            cluster=[i % len(labels) for i in range(points)],
            role=[ROLES[0 if i < len(labels) else 1 + i % 2] for i in range(points)],
            removed=[i >= len(labels) and i % 5 > 1 for i in range(points)],
        ),
        "health": health,
        "symptoms": [],
        "symptoms_inferred": False,
        "notes": [],
    }
    return Survey(**found | changed)


def class_change(label, **changed):
    sizes = {"evidence": 100, "before": 100, "after": 30, "measurable": True, "saved_by_floor": 0}
    return ClassChange(label=label, **sizes | changed)


def findings(labels=LABELS, policies=POLICIES, **changed):
    size, figures = len(labels), comparison(labels)
    found = {
        "requested_policy": "auto",
        "policy": policies[0],
        "steps": [policies[0]],
        "objective": "smallest",
        "evidence": 100 * size,
        "before": 100 * size,
        "after": 30 * size,
        "removals": 70 * size,
        "restorations": 0,
        "protected": 0,
        "vetoed": 0,
        "blocked": False,
        "guards": [
            *map(guard, ("accuracy", "balanced accuracy", "headline")),
            *(guard("recall", label=label) for label in labels),
        ],
        "headline": figures,
        "selection": comparison(labels, 96.6),
        "rescaled": figures,
        "range_holders": 0,
        "newest": None,
        "classes": [class_change(label) for label in labels],
        "competitors": [competitor(name, rank, labels) for rank, name in enumerate(policies)],
        "alternatives": [
            Alternative(
                objective=aim, policy=policies[0], kept_percent=30, comparison=figures, passes=True
            )
            for aim in ("smallest", "most-accurate", "budget:20%")
        ],
        "paper_after": paper(30 * size),
        "response_time": ResponseTime(before=12.0, after=4.0, queries=300),
        "survey": survey(labels),
        "method": "Cases were held out in five folds.",
        "notes": [],
    }
    return Findings(**found | changed)


def changes(removals, restorations=0, label="normal"):
    size = removals + restorations
    return Changes(
        cases=np.arange(size) + 11,
        restores=np.arange(size) >= removals,
        labels=[label] * size,
        roles=["auxiliary"] * size,
        reasons=["Kept cases answer it"] * removals + ["Newer cases need it"] * restorations,
        doubt=np.linspace(1, 0, size),
        stand_ins=np.tile([8, 9, NO_CASE], (size, 1)),
    )


def report(found=None, **changed):
    found = found or findings()
    moves = changes(found.removals, found.restorations, found.classes[0].label)
    given = {
        "base": "thyroid",
        "description": "Made-up figures.",
        "plan": 7,
        "revision": 3,
        "time": NOON,
        "actor": "operator",
        "status": "blocked" if found.blocked else "pending" if len(moves) else "unchanged",
        "outcome": Planned(found, moves),
        "provenance": Provenance("ab12" * 16, ScanSettings(seed=41), {"numpy": "2.4.0"}),
    }
    return Report(**given | changed)


def html(value):
    return report_html(value, json_name="plan 7.json", csv_name="plan 7.csv").decode()
