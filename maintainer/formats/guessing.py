"""Guessing a definition from a file, and saying what was guessed."""

from collections.abc import Iterator
from dataclasses import dataclass

from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats.cautions import cautions
from maintainer.formats.columns import Column
from maintainer.formats.kinds import (
    CASE_ID,
    CONSTANT,
    COUNTER,
    FRAME_INDEX,
    LABELS,
    OTHER_ID,
    ROW_NAME,
    SUBJECT,
    Kind,
    all_differ,
    counts_rows,
    guess_kind,
    names_subjects,
    words_of,
)
from maintainer.formats.naming import ROLES, respelled
from maintainer.formats.notation import settle_notation
from maintainer.formats.table import CaseFile, Notation
from maintainer.formats.typed import feature_names


@dataclass(frozen=True)
class Guess:
    """A definition, with lines to print. They quote values, so keep them out of the trail."""

    definition: Definition
    notes: tuple[str, ...]  # the layout, the label, id and subject, and each column's type
    warnings: tuple[str, ...]


def guess_definition(
    file: CaseFile,
    *,
    label: str | None = None,
    id: str | None = None,
    subject: str | None = None,
    existing: Definition | None = None,
) -> Guess:
    """Guess what the arguments and then `existing` leave open. "" means no id, or no subject.

    The file's reading options are its own, and stay out of the definition.
    """
    asked = {"label": label, "id": id, "subject": subject}
    given = {role: name for role, name in asked.items() if name is not None}
    base = (existing or Definition(label="")).model_copy(update=given)
    base = respelled(base, list(file.columns), f"the columns named for {file.name}")
    roles, reasons = _roles(file, base)
    kinds = _kinds(file, base, roles)
    columns = {name: kind.type for name, kind in kinds.items()}
    definition = base.model_copy(update={**roles, "columns": columns})
    if not feature_names(definition):
        raise InputError(_no_features(file, definition, kinds))
    definition = _with_spellings(file, definition)
    notation = settle_notation(file)
    notes = [*file.notes, *_worded(definition, reasons, kinds, notation)]
    return Guess(definition, tuple(notes), tuple(cautions(file, definition, notation)))


def _roles(file: CaseFile, base: Definition) -> tuple[dict[str, str | None], dict[str, str]]:
    roles = {role: getattr(base, role) or None for role in ROLES}
    fixed = [
        role for role in ROLES if roles[role] or (role != "label" and getattr(base, role) == "")
    ]
    reasons = dict.fromkeys(fixed, "as given")

    def free() -> list[str]:
        return [name for name in file.columns if name not in roles.values()]

    if "id" not in fixed:
        roles["id"], reasons["id"] = _id(file, [n for n in free() if n not in base.columns])
    if "subject" not in fixed:
        named = (
            n
            for n in sorted(free())
            if n not in base.columns and names_subjects(n, file.columns[n])
        )
        roles["subject"], reasons["subject"] = next(named, None), "by its name"
    if "label" not in fixed:
        roles["label"], reasons["label"] = _label(file, free())
    return roles, reasons


def _id(file: CaseFile, names: list[str]) -> tuple[str | None, str]:
    if file.key in names:
        return file.key, "the cases' keys"
    by_name = sorted(names, key=lambda name: (words_of(name) != "id", words_of(name)))
    for pattern in (CASE_ID, SUBJECT, OTHER_ID, ROW_NAME):
        for name in (name for name in by_name if pattern.fullmatch(words_of(name))):
            if pattern is CASE_ID or _could_be_ids(name, file.columns[name]):
                return name, "by its name"
    return None, ""


def _could_be_ids(name: str, column: Column) -> bool:
    if FRAME_INDEX.fullmatch(words_of(name)) and counts_rows(column):
        return False  # the next file will count its rows from the start again
    whole = column.plain_numbers is None or not (column.plain_numbers % 1).any()
    return whole and all_differ(column)


