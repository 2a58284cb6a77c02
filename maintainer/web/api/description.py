"""The API's description of itself."""

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from maintainer.web.access import also_for

router = APIRouter(prefix="/api", include_in_schema=False)


@router.get("/openapi.json")
@also_for("client", "monitor")
def describe(request: Request) -> JSONResponse:
    """Return every route and field. It holds no case, so any role may read it."""
    return JSONResponse(request.app.openapi())
