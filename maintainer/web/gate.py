"""What every request passes before any route: who sent it, its size, and the answer's headers."""

import logging
import traceback
from dataclasses import replace
from urllib.parse import urlencode

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from maintainer.errors import MaintainerError
from maintainer.store.accounts import SignIn, Token
from maintainer.web.failures import failure, failure_from
from maintainer.web.site import Sender, Site
from maintainer.workflow.users.credentials import holder_of

MOST_BYTES = 16 * 2**20
READS = ("GET", "HEAD")
PUBLIC = ("/sign-in", "/healthz", "/static/style.css", "/static/app.css", "/static/app.js")
_TOO_LARGE = "The request goes past the limit of 16 MB. Send it in parts."
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_log = logging.getLogger(__name__)


class Gate:
    """Turns strangers away from all but the public paths, before their request's body is read."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app = app
        self.site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        sender = request.state.sender = Sender(request, self.site)
        reply = _Reply(sender, send)
        try:
            refusal = await run_in_threadpool(_checked, sender)
            await (refusal or self.app)(scope, _limited(receive), reply)
        except Exception as error:
            # An error's own message may quote a case, so the log gets its kind and place alone.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s failed with %s:\n%s", route_of(scope), type(error).__name__, frames)
            if not reply.has_begun:
                message = "The request failed. The service's log says where."
                await failure(request.state.sender, 500, message)(scope, receive, reply)


def route_of(scope: Scope) -> str:
    """Name a request by its route's pattern, which holds nothing that its sender typed."""
    route = scope.get("route")
    return f"{scope['method']} {route.path}" if route else "A request"


class _Reply:
    """Sends an answer on, with the protective headers that its route did not set itself."""

    def __init__(self, sender: Sender, send: Send) -> None:
        self.sender = sender
        self.send = send
        self.has_begun = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_begun = True
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
            if self.sender.is_secure:
                headers["Strict-Transport-Security"] = "max-age=31536000"
            _log.debug("%s: %d", route_of(self.sender.request.scope), message["status"])
        await self.send(message)


def _checked(sender: Sender) -> Response | None:
    """Note the user in the request's state. Return the refusal, if the request may not go on."""
    if refusal := _refusal_of_plain_http(sender):
        return refusal
    try:
        sender = sender.request.state.sender = _identified(sender)
    except MaintainerError as error:
        return failure_from(sender, error)
    return _refusal(sender)


def _refusal_of_plain_http(sender: Sender) -> Response | None:
    """A port that is open for a TLS proxy serves only what a listed proxy marks as HTTPS."""
    scope, settings = sender.request.scope, sender.site.settings
    if not settings.needs_proxy or scope["scheme"] == "https" or scope["path"] == "/healthz":
        return None
    message = (
        f"This request did not come over TLS. Use {settings.url}. If you did, the proxy must send "
        "X-Forwarded-Proto, and its address must be in proxies under [web]. "
        f"The request came from {sender.address}."
    )
    return failure(sender, 403, message)


def _identified(sender: Sender) -> Sender:
    """Pages take a sign-in. The API takes a token, or a sign-in for reading alone."""
    request, context = sender.request, sender.site.workspace.context
    secret = request.cookies.get(sender.cookie_name, "")
    if request.scope["path"] in PUBLIC:
        return replace(sender, secret=secret)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if sender.is_from_program and scheme.lower() == "bearer":
        return replace(sender, user=holder_of(context, Token, token.strip()))
    if not secret or (sender.is_from_program and request.method not in READS):
        return sender
    return replace(sender, user=holder_of(context, SignIn, secret), secret=secret)


def _refusal(sender: Sender) -> Response | None:
    request = sender.request
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if sender.user is None and path not in PUBLIC:
        if sender.is_from_program:
            message = (
                "Send a token that has neither expired nor been revoked, "
                "as the header `Authorization: Bearer TOKEN`."
            )
            return failure(sender, 401, message, {"WWW-Authenticate": "Bearer"})
        if request.method not in READS:
            return failure(sender, 401, "You are not signed in, so nothing was changed.")
        wanted = urlencode({"next": f"{path}?{query}" if query else path})
        return RedirectResponse("/sign-in" if path == "/" else f"/sign-in?{wanted}", 303)
    if int(request.headers.get("Content-Length", 0)) > MOST_BYTES:
        return failure(sender, 413, _TOO_LARGE)
    if "\0" in path or "%00" in query:
        return failure(sender, 400, "An address cannot hold a NUL character.")
    return None


def _limited(receive: Receive) -> Receive:
    """Count the bytes as they come, for a request need not declare its size."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MOST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
