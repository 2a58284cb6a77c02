"""Checking a definition against the cases that it describes."""

from collections.abc import Iterator, Sequence

from maintainer.config import Condition, Definition
from maintainer.errors import MaintainerError, SettingsError, list_faults, unknown
from maintainer.formats.cells.columns import find_column, keys_of
from maintainer.formats.conditions import compared_as, evaluate_conditions, wanted_words
from maintainer.formats.features import category_places, compared_names, feature_names
from maintainer.formats.naming import ROLES, respelled
from maintainer.formats.table import CaseTable


def check_definition(
    definition: Definition, table: CaseTable, source: str = "the definition"
) -> None:
    """Raise a SettingsError that names each setting which does not fit the base's cases.

    `table` holds all of the base's cases. `source` names the definition in the message.
    """
    definition = respelled(definition, table.cells.column_names, source)
    faults = list(_column_faults(definition, table))
    faults += _solution_faults(definition)
    conditions = {
        "master_symptoms": definition.master_symptoms,
        "protect": definition.protect,
        "outcome.acceptable": definition.outcome.acceptable if definition.outcome else (),
    }
    for setting, listed in conditions.items():
        for place, condition in enumerate(listed, 1):
            own = _condition_faults(condition, definition, table)
            faults += [f"{setting}.{place}: {fault}" for fault in own]
    if classes := list(definition.guards.classes):
        own = _absent("class", classes, definition.label, definition, table)
        faults += [f"guards.classes: {fault}" for fault in own]
    if faults:
        raise SettingsError(list_faults(f"Fix {source}", faults))


def _column_faults(definition: Definition, table: CaseTable) -> Iterator[str]:
    roles = [getattr(definition, role) for role in ROLES]
    for name in table.cells.column_names:
        if name not in definition.columns and name not in roles:
            yield f"columns: {name!r} has no type. Give number, category, date, text or ignore."
    if not compared_names(definition):
        yield "columns: no column is left to compare cases by. Give at least one a type."


def _solution_faults(definition: Definition) -> Iterator[str]:
    kinds, visit, solution = definition.columns, definition.visit, definition.solution
    for role in ROLES:
        if (name := getattr(definition, role)) in definition.set_aside:
            yield f"{role}: {name!r} cannot also be a solution, an outcome or the visit."
    if visit and not definition.subject:
        yield "visit: it orders a subject's cases, so name the subject column too."
    if visit and kinds.get(visit) not in ("number", "date"):
        yield f'visit: give {visit!r} the type "number" or "date".'
    for name in solution.columns if solution else ():
        if kinds.get(name) != "number":
            yield f'solution: give {name!r} the type "number".'
    numbers = [name for name in feature_names(definition) if kinds[name] == "number"]
    for name in (solution.current or ()) if solution else ():
        if find_column(name, numbers) is None:
            yield f"solution.current: {unknown('numeric feature', name, numbers)}"


def _condition_faults(condition: Condition, definition: Definition, table: CaseTable) -> list[str]:
    if compared_as(table, definition, condition.column, condition) == "category":
        return _absent("category", wanted_words(condition), condition.column, definition, table)
    try:
        evaluate_conditions(table, definition, [condition])
    except MaintainerError as error:
        return [str(error).splitlines()[0].removesuffix(":")]
    return []


def _absent(
    kind: str, words: Sequence[str], name: str, definition: Definition, table: CaseTable
) -> list[str]:
    """Word each of `words` that a column neither holds nor declares."""
    column, exact = table.columns[name], name in definition.exact
    places, keys = category_places(column, name, definition)
    declared = [c for entry in table.notations for c in entry.get(name, {}).get("categories", [])]
    known = {*keys, *keys_of(declared, exact)}
    absent = [w for w, key in zip(words, keys_of(words, exact), strict=True) if key not in known]
    return [unknown(kind, word, [*column.spellings(places), *declared]) for word in absent]
