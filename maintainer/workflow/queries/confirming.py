"""A person's verdict on an answer: the query is retained, and its cases' use is settled."""

import hashlib
import json
from collections.abc import Mapping

import numpy as np

from maintainer import formats
from maintainer.config import Definition, Reading
from maintainer.errors import InputError, RefusedError, unknown
from maintainer.formats.cells.columns import find_column, keys_of
from maintainer.formats.features import class_codes, quantity_values
from maintainer.formats.filetypes.native_values import Digits
from maintainer.formats.naming import respelled
from maintainer.reasoning.adapting import SLACK
from maintainer.store import records, uses
from maintainer.store.tables import RetainKey
from maintainer.store.versions import numbers_of_ids, read_ids
from maintainer.workflow.bases.revisions import Head, changing
from maintainer.workflow.cases.admitting import admitted
from maintainer.workflow.cases.retaining import read_for, retain_file
from maintainer.workflow.context import Context
from maintainer.workflow.queries.answers import AnswerVerdict, Confirmed
from maintainer.workflow.queries.parsing import PLAIN_NUMBER
from maintainer.workflow.queries.tickets import Ticket
from maintainer.workflow.results import Changed


def confirm(
    context: Context,
    name: str,
    encoded: str,
    solution: str | None,
    values: Mapping[str, object],
    reason: str,
) -> Confirmed:
    """Retain a query with the proposed solution, or with the one given. A retry adds nothing."""
    context.base(name)
    ticket = Ticket.decode(encoded, name)
    key = hashlib.sha256(f"query {ticket.query}".encode()).hexdigest()
    with context.logging_refusals("confirm", name), changing(context, name) as head:
        definition = respelled(head.definition, columns := json.loads(head.base.columns))
        case = _solved_case(ticket, definition, columns, solution, values)
        file = read_for(context, head, [case], Reading())
        table = admitted(head, file)
        if not (classes := class_codes(table.columns[definition.label], definition)[1]):
            raise InputError("There is no solution to confirm. Give the right one.")
        is_right = _agrees(ticket, classes[0], table, definition)
        verdict: AnswerVerdict = "accepted" if is_right else "corrected"
        done = _retained_once(context, head, file, reason, key)
        number, case_id = _retained_as(context, head, key, table)
        use = uses.Use(ticket.query, ticket.cases, verdict, number)
        with context.store.writing() as session:
            if not uses.has_verdict(session, head.base.id, ticket.query):
                uses.write_uses(session, head.base.id, [use], context.clock())
    return Confirmed(
        name, done.revision, done.changed, done.active, case_id, classes[0], verdict, done.notes
    )


def _retained_once(
    context: Context, head: Head, file: formats.CaseFile, reason: str, key: str
) -> Changed:
    try:
        return retain_file(context, head, file, reason, key)
    except RefusedError:
        with context.store.reading() as session:
            if session.get(RetainKey, (head.base.id, key)) is None:
                raise
        raise RefusedError("That ticket already has another verdict. Use `revise`.") from None


def _solved_case(
    ticket: Ticket,
    definition: Definition,
    columns: list[str],
    solution: str | None,
    values: Mapping[str, object],
) -> dict[str, object]:
    """Lay the proposal over the query, and what the person gave over both."""
    case: dict[str, object] = {
        name: Digits(text) if _is_number(name, text, definition) else text
        for name, text in ticket.cells.items()
    }
    case |= {**ticket.amounts, definition.label: ticket.solution}
    for given, value in values.items():
        if (name := find_column(given, columns)) is None:
            raise InputError(unknown("column", given, columns))
        case[name] = value
    if definition.id and _is_blank(case.get(definition.id)):
        raise InputError(f"The new case needs an id. Give a value for {definition.id}.")
    return case if solution is None else case | {definition.label: solution}


def _is_blank(value: object) -> bool:
    return value is None or not str(value).strip()


def _is_number(name: str, text: str, definition: Definition) -> bool:
    return definition.columns.get(name) == "number" and bool(PLAIN_NUMBER.fullmatch(text))


def _agrees(ticket: Ticket, label: str, table: formats.CaseTable, definition: Definition) -> bool:
    """Tell whether the class is the proposed one, and each proposed amount within its tolerance."""
    proposed, final = keys_of([ticket.solution or "", label], definition.label in definition.exact)
    if proposed != final or not (solution := definition.solution):
        return proposed == final
    given = np.hstack([quantity_values(table, n, "number", definition) for n in solution.columns])
    offered = np.array([ticket.amounts.get(name) for name in solution.columns], float)
    is_near = np.abs(given - offered) <= np.multiply(solution.tolerances, 1 + SLACK)
    return bool((is_near | np.isnan(given - offered)).all())


def _retained_as(
    context: Context, head: Head, key: str, table: formats.CaseTable
) -> tuple[int, str]:
    """Return the case's number and id. One that was there under its id has used no key."""
    with context.store.reading() as session:
        if used := session.get(RetainKey, (head.base.id, key)):
            number = records.revision_of(session, head.base, used.revision).cases
        else:
            [number] = numbers_of_ids(session, head.base.id, table.ids.to_pylist()).values()
        return number, read_ids(session, head.base.id, np.array([number])).get(number, "")
