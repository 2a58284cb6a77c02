"""Starting a scan, and waiting for it."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Response

from maintainer.web.rendering import go_to, page
from maintainer.web.site import CurrentSender

router = APIRouter()


@router.post("/bases/{name}/scan")
def start_scan(
    sender: CurrentSender,
    name: str,
    objective: Annotated[str, Form()] = "",
    policy: Annotated[str, Form()] = "",
) -> Response:
    """Scan a base in the background, under its own objective or another."""
    scan = sender.site.scans.start(sender.context, name, policy or None, objective or None, False)
    return go_to(f"/scans/{scan.id}")


@router.get("/scans/{scan_id}")
def follow_scan(sender: CurrentSender, scan_id: str) -> Response:
    """Show a scan until it ends, then any warnings, which no report holds, and then its plan."""
    scan = sender.site.scans.find(scan_id)
    result = scan.result
    if result and result.plan and not result.warnings:
        return go_to(f"/plans/{result.plan}")
    report = result.report if result else None
    path = report and quote(report.relative_to(sender.context.layout.reports).as_posix())
    return page(sender, "scan.html", scan=scan, report=path)
