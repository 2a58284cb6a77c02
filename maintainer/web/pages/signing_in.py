"""Signing in and out, and the files that the sign-in page needs."""

import logging
import re
from importlib.resources import files
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import HTMLResponse

from maintainer.web.access import also_for
from maintainer.web.rendering import go_to, page
from maintainer.web.site import Visit, Visiting
from maintainer.web.throttle import MOST_FAILURES, WINDOW
from maintainer.workflow.users import credentials
from maintainer.workflow.users.accounts import can_anyone_sign_in

router = APIRouter()
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x20]*")  # browsers read //host and /\host as another site
_log = logging.getLogger(__name__)


@router.get("/sign-in")
def sign_in_form(visit: Visiting, wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    """Show the form. A new browser gets a cookie that ties the form to it."""
    visit = Visit(visit.request, visit.site, secret=visit.secret or credentials.new_secret())
    return _with_cookie(visit, _form(visit, 200, wanted), visit.secret)


@router.post("/sign-in")
def sign_in(
    visit: Visiting,
    name: Annotated[str, Form(max_length=1000)] = "",
    password: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    """Check a password, and give the browser a new cookie."""
    site, address = visit.site, visit.address
    attempt = site.throttle.admit(credentials.account_name(name), address)
    if attempt is None:
        problem = f"The limit is {MOST_FAILURES} failed sign-ins a minute. Wait, and try again."
        response = _form(visit, 429, wanted, name, problem)
        response.headers["Retry-After"] = str(WINDOW.seconds)
        return response
    context = site.workspace.context
    secret = credentials.sign_in(context, name, password, site.settings.sign_in_hours)
    if secret is None:
        _log.warning("A sign-in from %r failed.", address)  # the name may be a misplaced password
        return _form(visit, 401, wanted, name, "The name or the password is wrong.")
    site.throttle.forgive(attempt)
    return _with_cookie(visit, go_to(wanted if _OWN_PATH.fullmatch(wanted) else "/"), secret)


@router.post("/sign-out")
@also_for("auditor")
def sign_out(visit: Visiting) -> Response:
    """End this browser's sign-in."""
    credentials.sign_out(visit.context, visit.secret)
    return _with_cookie(visit, go_to("/sign-in"), credentials.new_secret())


@router.get("/static/{name}")
def static_file(name: Literal["style.css", "app.css", "app.js"]) -> Response:
    """Return the reports' stylesheet, the app's own, or its script."""
    folder = files("maintainer.reports")
    content = (folder / name if name == "style.css" else folder / "app" / name).read_bytes()
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(content, media_type=kind, headers={"Cache-Control": "max-age=300"})


def _form(
    visit: Visit, status: int, wanted: str, name: str = "", problem: str = ""
) -> HTMLResponse:
    has_users = can_anyone_sign_in(visit.site.workspace.context)
    values = {"wanted": wanted, "name": name, "problem": problem, "has_users": has_users}
    return page(visit, "sign_in.html", status, **values)


def _with_cookie(visit: Visit, response: Response, secret: str) -> Response:
    # Lax and not Strict, so that the link in a morning's message opens signed in.
    response.set_cookie(
        visit.cookie_name, secret, secure=visit.is_secure, httponly=True, samesite="lax"
    )
    return response
