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
from maintainer.web.site import Visit, Visiting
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
def overview(visit: Visiting) -> Response:
    """Show the plans that wait, and every base."""
    bases = [_summary(visit, status) for status in visit.workspace.status()]
    scanning, tokens = visit.site.scans.under_way(), about_tokens(visit.context)
    return page(visit, "overview.html", bases=bases, scanning=scanning, tokens=tokens)


@router.get("/bases/{name}")
def base(visit: Visiting, name: str, number: PageNumber = 1) -> Response:
    """Show a base's health and its revisions, newest first."""
    [status] = visit.workspace.status(name)
    revisions = visit.workspace.history(name)[::-1]
    pager = Pager.of(visit, number, REVISIONS_A_PAGE, len(revisions))
    history = [HealthPoint(point.at, point.counts) for point in status.trend]
    return page(
        visit,
        "base.html",
        base=_summary(visit, status),
        revisions=revisions[pager.span],
        pager=pager,
        history=history,
        series=series_of(history) if history else {},
        scanning=visit.site.scans.under_way(),
    )


@router.get("/bases/{name}/diff")
def difference(
    visit: Visiting,
    name: str,
    first: int | None = None,
    second: int | None = None,
    number: PageNumber = 1,
) -> Response:
    """Show the cases that differ from one revision to another."""
    found = visit.workspace.diff(name, first, second)
    kinds = {kind: ids for kind, ids in vars(found).items() if isinstance(ids, list) and ids}
    listed = [(kind, case) for kind, ids in kinds.items() for case in ids]
    pager = Pager.of(visit, number, IDS_A_PAGE, len(listed))
    return page(visit, "diff.html", diff=found, kinds=kinds, listed=listed[pager.span], pager=pager)


@router.get("/bases/{name}/revert")
def revert_form(visit: Visiting, name: str, revision: int) -> Response:
    """Show what going back to a revision would do, and ask why."""
    [status] = visit.workspace.status(name)
    return page(visit, "revert.html", diff=visit.workspace.diff(name, status.revision, revision))


@router.post("/bases/{name}/revert")
def revert(
    visit: Visiting,
    name: str,
    revision: Annotated[int, Form()],
    reason: Annotated[str, Form()] = "",
) -> Response:
    """Retire just the cases that a revision had retired."""
    done = visit.workspace.revert(name, revision, reason=reason)
    outcome = f"Revision {done.revision} changed {count(done.changed, 'case')}."
    visit.tell(outcome if done.changed else "There was nothing to change.", *done.notes)
    return go_to(f"/bases/{quote(name)}")


@router.get("/bases/{name}/case")
def case(visit: Visiting, name: str, id: str | None = None, number: int | None = None) -> Response:
    """Show a case, by its id or by its number in reports, and why it is in its state."""
    return page(visit, "case.html", case=visit.workspace.explain(name, id, number=number))


def _summary(visit: Visit, status: BaseStatus) -> BaseSummary:
    context = visit.context
    plan = plan_info(context, status.plan) if status.plan else None
    try:
        own = definition_on_disk(context.layout, status.base)
        schedule = context.layout.read_settings().schedule.overridden_by(own.schedule)
        next_scan = scans_of(schedule).next_after(context.clock())
        return BaseSummary(status, plan, own.description, in_words(schedule), next_scan)
    except SettingsError as error:
        return BaseSummary(status, plan, fault=str(error))
