"""The one place where an error becomes an answer: JSON for programs, a page for people."""

import logging
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from maintainer.errors import (
    InputError,
    LimitError,
    MaintainerError,
    NotFoundError,
    RefusedError,
    SettingsError,
    list_faults,
)
from maintainer.web.rendering import page
from maintainer.web.site import Sender
from maintainer.workflow.failures import full_message

_STATUSES = {
    LimitError: 413,
    InputError: 422,
    SettingsError: 422,
    NotFoundError: 404,
    RefusedError: 409,
    MaintainerError: 503,
}
_log = logging.getLogger(__name__)


def failure(
    sender: Sender, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    """Return an answer that says what went wrong."""
    message = message.encode(errors="backslashreplace").decode()
    if sender.is_from_program:
        return JSONResponse({"detail": message}, status, headers)
    response = page(sender, "failure.html", status, message=message, code=status)
    response.headers.update(headers or {})
    return response


def failure_from(sender: Sender, error: MaintainerError) -> Response:
    """Answer with an error's message. Only the log gets it if no user is known."""
    if sender.user:
        return failure(sender, *explained(error))
    _log.error("%s", error)  # no case has been read yet, but it may name the store's host and user
    return failure(sender, 503, "The service cannot use its store. Its log says why.")


def explained(error: MaintainerError) -> tuple[int, str]:
    """Return an error's status, and its message with the notes that the trail does not get."""
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return status, full_message(error)


def handle_failures(app: FastAPI) -> None:
    """Have an app answer for each error that a user can act on."""

    @app.exception_handler(MaintainerError)
    def ours(request: Request, error: MaintainerError) -> Response:
        return failure_from(request.state.sender, error)

    @app.exception_handler(HTTPException)
    def of_http(request: Request, error: HTTPException) -> Response:
        return failure(request.state.sender, error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    def of_shape(request: Request, error: RequestValidationError) -> Response:
        faults = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()]
        return failure(request.state.sender, 422, list_faults("Fix the request", faults))
