"""Queries, and verdicts on their answers."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from maintainer.errors import InputError, LimitError, list_faults
from maintainer.formats.filetypes.json_cases import parse_object
from maintainer.web.access import also_for
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow.queries.answers import VISITS, Answer, Confirmed, Subjects

router = APIRouter(prefix="/api/bases", tags=["queries"])
MOST_QUERIES = 1000


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Options(_Body):
    k: int | None = Field(None, description="How many cases to list. It changes no vote.")
    where: list[str] = Field([], description="Conditions such as `age below 18`.", max_length=100)
    retired: bool = False
    subjects: Subjects = "all"
    visits: int = VISITS
    record: bool = True

    def of(self, sender: Sender) -> dict[str, Any]:
        """Return the options as this user may have them."""
        given = self.model_dump(include=set(_Options.model_fields))
        return given | {"record": self.record and not sender.is_auditor}


class Query(_Options):
    """One query. Features that `case` does not name are left out."""

    case: dict[str, Any]


class Queries(_Options):
    """Several queries, answered from one revision."""

    cases: list[dict[str, Any]]


class Confirmation(_Body):
    """Confirms an answer, unless `solution` or an amount in `values` corrects it."""

    ticket: str
    solution: str | None = None
    values: dict[str, Any] = {}
    reason: str = ""


def _reading(model: type[BaseModel]) -> Any:
    """Read a body as any JSON file is, so that 1.50 stays 1.50 and a repeated field is refused."""

    async def read(request: Request) -> BaseModel:
        text = (await request.body()).decode("utf-8-sig", "surrogateescape")
        try:
            return model.model_validate(parse_object(text, "The request"))
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()]
            raise InputError(list_faults("Fix the request", faults)) from None

    return Depends(read)


def _described(model: type[BaseModel]) -> dict[str, Any]:
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


@router.post("/{name}/query", openapi_extra=_described(Query))
@also_for("client", "auditor")
def query(sender: CurrentSender, name: str, body: Annotated[Query, _reading(Query)]) -> Answer:
    """Return the nearest cases and a proposed solution."""
    return sender.workspace.query(name, body.case, **body.of(sender))


@router.post("/{name}/queries", openapi_extra=_described(Queries))
@also_for("client", "auditor")
def query_all(
    sender: CurrentSender, name: str, body: Annotated[Queries, _reading(Queries)]
) -> list[Answer]:
    """Answer up to 1,000 queries, in their order."""
    if len(body.cases) > MOST_QUERIES:
        raise LimitError(f"A request has a limit of {MOST_QUERIES:,} queries. Send them in parts.")
    return sender.workspace.query_all(name, body.cases, **body.of(sender))


@router.post("/{name}/confirm", openapi_extra=_described(Confirmation))
@also_for("client")
def confirm(
    sender: CurrentSender, name: str, body: Annotated[Confirmation, _reading(Confirmation)]
) -> Confirmed:
    """Retain an answered query as a solved case. A retry adds nothing."""
    return sender.workspace.confirm(name, **dict(body))
