"""The files beside a report: its figures as JSON, and every change as CSV."""

from pydantic_core import to_json

from maintainer.render.report import Planned, Report


def report_json(report: Report) -> bytes:
    """Return every figure of the report. The changes are in the CSV."""
    return to_json({"base": report.base, "plan": report.plan, "status": report.status}, indent=1)


def changes_csv(report: Report) -> bytes:
    """Return one row a change; only the header where nothing changes or nothing was planned."""
    cases = report.outcome.changes.cases if isinstance(report.outcome, Planned) else []
    return "\n".join(["case", *map(str, cases), ""]).encode()
