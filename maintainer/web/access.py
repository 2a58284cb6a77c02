"""Who may call a route. Unless it says otherwise, people read and only engineers write."""

import hmac
from collections.abc import Callable
from typing import Any

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from maintainer.web.gate import READS, route_of
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow.users.credentials import log_denial

_ALSO_OPEN_TO: dict[Callable[..., Any], tuple[str, ...]] = {}


def also_for[Endpoint: Callable[..., Any]](*roles: str) -> Callable[[Endpoint], Endpoint]:
    """Open a route to more roles."""

    def mark(endpoint: Endpoint) -> Endpoint:
        _ALSO_OPEN_TO[endpoint] = roles
        return endpoint

    return mark


async def authorize(request: Request, sender: CurrentSender) -> None:
    """Refuse a forged form, or a user whose role falls short. The app runs it for every route."""
    is_read = request.method in READS
    if not is_read and not sender.is_from_program:
        await _require_own_form(request, sender)
    roles = {"engineer", "auditor"} if is_read else {"engineer"}
    roles.update(_ALSO_OPEN_TO.get(request.scope["endpoint"], ()))
    if sender.user and sender.user.role not in roles:
        await run_in_threadpool(deny, sender, f"The role {sender.user.role} may not do this.")


def deny(sender: Sender, why: str) -> None:
    """Put a refusal on record, and end the request with it."""
    log_denial(sender.context, route_of(sender.request.scope), why)
    raise HTTPException(403, why)


async def _require_own_form(request: Request, sender: Sender) -> None:
    sent = str((await request.form()).get("form_token", "")).encode(errors="replace")
    # Another port of the same host counts as the same site, and can set our cookies.
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if not (is_ours and sender.secret and hmac.compare_digest(sent, sender.form_token.encode())):
        raise HTTPException(
            403,
            "This form is out of date or came from another site, so nothing was changed. "
            "Load the page again, with cookies allowed.",
        )
