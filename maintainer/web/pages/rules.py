"""A base's rules. Each change leads to its preview, whose form repeats it with the token."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel

from maintainer.errors import InputError, RefusedError
from maintainer.web.failures import explained
from maintainer.web.rendering import IDS_A_PAGE, PageNumber, Pager, go_to, page
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow.rules.index import latest_versions
from maintainer.workflow.rules.requests import Case
from maintainer.workflow.rules.results import RuleChange

router = APIRouter()
VALUE = "value."  # starts the name of each field that holds one of a case's values
Fields = list[tuple[str, str]]


class RuleForm(BaseModel):
    """What the forms send. `seen` is the version that their page showed."""

    seen: int = 0
    accept: str | None = None
    reason: str = ""
    version: int = 0
    rule: int | None = None
    conclusion: str | None = None
    sub_rule: str | None = None
    threshold: str | None = None
    has_set: bool = False  # a form sends nothing for a set with no tick
    categories: list[str] = []
    takes_missing: bool | None = None


async def _fields(request: Request) -> Fields:
    sent = (await request.form()).multi_items()
    return [(key, str(value)) for key, value in sent if key not in ("form_token", "accept")]


Submitted = Annotated[RuleForm, Form()]
Sent = Annotated[Fields, Depends(_fields)]


@router.get("/rules")
def bases_with_rules(sender: CurrentSender) -> Response:
    """List the bases, each with the version of its rules."""
    return page(sender, "rules_index.html", bases=latest_versions(sender.context))


@router.get("/bases/{name}/rules")
def rules(sender: CurrentSender, name: str, version: int | None = None) -> Response:
    """Show the rules, their history, and a form for matching a case."""
    return _rules_page(sender, name, version)


@router.get("/bases/{name}/rules/cases")
def covered_cases(
    sender: CurrentSender, name: str, under: str, version: int | None = None, number: PageNumber = 1
) -> Response:
    """List the cases that a rule or sub-rule covers."""
    found = sender.workspace.rules(name, version=version, covered_by=under)
    pager = Pager.of(sender, number, IDS_A_PAGE, len(found.covered or ()))
    return page(sender, "rules_cases.html", found=found, under=under.strip().upper(), pager=pager)


@router.post("/bases/{name}/rules/match")
def match(sender: CurrentSender, name: str, sent: Sent) -> Response:
    """Match a case. It comes by POST, so that its values stay out of addresses."""
    try:
        matched = sender.workspace.match_rules(name, _case(sent) or {})
    except InputError as error:
        return _rules_page(sender, name, None, *explained(error), sent)
    return page(sender, "rules_match.html", matched=matched, sent=sent)


@router.post("/bases/{name}/rules/learn")
def learn(sender: CurrentSender, name: str, form: Submitted, sent: Sent) -> Response:
    """Learn the first rules, or preview learning again."""
    return _offer(sender, name, form, sent, partial(sender.workspace.learn_rules, name))


@router.post("/bases/{name}/rules/adapt")
def adapt(sender: CurrentSender, name: str, form: Submitted, sent: Sent) -> Response:
    """Preview or accept one change."""
    change: dict[str, Any] = form.model_dump(
        include={"rule", "conclusion", "sub_rule", "threshold", "takes_missing"}
    )
    change |= {"case": _case(sent), "categories": form.categories if form.has_set else None}
    return _offer(sender, name, form, sent, partial(sender.workspace.adapt_rules, name, **change))


@router.post("/bases/{name}/rules/revert")
def revert(sender: CurrentSender, name: str, form: Submitted, sent: Sent) -> Response:
    """Preview or accept going back to a version."""
    ask = partial(sender.workspace.revert_rules, name, form.version)
    return _offer(sender, name, form, sent, ask)


def _offer(
    sender: Sender, name: str, form: RuleForm, sent: Fields, ask: Callable[..., RuleChange]
) -> Response:
    sender.context.base(name)
    latest = latest_versions(sender.context)[name]
    if form.seen != (latest.number if latest else 0) and not form.accept:
        # The form's numbers may mean other rules by now.
        stale = "Someone has changed the rules meanwhile, so nothing was done. Here they are now."
        return _rules_page(sender, name, None, 409, stale, sent)
    try:
        change = ask(accept=form.accept, reason=form.reason)
    except (InputError, RefusedError) as error:
        return _rules_page(sender, name, None, *explained(error), sent)
    if change.status == "preview":
        return page(sender, "rules_preview.html", change=change, sent=sent)
    done = f"Version {change.version} of the rules is now in force."
    sender.tell(done if change.status == "accepted" else "There was nothing to change.")
    return go_to(f"/bases/{quote(name)}/rules")


def _case(sent: Fields) -> Case | None:
    values = {key.removeprefix(VALUE): value for key, value in sent if key.startswith(VALUE)}
    return dict(sent).get("id", values or None)


def _rules_page(
    sender: Sender,
    name: str,
    version: int | None,
    status: int = 200,
    problem: str = "",
    sent: Fields | None = None,
) -> Response:
    history, found = sender.workspace.rule_history(name), None
    try:
        found = sender.workspace.rules(name, version=version) if history else None
    except InputError as error:  # the page must still offer to learn them again
        problem = str(error)
    values = {"found": found, "history": history, "problem": problem, "typed": dict(sent or ())}
    return page(sender, "rules.html", status, name=name, **values)
