"""The overview, a base's history, a difference between revisions, and one case."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Response

from maintainer.errors import SettingsError
from maintainer.render.report import HealthPoint
from maintainer.render.trend import series_of
from maintainer.schedule.timetable import in_words, scans_of
from maintainer.web.rendering import IDS_A_PAGE, PageNumber, Pager, go_to, page
from maintainer.web.site import CurrentSender, Sender
from maintainer.wording import count
from maintainer.workflow.bases.settings import definition_on_disk
from maintainer.workflow.record.notifications import about_tokens
from maintainer.workflow.results import BaseStatus, PlanInfo
from maintainer.workflow.review.plans import plan_info

router = APIRouter()
REVISIONS_A_PAGE = 25


@dataclass(frozen=True)
class BaseSummary:
    """A base's status, with its waiting plan and what its settings say."""

    status: BaseStatus
    plan: PlanInfo | None
    description: str = ""
    timetable: str = ""
    next_scan: datetime | None = None
    fault: str = ""  # in the settings


@router.get("/")
def overview(sender: CurrentSender) -> Response:
    """Show the plans that wait, and every base."""
    bases = [_summary(sender, status) for status in sender.workspace.status()]
    scanning, tokens = sender.site.scans.under_way(), about_tokens(sender.context)
    return page(sender, "overview.html", bases=bases, scanning=scanning, tokens=tokens)


@router.get("/bases/{name}")
def base(sender: CurrentSender, name: str, number: PageNumber = 1) -> Response:
    """Show a base's health and its revisions, newest first."""
    [status] = sender.workspace.status(name)
    revisions = sender.workspace.history(name)[::-1]
    pager = Pager.of(sender, number, REVISIONS_A_PAGE, len(revisions))
    history = [HealthPoint(point.at, point.counts) for point in status.trend]
    return page(
        sender,
        "base.html",
        base=_summary(sender, status),
        revisions=revisions[pager.span],
        pager=pager,
        history=history,
        series=series_of(history) if history else {},
        scanning=sender.site.scans.under_way(),
    )


@router.get("/bases/{name}/diff")
def difference(
    sender: CurrentSender,
    name: str,
    first: int | None = None,
    second: int | None = None,
    number: PageNumber = 1,
) -> Response:
    """Show the cases that differ from one revision to another."""
    found = sender.workspace.diff(name, first, second)
    kinds = {kind: ids for kind, ids in vars(found).items() if isinstance(ids, list) and ids}
    listed = [(kind, case) for kind, ids in kinds.items() for case in ids]
    pager = Pager.of(sender, number, IDS_A_PAGE, len(listed))
    return page(
        sender, "diff.html", diff=found, kinds=kinds, listed=listed[pager.span], pager=pager
    )


@router.get("/bases/{name}/revert")
def revert_form(sender: CurrentSender, name: str, revision: int) -> Response:
    """Show what going back to a revision would do, and ask why."""
    [status] = sender.workspace.status(name)
    return page(sender, "revert.html", diff=sender.workspace.diff(name, status.revision, revision))


@router.post("/bases/{name}/revert")
def revert(
    sender: CurrentSender,
    name: str,
    revision: Annotated[int, Form()],
    reason: Annotated[str, Form()] = "",
) -> Response:
    """Retire just the cases that a revision had retired."""
    done = sender.workspace.revert(name, revision, reason=reason)
    outcome = f"Revision {done.revision} changed {count(done.changed, 'case')}."
    sender.tell(outcome if done.changed else "There was nothing to change.", *done.notes)
    return go_to(f"/bases/{quote(name)}")


@router.get("/bases/{name}/case")
def case(
    sender: CurrentSender, name: str, id: str | None = None, number: int | None = None
) -> Response:
    """Show a case, by its id or by its number in reports, and why it is in its state."""
    return page(sender, "case.html", case=sender.workspace.explain(name, id, number=number))


def _summary(sender: Sender, status: BaseStatus) -> BaseSummary:
    context = sender.context
    plan = plan_info(context, status.plan) if status.plan else None
    try:
        own = definition_on_disk(context.layout, status.base)
        schedule = context.layout.read_settings().schedule.overridden_by(own.schedule)
        next_scan = scans_of(schedule).next_after(context.clock())
        return BaseSummary(status, plan, own.description, in_words(schedule), next_scan)
    except SettingsError as error:
        return BaseSummary(status, plan, fault=str(error))
