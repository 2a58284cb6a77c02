"""Guessing which columns are the label, the id and the subject."""

from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats.cells.columns import Column
from maintainer.formats.guessing.column_types import (
    CASE_ID,
    CONSTANT,
    FRAME_INDEX,
    LABELS,
    OTHER_ID,
    ROW_NAME,
    SUBJECT,
    all_differ,
    counts_rows,
    guess_kind,
    names_subjects,
    words_of,
)
from maintainer.formats.naming import ROLES
from maintainer.formats.table import CaseFile


def guess_roles(file: CaseFile, base: Definition) -> tuple[dict[str, str | None], dict[str, str]]:
    """Return the column in each role and the reason for it. What `base` sets or types stays."""
    roles = {role: getattr(base, role) or None for role in ROLES}
    reasons = dict.fromkeys(ROLES, "as given")

    def free() -> list[str]:
        return [name for name in file.columns if name not in roles.values()]

    if base.id is None:
        roles["id"], reasons["id"] = _id(file, [n for n in free() if n not in base.columns])
    if base.subject is None:
        named = [n for n in free() if n not in base.columns and names_subjects(n, file.columns[n])]
        roles["subject"] = min(named, key=_patients_first, default=None)
        reasons["subject"] = "by its name"
    if not base.label:
        roles["label"], reasons["label"] = _label(file, free())
    return roles, reasons


def _patients_first(name: str) -> tuple[bool, str]:
    """Order the columns that could be the subject. One patient's samples must share a fold."""
    return words_of(name).startswith("sample"), words_of(name)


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
    for name in reversed(names[1:]):
        kind = guess_kind(name, file.columns[name], file.declared.get(name, {}), ())
        if kind.type not in ("ignore", "date") or kind == CONSTANT:
            return name, "the last column" + ("" if name == names[-1] else " that could be one")
    return names[-1], "the last column"
