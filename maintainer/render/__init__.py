"""Reports and their index, from values to bytes. The caller stores them, and tells the time."""

from maintainer.render.exports import change_columns, report_json
from maintainer.render.index import IndexDecision, IndexEntry, index_html
from maintainer.render.page import report_html
from maintainer.render.report import HealthPoint, NotDue, Planned, Provenance, Report, Usage

__all__ = [
    "HealthPoint",
    "IndexDecision",
    "IndexEntry",
    "NotDue",
    "Planned",
    "Provenance",
    "Report",
    "Usage",
    "change_columns",
    "index_html",
    "report_html",
    "report_json",
]
