"""Vetoing, approving and rejecting. A refusal shows the plan again, with nothing typed lost."""

from dataclasses import replace
from typing import Annotated
from urllib.parse import quote

import numpy as np
from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from maintainer.arrays import Ints
from maintainer.errors import InputError, MaintainerError, RefusedError
from maintainer.web.failures import explained
from maintainer.web.pages.plans import RefusedForm, plan_page
from maintainer.web.rendering import PageNumber, go_to
from maintainer.web.searching import Searching
from maintainer.web.site import CurrentSender, Sender
from maintainer.wording import count
from maintainer.workflow.cases.selecting import ids_of
from maintainer.workflow.review.plans import plan_info
from maintainer.workflow.review.searching import matching

router = APIRouter()
MOST_DIGITS = 9  # of a case's number


class ReviewForm(BaseModel):
    """The review form. Cases go by number, for a form would alter some ids."""

    reason: str = ""
    override: str = ""
    keep: list[str] = []  # the script sends other pages' ticks as one entry

    @property
    def ticked(self) -> list[int]:
        numbers = [number for entry in self.keep for number in entry.split()]
        if not all(number.isdecimal() and len(number) <= MOST_DIGITS for number in numbers):
            raise InputError("Cases are ticked by their numbers.")
        return sorted(set(map(int, numbers)))


Submitted = Annotated[ReviewForm, Form()]


@router.post("/plans/{plan_id}/keep")
def keep(
    sender: CurrentSender, plan_id: int, form: Submitted, search: Searching, number: PageNumber = 1
) -> Response:
    """Veto the ticked removals."""
    try:
        return _veto(sender, plan_id, form, np.array(form.ticked, np.int64), stay=True)
    except MaintainerError as error:
        return plan_page(sender, plan_id, search, number, _refused(form, error))


@router.post("/plans/{plan_id}/keep-matching")
def keep_matching(
    sender: CurrentSender, plan_id: int, form: Submitted, search: Searching
) -> Response:
    """Veto every removal that the search finds, and the ticked ones too."""
    try:
        found = matching(sender.context, plan_id, replace(search, action="remove"))
        cases = np.union1d(found, np.array(form.ticked, np.int64))
        return _veto(sender, plan_id, form, cases, stay=False)
    except MaintainerError as error:
        return plan_page(sender, plan_id, search, 1, _refused(form, error))


@router.post("/plans/{plan_id}/approve")
def approve(
    sender: CurrentSender, plan_id: int, form: Submitted, search: Searching, number: PageNumber = 1
) -> Response:
    """Commit a plan. Ticked cases are vetoed instead, so that their figures are seen first."""
    if form.ticked:
        return keep(sender, plan_id, form, search, number)
    try:
        done = sender.workspace.approve(plan_id, reason=form.reason, override=form.override or None)
    except MaintainerError as error:
        refused = replace(_refused(form, error), may_override=isinstance(error, RefusedError))
        return plan_page(sender, plan_id, search, number, refused)
    sender.tell(f"Plan {plan_id} is now revision {done.revision} of {done.base}.")
    # The base's page says that publishing failed.
    return go_to(f"/bases/{quote(done.base)}" if done.warnings else f"/plans/{plan_id}")


@router.post("/plans/{plan_id}/reject")
def reject(
    sender: CurrentSender, plan_id: int, form: Submitted, search: Searching, number: PageNumber = 1
) -> Response:
    """Turn a plan down."""
    try:
        done = sender.workspace.reject(plan_id, form.reason)
    except MaintainerError as error:
        return plan_page(sender, plan_id, search, number, _refused(form, error))
    sender.tell(f"Plan {plan_id} is rejected. {done.base} stays as it is.")
    return go_to(f"/plans/{plan_id}")


def _veto(sender: Sender, plan_id: int, form: ReviewForm, cases: Ints, *, stay: bool) -> Response:
    """Amend a plan, and go on to the amendment. `stay` keeps the search and the page."""
    context = sender.context
    ids = ids_of(context, context.base(plan_info(context, plan_id).base), cases)
    if len(ids) < len(cases):
        raise InputError("The base has no case for some of the ticks. Load the plan again.")
    amended = sender.workspace.amend(plan_id, ids.values(), reason=form.reason)
    told = [f"Your veto keeps and protects {count(len(ids), 'case')}."]
    if amended.kept_beside:
        more = count(amended.kept_beside, "more case")
        told.append(f"It also keeps {more} than you chose, or a guard would fail.")
    sender.tell(*told, f"Plan {amended.plan} has the new figures, and waits for your decision.")
    query = sender.request.url.query if stay else ""
    return go_to(f"/plans/{amended.plan}?{query}".removesuffix("?"))


def _refused(form: ReviewForm, error: MaintainerError) -> RefusedForm:
    return RefusedForm(*explained(error), form.reason, form.override, form.ticked)
