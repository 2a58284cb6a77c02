"""Answering one query or a file of them, from one revision, and recording the use."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from maintainer import formats
from maintainer.config import Reading
from maintainer.errors import InputError
from maintainer.formats.arrivals import reading_for
from maintainer.store.uses import Use
from maintainer.workflow.cases.origins import without_origins
from maintainer.workflow.context import Context
from maintainer.workflow.queries.answering import answer
from maintainer.workflow.queries.answers import Answer, Asking
from maintainer.workflow.queries.desk import served_now
from maintainer.workflow.queries.recording import record_use
from maintainer.workflow.queries.served import Served
from maintainer.workflow.queries.tickets import Ticket

Case = Mapping[str, object]


def ask(
    context: Context, name: str, case: Case, asking: Asking, reading: Reading | None, record: bool
) -> Answer:
    """Answer one query."""
    if not (isinstance(case, Mapping) and case):
        raise InputError('A query gives features and their values, such as {"age": 54}.')
    served = served_now(context, name)
    found, ticket = answer(served, served.poser.one(case, reading), asking)
    _record(context, served, [ticket] * record)
    return found


def ask_all(
    context: Context,
    name: str,
    source: Path | Sequence[Case],
    asking: Asking,
    reading: Reading | None,
    record: bool,
) -> list[Answer]:
    """Answer each query of a file or list, in its order, or none."""
    served = served_now(context, name)
    reading = (reading or Reading()).over(served.head.definition.reading)
    if isinstance(source, Path):
        reading = reading_for(json.loads(served.head.base.columns), reading)
        file = formats.read_file(source, reading)
    else:
        file = formats.read_records(source, "the queries", reading)
    found: list[tuple[Answer, Ticket]] = []
    for line, problem in zip(file.lines, served.poser.many(without_origins(file)), strict=True):
        if not len(found) % 100:
            context.progress(f"Asking {name}", len(found), len(file))
        try:
            found.append(answer(served, problem, asking))
        except InputError as error:
            raise InputError(f"{file.name}, {file.unit} {line}: {error}") from None
    _record(context, served, [ticket for _, ticket in found] * record)
    return [one for one, _ in found]


def _record(context: Context, served: Served, tickets: list[Ticket]) -> None:
    for ticket in tickets:
        if ticket.cases:
            record_use(context, served.head.base.id, Use(ticket.query, ticket.cases))
