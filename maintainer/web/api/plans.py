"""Plans: reading and deciding them."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StrictInt

from maintainer.web.access import also_for
from maintainer.web.searching import Searching
from maintainer.web.site import CurrentSender
from maintainer.workflow.results import PlanInfo, PlanPage
from maintainer.workflow.review.searching import search_plan

router = APIRouter(prefix="/api/plans", tags=["plans"])
# Unconstrained text would let through NUL and half a surrogate pair, which no database takes.
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Reasoned(BaseModel, extra="forbid", frozen=True):
    """A decision's reason, for the audit trail. A misspelt field is refused, never skipped."""

    reason: Text = ""


class Veto(Reasoned, frozen=True):
    """The ids of the cases to keep and protect."""

    keep: tuple[Text | StrictInt, ...] = ()


class Approval(Veto, frozen=True):
    """`override` says why a blocked plan is committed all the same."""

    override: Text | None = None


@router.get("")
@also_for("client")
def list_plans(sender: CurrentSender, base: str | None = None) -> list[PlanInfo]:
    """Return the plans of one base or of all, oldest first."""
    return sender.workspace.plans(base)


@router.get("/{plan}")
@also_for("client")
def get_plan(
    sender: CurrentSender,
    plan: int,
    search: Searching,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> PlanPage:
    """Return a plan's figures and a page of its changes, the most doubtful first."""
    return search_plan(sender.context, plan, search, offset, limit)


@router.post("/{plan}/amend")
def amend_plan(sender: CurrentSender, plan: int, veto: Veto) -> PlanInfo:
    """Veto some removals. The amended plan is returned, and waits."""
    return sender.workspace.amend(plan, veto.keep, reason=veto.reason)


@router.post("/{plan}/approve")
def approve_plan(sender: CurrentSender, plan: int, approval: Approval | None = None) -> PlanInfo:
    """Commit a plan, or with `keep` its amendment."""
    return sender.workspace.approve(plan, **(approval or Approval()).model_dump())


@router.post("/{plan}/reject")
def reject_plan(sender: CurrentSender, plan: int, rejection: Reasoned) -> PlanInfo:
    """Turn a plan down. It takes a reason."""
    return sender.workspace.reject(plan, rejection.reason)
