"""The files beside a report: its figures as JSON, and every change as CSV."""

from collections.abc import Mapping, Sequence
from datetime import UTC

import numpy as np
from pydantic_core import to_json

from maintainer.arrays import Ints
from maintainer.plan.proposal import NO_CASE, STAND_INS, Changes
from maintainer.plan.survey import Health
from maintainer.render.listing import kinds_of
from maintainer.render.report import Planned, Report
from maintainer.render.settings import public_settings
from maintainer.render.verdict import verdict_of

CSV_COLUMNS = ["case", "change", "label", "role", "doubt", "reason"]
CSV_COLUMNS += [f"stand_in_{rank + 1}" for rank in range(STAND_INS)]

Column = Sequence[object] | np.ndarray


def report_json(report: Report) -> bytes:
    """Return every figure of the report. The changes are in the CSV."""
    outcome, source = report.outcome, report.provenance
    record: dict[str, object] = {
        "base": report.base,
        "description": report.description,
        "plan": report.plan,
        "amends": report.amends,
        "revision": report.revision,
        "time": report.time.astimezone(UTC),
        "actor": report.actor,
        "status": report.status,
        "verdict": verdict_of(report).headline,
        "loosened": list(report.loosened),
        "vanished": report.vanished,
        "findings": outcome.findings if isinstance(outcome, Planned) else None,
        "not_due": None if isinstance(outcome, Planned) else outcome,
        "standing": report.standing,
        "trend": sorted(report.trend, key=lambda point: point.time),
        "usage": report.usage,
        "data_hash": source.data_hash,
        "settings": public_settings(source.settings),
        "versions": dict(sorted(source.versions.items())),
    }
    if report.ids is not None:
        record["ids"] = {case: report.ids[case] for case in _named(report.survey.health)}
    return to_json(record, indent=1) + b"\n"


def _named(health: Health) -> list[int]:
    groups = [*health.contradictions, *health.duplicates, health.outliers, health.empty]
    return sorted({suspect.case for suspect in health.suspects}.union(*groups))


def change_columns(report: Report) -> dict[str, Column]:
    """Return the CSV's columns, with one row a change. They are empty where nothing was planned."""
    if not isinstance(report.outcome, Planned):
        return {name: [] for name in CSV_COLUMNS}
    return dict(zip(CSV_COLUMNS, _columns(report.outcome.changes, report.ids), strict=True))


def _columns(changes: Changes, ids: Mapping[int, str] | None) -> list[Column]:
    return [
        _case_names(changes.cases, ids),
        kinds_of(changes),
        changes.labels,
        changes.roles,
        changes.doubt.astype(float).round(3),
        changes.reasons,
        *(_case_names(cases, ids) for cases in changes.stand_ins.T),
    ]


def _case_names(cases: Ints, ids: Mapping[int, str] | None) -> Column:
    if ids is None:
        return np.ma.masked_equal(cases, NO_CASE)
    distinct, places = np.unique(cases, return_inverse=True)
    names = [None if case == NO_CASE else ids[case] for case in distinct.tolist()]
    return np.array(names, object)[places]
