"""Making a base from a file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pyarrow as pa
from sqlmodel import Session

from maintainer import formats
from maintainer.arrays import Mask
from maintainer.config import Definition, checked, links, parse_toml
from maintainer.config.measure import Similarity
from maintainer.errors import InputError
from maintainer.formats import CaseTable, Guess
from maintainer.store import records
from maintainer.store.tables import Base
from maintainer.workflow.bases import scaling, settings
from maintainer.workflow.bases.revisions import Draft, write_revision
from maintainer.workflow.cases.admitting import class_keys
from maintainer.workflow.cases.intake import Intake
from maintainer.workflow.cases.retaining import as_versions, batch_for
from maintainer.workflow.context import Context
from maintainer.workflow.layout import write_private
from maintainer.workflow.results import Imported
lazy from maintainer.similarity import check_similarity


@contextmanager
def _system_memory() -> Iterator[None]:
    """Allocate from the system: Arrow's own pool spends longer in the kernel on one large load."""
    usual = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(usual)


@_system_memory()
def import_base(
    context: Context,
    name: str,
    intake: Intake,
    *,
    dry_run: bool = False,
    example: bool = False,
    reason: str = "",
) -> Imported:
    """Create a base and its definition. A `bases/NAME.toml` that is there overrides each guess."""
    file = context.layout.definition(name)
    with context.store.reading() as session:
        _require_free(session, name)
    if intake.definition is None and file.exists():
        intake = replace(intake, definition=file)
    context.progress(f"Reading {intake.file.name}", 0, 0)
    guess, table, artificial = intake.read_marked()
    _check_measure(table, guess.definition)
    imported = _described(name, guess, table)
    if dry_run:
        return imported
    text = formats.definition_toml(guess.definition)
    if not (guess.definition.source or guess.definition.target):
        text += links.TEMPLATE
    if intake.definition and intake.given() == guess.definition:
        text = intake.definition.read_text("utf-8")
    context.progress(f"Storing {len(table):,} cases", 0, 0)
    with context.lock("change", name):
        _store(context, name, text, table, artificial, example, reason)
    return replace(imported, revision=1, definition=file)


def _check_measure(table: CaseTable, definition: Definition) -> None:
    if definition.similarity != Similarity():
        check_similarity(definition.similarity, formats.to_cases(table, definition)[0].features)


def _require_free(session: Session, name: str) -> None:
    for base in records.all_bases(session):
        if base.name.casefold() == name.casefold():
            raise InputError(f"There is already a base {base.name}. `retain` adds cases to it.")


def _store(
    context: Context,
    name: str,
    text: str,
    table: CaseTable,
    artificial: Mask,
    example: bool,
    reason: str,
) -> None:
    file = context.layout.definition(name)
    definition = checked(Definition, parse_toml(text, str(file)), str(file))
    ranges = scaling.ranges(table, definition)
    details = {
        "loosened": settings.loosened(None, definition),
        "auto_commit": definition.auto_commit,
    }
    with context.writing() as writer:
        _require_free(writer.session, name)
        columns = json.dumps(table.cells.column_names)
        base = Base(id=writer.next_id(Base), name=name, columns=columns, example=example)
        writer.add(base)
        definition_id = settings.store_definition(writer, base, definition)
        versions = as_versions(table, batch_for(writer, base, table.notations[0]), 0)
        draft = Draft(
            action="import",
            reason=reason,
            scaling=ranges,
            chosen_at=None,
            versions=versions,
            relabelled=versions.numbers[artificial],
            most_classes=len(class_keys(table, definition)),
            details=details,
        )
        write_revision(writer, base, None, definition_id, draft)
        write_private(file, text.encode())


def _described(name: str, guess: Guess, table: CaseTable) -> Imported:
    definition = guess.definition
    return Imported(
        base=name,
        revision=None,
        cases=len(table),
        label=definition.label,
        id=definition.id,
        subject=definition.subject,
        columns=dict(definition.columns),
        guesses=list(guess.notes),
        warnings=list(guess.warnings),
        definition=None,
    )