def _label(file: CaseFile, names: list[str]) -> tuple[str, str]:
    if file.label and file.label in names:
        return file.label, "the file's output"
    names = [name for name in names if file.declared.get(name, {}).get("type") != "weight"]
    if not names:
        raise InputError(f"{file.name} has no column that could be the label.")
    named = [name for word in LABELS for name in names if words_of(name) == word]
    if named:
        return named[0], "by its name" + "".join(f", but it could be {n}" for n in named[1:])
    return names[-1], "the last column"


def _kinds(file: CaseFile, base: Definition, roles: dict[str, str | None]) -> dict[str, Kind]:
    kinds = {
        name: Kind(base.columns[name], "as defined")
        if name in base.columns
        else guess_kind(name, column, file.declared.get(name, {}), base.missing.get(name, ()))
        for name, column in file.columns.items()
        if name not in roles.values()
    }
    if all(kind.type == "ignore" for kind in kinds.values()):
        for name, kind in kinds.items():
            if kind in (CONSTANT, COUNTER):
                numeric = file.columns[name].plain_numbers is not None
                kinds[name] = Kind(
                    "number" if numeric else "category", f"{kind.why}, but nothing else is left"
                )
    return kinds


def _no_features(file: CaseFile, definition: Definition, kinds: dict[str, Kind]) -> str:
    left_out = "".join(f" {name!r} is left out: {kind.why}." for name, kind in kinds.items())
    return (
        f"{file.name} has no column to compare cases by, beside the label {definition.label!r}."
        + (left_out or " If it has more columns, separate them by commas, semicolons or tabs.")
    )


def _with_spellings(file: CaseFile, definition: Definition) -> Definition:
    """Keep apart what the file declares apart, and take its word for missing numbers everywhere."""
    features = feature_names(definition)
    nominal = [definition.label, *(n for n in features if definition.columns[n] == "category")]
    nominal += [definition.subject] if definition.subject else []
    exact, missing = list(definition.exact), dict(definition.missing)
    for name in nominal:
        declared = file.declared.get(name, {})
        if name not in exact and declared.get("exact"):
            exact.append(name)
        if name not in missing and "categories" not in declared:
            marks = [
                mark for mark in ("NA", "NULL") if _marks_missing(file, name, mark, definition)
            ]
            missing |= {name: tuple(marks)} if marks else {}
    return definition.model_copy(update={"exact": tuple(exact), "missing": missing})


def _marks_missing(file: CaseFile, name: str, mark: str, definition: Definition) -> bool:
    numeric = (other for other, kind in definition.columns.items() if kind == "number")
    return bool(file.columns[name].holds([mark.lower()]).any()) and any(
        file.columns[other].holds([mark.lower()]).any() for other in numeric
    )


def _worded(
    definition: Definition, reasons: dict[str, str], kinds: dict[str, Kind], notation: Notation
) -> Iterator[str]:
    yield f"Label: {definition.label} ({reasons['label']})."
    yield (
        f"Id: {definition.id} ({reasons['id']})."
        if definition.id
        else "Id: none, so cases are numbered."
    )
    yield (
        f"Subject: {definition.subject} ({reasons['subject']})."
        if definition.subject
        else "Subject: none."
    )
    for kind, title in (("number", "Numbers"), ("category", "Categories"), ("date", "Dates")):
        listed = [_remarked(n, own, notation) for n, own in kinds.items() if own.type == kind]
        if listed:
            yield f"{title}: {', '.join(listed)}."
    for name, own in kinds.items():
        if own.type == "ignore":
            yield f"Left out: {name} ({own.why})."
    for name, marks in definition.missing.items():
        yield f"Missing in {name}: {', '.join(marks)}."


def _remarked(name: str, kind: Kind, notation: Notation) -> str:
    own = notation.get(name, {})
    remarks = [kind.why] if kind.why not in ("", "as defined") else []
    if kind.type == "date" and "dates" in own:
        remarks.append(own["dates"])
    if kind.type == "number" and own.get("decimal") == ",":
        remarks.append("decimal comma")
    return f"{name} ({'; '.join(remarks)})" if remarks else name
