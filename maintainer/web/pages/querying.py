"""Asking a base, and confirming or correcting its answer. Values travel in no address."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from maintainer.errors import InputError, MaintainerError
from maintainer.web.access import also_for
from maintainer.web.failures import explained
from maintainer.web.rendering import go_to, page
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow.queries.answers import Answer
lazy from maintainer.workflow.queries.forms import form_of

router = APIRouter()


async def _typed(request: Request) -> dict[str, str]:
    return {name: str(value) for name, value in (await request.form()).items()}


Typed = Annotated[dict[str, str], Depends(_typed)]


@router.get("/query")
def choose_base(sender: CurrentSender) -> Response:
    """List the bases that can be asked."""
    return page(sender, "query_index.html", bases=sender.workspace.status())


@router.get("/bases/{name}/query")
def query_form(sender: CurrentSender, name: str) -> Response:
    """Show an empty query."""
    return _page(sender, name, {})


@router.post("/bases/{name}/query")
@also_for("auditor")
def ask(sender: CurrentSender, name: str, typed: Typed) -> Response:
    """Show the answer below the query."""
    return _answered(sender, name, typed, record=not sender.is_auditor)


@router.post("/bases/{name}/confirm")
def confirm_answer(sender: CurrentSender, name: str, typed: Typed) -> Response:
    """Retain the case with the solution that the form holds."""
    try:
        done = sender.workspace.confirm(
            name,
            typed.get("ticket", ""),
            solution=typed.get("solution", ""),
            values=_under("set:", typed),
            reason=typed.get("reason", ""),
        )
    except MaintainerError as error:
        status, fault = explained(error)
        return _answered(sender, name, typed, record=False, status=status, fault=fault)
    line = f"Case {done.id} is retained as {done.solution} ({done.verdict})."
    sender.tell(line, f"The base is at revision {done.revision}.", *done.notes)
    return go_to(f"/bases/{quote(name)}/query")


def _answered(
    sender: Sender,
    name: str,
    typed: dict[str, str],
    record: bool,
    status: int = 200,
    fault: str = "",
) -> Response:
    try:
        case = {column: text for column, text in _under("ask:", typed).items() if text.strip()}
        if not case:
            raise InputError("Fill in at least one value.")
        answer = sender.workspace.query(name, case, record=record, **_options(typed))
    except MaintainerError as error:
        return _page(sender, name, typed, None, *explained(error))
    return _page(sender, name, typed, answer, status, fault)


def _options(typed: dict[str, str]) -> dict[str, Any]:
    k = typed.get("k", "").strip()
    if k and not (k.isdecimal() and len(k) < 10):
        raise InputError("Give the number of cases as a whole number.")
    return {
        "k": int(k) if k else None,
        "where": [one for one in typed.get("where", "").split(";") if one.strip()],
        "retired": "retired" in typed,
        "subjects": typed.get("subjects", "all"),
    }


def _under(prefix: str, typed: dict[str, str]) -> dict[str, str]:
    return {name.removeprefix(prefix): typed[name] for name in typed if name.startswith(prefix)}


def _page(
    sender: Sender,
    name: str,
    typed: dict[str, str],
    answer: Answer | None = None,
    status: int = 200,
    fault: str = "",
) -> Response:
    form = form_of(sender.context, name)
    return page(sender, "query.html", status, form=form, typed=typed, answer=answer, fault=fault)
