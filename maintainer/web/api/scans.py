"""Scans: asking for one, and following it."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from maintainer.web.access import also_for, deny
from maintainer.web.scan_queue import QueuedScan
from maintainer.web.site import CurrentSender

router = APIRouter(prefix="/api", tags=["scans"])


class ScanRequest(BaseModel, extra="forbid", frozen=True):
    """What is left out is the base's own. A client's scan is always `if_due`, and names no more."""

    policy: str | None = None
    objective: str | None = None
    if_due: bool = False


@router.post("/bases/{name}/scans", status_code=202)
@also_for("client")
def start_scan(
    sender: CurrentSender, name: str, response: Response, asked: ScanRequest | None = None
) -> QueuedScan:
    """Scan a base in the background. Follow the scan at the header `Location`."""
    asked = asked or ScanRequest()
    if (asked.policy, asked.objective) != (None, None) and not sender.is_engineer:
        deny(sender, "Only an engineer may choose a scan's policy or objective.")
    if not sender.is_engineer:  # or a program could replace a plan under review, or undo a revert
        asked = ScanRequest(if_due=True)
    scan = sender.site.scans.start(sender.context, name, **asked.model_dump())
    response.headers["Location"] = f"/api/scans/{scan.id}"
    return scan


@router.get("/scans/{scan_id}")
@also_for("client")
def get_scan(sender: CurrentSender, scan_id: str) -> QueuedScan:
    """Return a scan's state, and its result once it has finished."""
    return sender.site.scans.find(scan_id)
