"""Rewriting each part of the record that holds something of the erased cases."""

import json
from functools import cache

from sqlmodel import select

from maintainer.arrays import Ints
from maintainer.store import erasure, records
from maintainer.store.tables import PlanFigures, Revision, StoredDefinition
from maintainer.store.trail import Writer
from maintainer.workflow.bases import settings
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.context import Context
from maintainer.workflow.erasure.rules import clear_rules
from maintainer.workflow.erasure.traces import Traces
from maintainer.workflow.layout import write_private
from maintainer.workflow.review import plans


def rewrite_store(writer: Writer, head: Head, numbers: Ints, traces: Traces) -> list[str]:
    """Destroy some cases and their traces in the store. Word the traces that had to stay."""
    erasure.blank_versions(writer, head.base.id, numbers)
    left = clear_rules(writer, head, traces)  # before the reasons, for it reads only intact rules
    erasure.blank_reasons(writer, head.base, numbers, cache(traces.blanked))
    _refit_scalings(writer, head, traces)
    _rewrite_definitions(writer, head, traces)
    return left


def rewrite_definition_file(context: Context, head: Head, traces: Traces) -> list[str]:
    """Take the cases out of `bases/NAME.toml`, and say so if it named them."""
    if traces.definition_without(head.definition) == head.definition:
        return []
    file = context.layout.definition(head.base.name)
    write_private(file, traces.file_without(file.read_text("utf-8"), head.definition).encode())
    return [f"{file} named these cases, and no longer does."]


def _refit_scalings(writer: Writer, head: Head, traces: Traces) -> None:
    session = writer.session
    revisions = {one.number: one for one in records.revisions_after(session, head.base.id)}
    holders: list[tuple[Revision | PlanFigures, int, int]] = [
        (one, one.definition_id, one.cases) for one in revisions.values()
    ]
    for record in records.plans_of(session, head.base.id):
        figures = records.referred_to(session, PlanFigures, record.plan.id)
        holders.append((figures, record.run.definition_id, revisions[record.run.revision].cases))
    definitions = {key: settings.stored_definition(session, key) for key in {h[1] for h in holders}}
    for row, definition_id, last_case in holders:
        fitted = traces.refitted(
            plans.scaling_from(row.scaling), definitions[definition_id], last_case
        )
        erasure.rewrite(writer, row, scaling=json.dumps(fitted))


def _rewrite_definitions(writer: Writer, head: Head, traces: Traces) -> None:
    session = writer.session
    query = select(StoredDefinition).where(StoredDefinition.base_id == head.base.id)
    for row in session.exec(query).all():
        old = settings.stored_definition(session, row.id)
        new = traces.definition_without(old)
        if new != old:
            erasure.rewrite(writer, row, content=new.model_dump_json())
    for batch in records.batches(session, head.base.id):
        erasure.rewrite(writer, batch, notation=traces.notation_without(batch.notation))
