"""Wording where erased values may live on."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from sqlmodel import col, select

from maintainer.files import DRAFTS
from maintainer.store import records
from maintainer.store.tables import Event
from maintainer.store.versions import numbers_of_ids
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.bases.settings import last_sound_definition
from maintainer.workflow.context import Context
from maintainer.workflow.erasure.traces import Traces


def named_elsewhere(context: Context, head: Head, ids: list[str], traces: Traces) -> Iterator[str]:
    """Word the places in the workspace that still name the erased cases."""
    file = context.layout.definition(head.base.name)
    if traces.blanked(text := file.read_text("utf-8")) != text:
        yield f"{file} still names an erased case. Edit it."
    if traces.blanked(head.definition.description) != head.definition.description:
        yield "Earlier reports, which show the description as it was."
    with context.store.reading() as session:
        for other in records.all_bases(session) if head.definition.id else ():
            is_keyed = last_sound_definition(session, context.layout, other).id
            if is_keyed and numbers_of_ids(session, other.id, ids):
                yield f"The base {other.name} has cases with the same ids. Erase them there too."


def reassigned(ids: list[str]) -> Iterator[str]:
    """Word the cases that were once filed under erased subjects. They are someone else's now."""
    if ids:
        yield (
            f"Earlier versions of cases that now have another subject: {', '.join(ids)}. "
            "Erase those by id, and retain them again under new ids if they are still needed."
        )


def out_of_reach(context: Context, head: Head) -> Iterator[str]:
    """Word the places that no erasure of this base can clear."""
    if backups := _backups(context):
        yield f"Backups: {', '.join(backups)}."
    if in_use := sorted(map(str, context.layout.root.glob(DRAFTS))):
        yield f"Files that other commands or requests were writing: {', '.join(in_use)}."
    if head.definition.source:
        yield "The source, which is never written to. Its rows for these cases are passed over."
    if head.definition.target and head.definition.target.table:
        yield "Old rows in the free pages and logs of the target's database."
    if context.store.file is None:
        yield "The PostgreSQL server's write-ahead log, old statistics, replicas and backups."
    yield "The files that the cases came from, earlier exports, and any copy or disk snapshot."
    yield "What a cluster's workers spilled to disk, if the base was ever scanned on one."
    yield "Reports and plans, which keep each case's number, its label and totals that count it."


def _backups(context: Context) -> list[str]:
    with context.store.reading() as session:
        query = select(Event.details).where(col(Event.action).in_(["backup", "recover"]))
        folders = {json.loads(details)["folder"] for details in session.exec(query)}
    return sorted(folder for folder in folders if not _is_deleted(Path(folder)))


def _is_deleted(backup: Path) -> bool:
    """Where the parent cannot be entered, the backup may be on a disk that is not mounted."""
    return os.access(backup.parent, os.X_OK) and not backup.exists()
