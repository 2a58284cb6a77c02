"""The report as one offline HTML page."""

from maintainer.render.report import Report
from maintainer.render.templates import render


def report_html(report: Report, *, json_name: str, csv_name: str | None) -> bytes:
    """Return the page, which links to the named files in its own folder."""
    return render("report.html", report=report, json_name=json_name, csv_name=csv_name)
