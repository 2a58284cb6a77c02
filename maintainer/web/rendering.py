"""Filling the app's templates in."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query
from fastapi.responses import HTMLResponse, RedirectResponse

from maintainer.render.templates import render
from maintainer.web.site import Sender

IDS_A_PAGE = 300
NAVIGATION = {
    "Bases": "/",
    "Plans": "/plans",
    "Query": "/query",
    "Rules": "/rules",
    "Reports": "/reports",
    "Audit trail": "/audit",
}
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**7)]


@dataclass(frozen=True)
class Pager:
    """One page of a long list, and the way to the others."""

    path: str
    query: dict[str, str]  # the filters, which every page keeps
    number: int
    size: int
    total: int

    @classmethod
    def of(cls, sender: Sender, number: int, size: int, total: int, path: str = "") -> Pager:
        """Page the list that a request asked for."""
        given = sender.request.query_params
        query = {name: value for name, value in given.items() if value and name != "page"}
        return cls(path or sender.request.scope["path"], query, number, size, total)

    @property
    def pages(self) -> int:
        return max(ceil(self.total / self.size), 1)

    @property
    def span(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))

    def link(self, number: int) -> str:
        """Return the address of another page."""
        return f"{self.path}?{urlencode(self.query | {'page': number})}"


def page(sender: Sender, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Return a template of `reports/app` as an answer."""
    confirmations = sender.site.confirmations.pop(sender.user.name, []) if sender.user else []
    shared = {"sender": sender, "navigation": NAVIGATION, "confirmations": confirmations}
    return HTMLResponse(render(f"app/{template}", **shared, **values), status)


def go_to(path: str) -> RedirectResponse:
    """Send a browser on, so that reloading repeats nothing."""
    return RedirectResponse(path, 303)
