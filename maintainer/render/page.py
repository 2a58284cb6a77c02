"""The report as one offline HTML page."""

import shlex
from functools import partial

from maintainer.render.classes import class_rows
from maintainer.render.competitors import scan_command, shown_competitors
from maintainer.render.listing import kinds_of, listed
from maintainer.render.report import Planned, Report
from maintainer.render.settings import settings_toml, symptoms_toml
from maintainer.render.templates import render
from maintainer.render.trend import history_of, series_of
from maintainer.render.verdict import verdict_of
from maintainer.wording import clip
lazy from maintainer.render.charts.clusters import clusters_chart
lazy from maintainer.render.charts.curve import curve_chart

FIRST_CLASSES = 6  # as many as the first screen holds


def report_html(report: Report, *, json_name: str, csv_name: str) -> bytes:
    """Return the page, which links to the named files in its own folder."""
    outcome, history = report.outcome, history_of(report)
    return render(
        "report.html",
        report=report,
        survey=report.survey,
        verdict=verdict_of(report),
        in_workspace=report.revision is not None and report.ids is None,
        case_name=partial(_case_name, report),
        explain_command=shlex.join(["maintainer", "explain", report.base, "--number", "N"]),
        clusters_chart=clusters_chart(report.survey),
        history=history,
        series=series_of(history),
        symptoms_toml=symptoms_toml(report.survey.symptoms),
        settings_toml=settings_toml(report.provenance.settings),
        json_name=json_name,
        csv_name=csv_name,
        **(_plan_values(report, outcome) if isinstance(outcome, Planned) else {"findings": None}),
    )


def _plan_values(report: Report, planned: Planned) -> dict[str, object]:
    findings, rivals = planned.findings, shown_competitors(planned.findings)
    guards = report.provenance.settings.guards
    return {
        "findings": findings,
        "whole": findings.after == findings.evidence,
        "class_rows": class_rows(findings, guards),
        "first_classes": FIRST_CLASSES,
        "rivals": rivals,
        "curve_chart": findings.competitors and curve_chart(findings, rivals, guards.accuracy_loss),
        "scan_command": partial(scan_command, report, findings.requested_policy),
        "removals": listed(planned.changes, "remove"),
        "restorations": listed(planned.changes, "restore"),
        "vanished": listed(planned.changes, "invalidate"),
        "retirements": int((kinds_of(planned.changes) == "remove").sum()),
    }


def _case_name(report: Report, number: int) -> str:
    return f"#{number}" if report.ids is None else clip(report.ids[number])
