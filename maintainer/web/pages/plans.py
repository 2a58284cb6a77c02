"""The list of plans, and the page on which one is reviewed."""

import json
from dataclasses import dataclass, field

from fastapi import APIRouter, Response

from maintainer.config.links import VANISHED
from maintainer.errors import InputError, SettingsError
from maintainer.plan.survey import ROLES
from maintainer.render.classes import class_rows
from maintainer.render.verdict import verdict_on
from maintainer.web.comparing import columns_of
from maintainer.web.rendering import PageNumber, Pager, page
from maintainer.web.searching import Searching
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow.review.searching import Search, origin_of, search_plan

router = APIRouter()
PLANS_A_PAGE = 50
CHANGES_A_PAGE = 25


@dataclass(frozen=True)
class RefusedForm:
    """Why a review form was refused, and what it held. By default, none was sent."""

    status: int = 200
    problem: str = ""
    reason: str = ""
    override: str = ""
    ticked: list[int] = field(default_factory=list)
    may_override: bool = False


@router.get("/plans")
def plans(
    sender: CurrentSender, base: str = "", status: str = "", number: PageNumber = 1
) -> Response:
    """List the plans, newest first."""
    every = sender.workspace.plans()[::-1]
    found = [one for one in every if base in ("", one.base) and status in ("", one.status)]
    pager = Pager.of(sender, number, PLANS_A_PAGE, len(found))
    bases = sorted({one.base for one in every})
    return page(sender, "plans.html", plans=found[pager.span], pager=pager, bases=bases)


@router.get("/plans/{plan_id}")
def plan(
    sender: CurrentSender, plan_id: int, search: Searching, number: PageNumber = 1
) -> Response:
    """Show a plan's figures, and a page of its changes beside their stand-ins."""
    return plan_page(sender, plan_id, search, number, RefusedForm())


def plan_page(
    sender: Sender, plan_id: int, search: Search, number: int, refused: RefusedForm
) -> Response:
    """Return the review page. A faulty condition is explained beside its field."""
    offset, search_fault = (number - 1) * CHANGES_A_PAGE, ""
    try:
        shown = search_plan(sender.context, plan_id, search, offset, CHANGES_A_PAGE)
    except (InputError, SettingsError) as error:
        shown, search_fault = search_plan(sender.context, plan_id, Search(), 0, 1), str(error)
    origin = origin_of(sender.context, plan_id)
    return page(
        sender,
        "plan.html",
        422 if search_fault else refused.status,
        plan=shown,
        findings=shown.findings,
        origin=origin,
        loosened=json.loads(origin.loosened),
        verdict=verdict_on(
            shown.findings,
            origin.definition.guards,
            shown.vanished,
            is_blocked=shown.findings.blocked,
        ),
        class_rows=class_rows(shown.findings, origin.definition.guards),
        report=shown.report.relative_to(sender.context.layout.reports).as_posix(),
        columns=columns_of(shown.changes, origin.definition),
        pager=Pager.of(sender, number, CHANGES_A_PAGE, shown.matching, f"/plans/{plan_id}"),
        roles=[*ROLES, VANISHED] if shown.vanished else ROLES,
        search=search,
        is_searched=search != Search(),
        search_fault=search_fault,
        refused=refused,
    )
