"""Guessing a definition from a file, and saying what was guessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats.cells.columns import BLANK, NULL_MARKS, Column, matching
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.features import category_names, compared_names
from maintainer.formats.guessing.cautions import cautions
from maintainer.formats.guessing.column_types import CONSTANT, COUNTER, Kind, guess_kind
from maintainer.formats.guessing.misleading import without_misleading
from maintainer.formats.guessing.roles import guess_roles
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseFile, Notation

_AS_DEFINED = "as defined"
_GENOTYPE = "|".join(f"[{letter}{letter.lower()}]{{2}}" for letter in ascii_uppercase)
_ICD_9 = r"[EV]?\d{2,3}(?:\.\d\d?)?"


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
    roles, reasons = guess_roles(file, base)
    base = base.model_copy(update=roles)
    kinds = without_misleading(file, base, _kinds(file, base))
    columns = {name: kind.type for name, kind in kinds.items()}
    definition = base.model_copy(update={"columns": columns})
    if not compared_names(definition):
        raise InputError(_no_features(file, definition, kinds))
    definition = _with_spellings(file, definition)
    notation = settle_notation(file)
    notes = [*file.notes, *_worded(definition, reasons, kinds, notation)]
    return Guess(definition, tuple(notes), tuple(cautions(file, definition, notation)))


def _kinds(file: CaseFile, base: Definition) -> dict[str, Kind]:
    kinds = {
        name: Kind(base.columns[name], _AS_DEFINED)
        if name in base.columns
        else guess_kind(name, column, file.declared.get(name, {}), base.missing.get(name, ()))
        for name, column in file.columns.items()
        if name not in (base.label, base.id, base.subject)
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
    """Add the columns whose spellings differ in meaning, and the file's marks for missing."""
    exact, missing = list(definition.exact), dict(definition.missing)
    for name in filter(None, (definition.label, definition.subject, *category_names(definition))):
        declared = file.declared.get(name, {})
        if name not in exact and (declared.get("exact") or _is_exact_code(file.columns[name])):
            exact.append(name)
        if name not in missing and "categories" not in declared:
            marks = [m for m in NULL_MARKS if _means_missing(file, name, m, definition)]
            missing |= {name: tuple(marks)} if marks else {}
    return definition.model_copy(update={"exact": tuple(exact), "missing": missing})


def _is_exact_code(column: Column) -> bool:
    """Tell genotypes such as AA and Aa, and diagnoses such as 250.1 and 250.10."""
    texts = column.texts.filter(~column.holds(BLANK))
    if matching(texts, _GENOTYPE).all():
        return bool(matching(texts, "[A-Z][a-z]").any() and len(texts) > 1)
    if not matching(texts, _ICD_9).all():
        return False
    pointed = set(texts.filter(matching(texts, r"\d{3}\.\d+")).to_pylist())
    return any(f"{code}0" in pointed for code in pointed)


def _means_missing(file: CaseFile, name: str, mark: str, definition: Definition) -> bool:
    """Tell if a column holds NA or NULL, and the file also has it among its numbers."""
    numeric = (other for other, kind in definition.columns.items() if kind == "number")
    return bool(file.columns[name].holds([mark.lower()]).any()) and any(
        file.columns[other].holds([mark.lower()]).any() for other in numeric
    )


def _worded(
    definition: Definition, reasons: dict[str, str], kinds: dict[str, Kind], notation: Notation
) -> Iterator[str]:
    yield f"Label: {definition.label} ({reasons['label']})."
    for role, absent in (("id", "none, so cases are numbered"), ("subject", "none")):
        name = getattr(definition, role)
        yield f"{role.title()}: {f'{name} ({reasons[role]})' if name else absent}."
    titles = {"number": "Numbers", "category": "Categories", "date": "Dates", "text": "Texts"}
    for kind, title in titles.items():
        listed = [_remarked(n, own, notation) for n, own in kinds.items() if own.type == kind]
        if listed:
            yield f"{title}: {', '.join(listed)}."
    for name, own in kinds.items():
        if own.type == "ignore":
            yield f"Left out: {name} ({own.why})."
    for name, marks in definition.missing.items():
        yield f"Missing in {name}: {', '.join(marks)}."
    if definition.exact:
        yield f"Compared exactly as spelled: {', '.join(definition.exact)}."


def _remarked(name: str, kind: Kind, notation: Notation) -> str:
    own = notation.get(name, {})
    remarks = [kind.why] if kind.why not in ("", _AS_DEFINED) else []
    if kind.type == "date" and "dates" in own:
        remarks.append(own["dates"])
    if kind.type == "number" and own.get("decimal") == ",":
        remarks.append("decimal comma")
    return f"{name} ({'; '.join(remarks)})" if remarks else name
