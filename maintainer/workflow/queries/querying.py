"""Answering one query or a file of them, from one revision, and recording the use."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from maintainer import formats
from maintainer.arrays import Mask
from maintainer.config import Reading
from maintainer.errors import InputError
from maintainer.formats.arrivals import reading_for
from maintainer.store.uses import Use
from maintainer.workflow.cases.origins import without_origins
from maintainer.workflow.context import Context
from maintainer.workflow.queries.answering import AnswerBuilder
from maintainer.workflow.queries.answers import Answer, Case, QueryOptions
from maintainer.workflow.queries.batch import QueryBatch, places_by
from maintainer.workflow.queries.cache import served_now
from maintainer.workflow.queries.parsing import ParsedQueries
from maintainer.workflow.queries.recording import record_use
from maintainer.workflow.queries.served import Served

BATCH_SIZE = 2000


def query(
    context: Context,
    name: str,
    case: Case,
    options: QueryOptions,
    reading: Reading | None,
    record: bool,
) -> Answer:
    """Answer one query."""
    if not (isinstance(case, Mapping) and case):
        raise InputError('A query gives features and their values, such as {"age": 54}.')
    served = served_now(context, name)
    queries = served.parser.one(case, reading)
    _check(served, queries, options, lambda _: "")
    return _answers(context, served, queries, options, record)[0]


def query_all(
    context: Context,
    name: str,
    source: Path | Sequence[Case],
    options: QueryOptions,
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
    queries = served.parser.many(without_origins(file))
    _check(served, queries, options, lambda row: f"{file.name}, {file.unit} {file.lines[row]}: ")
    return _answers(context, served, queries, options, record)


def _check(
    served: Served, queries: ParsedQueries, options: QueryOptions, place_of: Callable[[int], str]
) -> None:
    """Refuse the first query that cannot be answered."""
    name, subject = served.head.base.name, served.loaded.definition.subject
    for row in np.flatnonzero(np.isnan(queries.values).all(axis=1)).tolist():
        if not any(texts[row] for texts in queries.texts.values()):
            fault = f"The query gives no value that the cases of {name} are compared by."
            raise InputError(place_of(row) + fault)
    if options.subjects != "all" and not subject:
        raise InputError(f"{name} has no subject column to search by.")
    if options.subjects != "all" and None in queries.subjects:
        place = place_of(queries.subjects.index(None))
        raise InputError(f"{place}To search by subject, give the query's {subject}.")


def _answers(
    context: Context, served: Served, queries: ParsedQueries, options: QueryOptions, record: bool
) -> list[Answer]:
    builder, base = AnswerBuilder(served), served.head.base
    answers: dict[int, Answer] = {}
    uses = []
    for rows, allowed in _batches(served, queries, options):
        if len(queries) > 1:
            context.progress(f"Asking {base.name}", len(answers), len(queries))
        own = queries if len(rows) == len(queries) else queries.take(rows)
        batch = QueryBatch(served, own, options, allowed)
        for place, row in enumerate(rows):
            answers[row], ticket = builder.build(batch, place)
            if record and ticket.cases:
                uses.append(Use(ticket.query, ticket.cases))
    for use in uses:
        record_use(context, base.id, use)
    return [answers[row] for row in range(len(queries))]


def _batches(
    served: Served, queries: ParsedQueries, options: QueryOptions
) -> Iterator[tuple[list[int], Mask | None]]:
    """Yield queries that can share a search, with the rows that may answer them."""
    where = [formats.parse_condition(c) if isinstance(c, str) else c for c in options.where]
    met = served.loaded.meeting(where) if where else None
    subjects = [None] * len(queries) if options.subjects == "all" else queries.subjects
    for subject, rows in places_by(subjects).items():
        allowed = met
        if subject is not None:
            is_own = served.loaded.of_subject(subject)
            allowed = is_own if options.subjects == "same" else ~is_own
            allowed = allowed if met is None else allowed & met
        for start in range(0, len(rows), BATCH_SIZE):
            yield rows[start : start + BATCH_SIZE], allowed
