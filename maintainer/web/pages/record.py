"""The reports and the audit trail."""

from datetime import date
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BeforeValidator

from maintainer.web.rendering import PageNumber, Pager, page
from maintainer.web.site import CurrentSender
from maintainer.workflow.record import browsing

router = APIRouter()
A_PAGE = 50
Day = Annotated[date | None, BeforeValidator(lambda typed: typed or None)]
_KINDS = {".html": "text/html", ".json": "application/json", ".csv": "text/csv"}
# A report is one file, with its styles and charts inside it. It runs no script and sends no form.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


@router.get("/reports")
def reports(sender: CurrentSender, base: str = "", number: PageNumber = 1) -> Response:
    """List the reports, newest first."""
    entries, total = browsing.reported(sender.context, base, (number - 1) * A_PAGE, A_PAGE)
    bases = browsing.event_choices(sender.context)["base"]
    pager = Pager.of(sender, number, A_PAGE, total)
    return page(sender, "reports.html", entries=entries, pager=pager, bases=bases)


@router.get("/reports/{path:path}")
def report(sender: CurrentSender, path: str) -> Response:
    """Return a report's page, or a file beside it."""
    content, kind = browsing.report_file(sender.context, path), _KINDS[PurePosixPath(path).suffix]
    return Response(content, media_type=kind, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/audit")
def trail(
    sender: CurrentSender,
    base: str = "",
    action: str = "",
    actor: str = "",
    channel: str = "",
    text: str = "",
    since: Day = None,
    until: Day = None,
    number: PageNumber = 1,
) -> Response:
    """List the events that pass the filters, newest first."""
    only = browsing.EventFilter(base, action, actor, channel, text.strip(), since, until)
    entries, total = browsing.events(sender.context, only, (number - 1) * A_PAGE, A_PAGE)
    choices, pager = browsing.event_choices(sender.context), Pager.of(sender, number, A_PAGE, total)
    return page(sender, "audit.html", entries=entries, pager=pager, only=only, choices=choices)


@router.get("/audit/verify")
def verify(sender: CurrentSender) -> Response:
    """Check the trail against the cases, plans and reports. It writes nothing."""
    return page(sender, "verify.html", found=sender.workspace.verify())
