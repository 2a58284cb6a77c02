"""The files beside a report: its figures as JSON, and every change as CSV."""

from datetime import UTC

from pydantic_core import to_json

from maintainer.plan.survey import Health
from maintainer.render.report import Planned, Report
from maintainer.render.settings import public_settings
from maintainer.render.verdict import verdict_of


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
        "findings": outcome.findings if isinstance(outcome, Planned) else None,
        "not_due": None if isinstance(outcome, Planned) else outcome,
        "standing": report.standing,
        "trend": sorted(report.trend, key=lambda point: point.time),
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


def changes_csv(report: Report) -> bytes:
    """Return one row a change; only the header where nothing changes or nothing was planned."""
    cases = report.outcome.changes.cases if isinstance(report.outcome, Planned) else []
    return "\n".join(["case", *map(str, cases), ""]).encode()
