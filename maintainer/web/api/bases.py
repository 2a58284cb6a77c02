"""Bases: their status and revisions, retaining cases, and exports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Header, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime

from maintainer.errors import InputError
from maintainer.files import drafting
from maintainer.plan.proposal import Scaling
from maintainer.web.access import also_for
from maintainer.web.site import CurrentSender, Sender
from maintainer.workflow import results
from maintainer.workflow.bases.settings import definition_on_disk
from maintainer.workflow.record.browsing import served_scaling

router = APIRouter(prefix="/api/bases", tags=["bases"])
Format = Literal["csv", "tsv", "arff", "xlsx", "parquet", "json", "jsonl"]
_KINDS = {"csv": "text/csv", "tsv": "text/tab-separated-values", "json": "application/json"}
_CASE = {"type": "object", "additionalProperties": True}
_CASES = {"oneOf": [{"type": "array", "items": _CASE}, _CASE]}
_BODY = {"required": True, "content": {"application/json": {"schema": _CASES}}}


async def _raw_body(request: Request) -> bytes:
    return await request.body()


@router.get("")
@also_for("client")
def list_bases(sender: CurrentSender) -> list[results.BaseStatus]:
    """Return each base's size, health and waiting plan."""
    return sender.workspace.status()


@router.get("/{name}")
@also_for("client")
def get_base(sender: CurrentSender, name: str) -> results.BaseStatus:
    """Return one base's size, health and waiting plan."""
    return sender.workspace.status(name)[0]


@router.get("/{name}/revisions")
@also_for("client")
def list_revisions(sender: CurrentSender, name: str) -> list[results.RevisionInfo]:
    """Return a base's revisions, oldest first."""
    return sender.workspace.history(name)


@router.post("/{name}/cases", openapi_extra={"requestBody": _BODY})
@also_for("client")
def retain_cases(
    sender: CurrentSender,
    name: str,
    body: Annotated[bytes, Depends(_raw_body)],
    key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            min_length=1,
            max_length=200,
            description="Any text that is new for each batch, and the same for its retries.",
        ),
    ] = None,
    reason: str = "",
) -> results.Changed:
    """Add solved cases, all or none. A retry under the same key adds nothing."""
    sender.context.base(name)
    if key is None and not definition_on_disk(sender.context.layout, name).id:
        raise InputError(
            f"{name} has no id column, so a retry would add these cases twice. "
            "Send an Idempotency-Key header: any text that is new for each batch."
        )
    own_key = key and f"{sender.context.actor.name} {key}"
    # Read as any JSON file is, so that 1.50 stays 1.50 and a repeated field is refused.
    with _scratch(sender) as folder:
        file = folder / "request.json"
        file.write_bytes(body)
        return sender.workspace.retain(name, file, reason=reason, key=own_key)


@router.get("/{name}/export", response_class=StreamingResponse)
@also_for("client")
def export_cases(
    sender: CurrentSender,
    name: str,
    kind: Annotated[Format, Query(alias="format")] = "csv",
    revision: int | None = None,
    at: AwareDatetime | None = None,
) -> StreamingResponse:
    """Return a revision's active cases as a file. The header `X-Revision` names the revision."""
    sender.context.base(name)
    with _scratch(sender) as folder:
        done = sender.workspace.export(name, folder / f"{name}.{kind}", revision=revision, at=at)
        opened = done.file.open("rb")  # it outlives its name, so no broken download leaves it
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}-{done.revision}.{kind}",
        "Content-Length": str(os.fstat(opened.fileno()).st_size),
        "X-Revision": str(done.revision),
    }
    media_type = _KINDS.get(kind, "application/octet-stream")
    return StreamingResponse(_chunks(opened), headers=headers, media_type=media_type)


@router.get("/{name}/scaling")
@also_for("client")
def get_scaling(sender: CurrentSender, name: str, revision: int | None = None) -> Scaling:
    """Return the least and greatest value that a revision scales each numeric feature by."""
    return served_scaling(sender.context, name, revision)


@contextmanager
def _scratch(sender: Sender) -> Iterator[Path]:
    """Yield a private folder on the workspace's own disk, which cases never leave."""
    with drafting(sender.workspace.folder / "request") as folder:
        folder.mkdir()
        yield folder


def _chunks(opened: BinaryIO) -> Iterator[bytes]:
    with opened:
        while chunk := opened.read(2**20):
            yield chunk
