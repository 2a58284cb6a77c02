"""Signing in and out, and the files that the sign-in page needs."""

import logging
import re
from importlib.resources import files
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import HTMLResponse

from maintainer.web.access import also_for
from maintainer.web.rendering import go_to, page
from maintainer.web.site import CurrentSender, Sender
from maintainer.web.throttle import MOST_FAILURES, WINDOW
from maintainer.workflow.users import credentials
from maintainer.workflow.users.accounts import can_anyone_sign_in

router = APIRouter()
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x20]*")  # browsers read //host and /\host as another site
_log = logging.getLogger(__name__)


@router.get("/sign-in")
def sign_in_form(
    sender: CurrentSender, wanted: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    """Show the form. A new browser gets a cookie that ties the form to it."""
    sender = Sender(sender.request, sender.site, secret=sender.secret or credentials.new_secret())
    return _with_cookie(sender, _form(sender, 200, wanted), sender.secret)


@router.post("/sign-in")
def sign_in(
    sender: CurrentSender,
    name: Annotated[str, Form(max_length=1000)] = "",
    password: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    """Check a password, and give the browser a new cookie."""
    site, address = sender.site, sender.address
    attempt = site.throttle.admit(credentials.account_name(name), address)
    if attempt is None:
        problem = f"The limit is {MOST_FAILURES} failed sign-ins a minute. Wait, and try again."
        response = _form(sender, 429, wanted, name, problem)
        response.headers["Retry-After"] = str(WINDOW.seconds)
        return response
    context = site.workspace.context
    secret = credentials.sign_in(context, name, password, site.settings.sign_in_hours)
    if secret is None:
        _log.warning("A sign-in from %r failed.", address)  # the name may be a misplaced password
        return _form(sender, 401, wanted, name, "The name or the password is wrong.")
    site.throttle.forgive(attempt)
    return _with_cookie(sender, go_to(wanted if _OWN_PATH.fullmatch(wanted) else "/"), secret)


@router.post("/sign-out")
@also_for("auditor")
def sign_out(sender: CurrentSender) -> Response:
    """End this browser's sign-in."""
    credentials.sign_out(sender.context, sender.secret)
    return _with_cookie(sender, go_to("/sign-in"), credentials.new_secret())


@router.get("/static/{name}")
def static_file(name: Literal["style.css", "app.css", "app.js"]) -> Response:
    """Return the reports' stylesheet, the app's own, or its script."""
    folder = files("maintainer.reports")
    content = (folder / name if name == "style.css" else folder / "app" / name).read_bytes()
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(content, media_type=kind, headers={"Cache-Control": "max-age=300"})


def _form(
    sender: Sender, status: int, wanted: str, name: str = "", problem: str = ""
) -> HTMLResponse:
    has_users = can_anyone_sign_in(sender.site.workspace.context)
    values = {"wanted": wanted, "name": name, "problem": problem, "has_users": has_users}
    return page(sender, "sign_in.html", status, **values)


def _with_cookie(sender: Sender, response: Response, secret: str) -> Response:
    # Lax and not Strict, so that the link in a morning's message opens signed in.
    response.set_cookie(
        sender.cookie_name, secret, secure=sender.is_secure, httponly=True, samesite="lax"
    )
    return response
