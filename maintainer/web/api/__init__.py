"""The JSON API. A new part is a module with a router under /api, listed here."""

from typing import Any

from fastapi import Depends
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from maintainer.web.api import bases, description, plans, querying, rules, scans


class Failure(BaseModel):
    """What went wrong, and what to do."""

    detail: str


ROUTERS = [part.router for part in (bases, scans, plans, querying, rules, description)]
BEARER = Depends(HTTPBearer(auto_error=False))  # for the description: the gate does the checking
FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request was refused, and nothing was changed."}
}
