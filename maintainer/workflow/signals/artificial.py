"""Labelling a file's cases by a base's fuzzy rules, and storing them as artificial."""

import json
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from maintainer import formats
from maintainer.cases import UNLABELLED
from maintainer.config import Definition
from maintainer.errors import LISTED_FAULTS, InputError, NotFoundError, SettingsError
from maintainer.formats import CaseFile
from maintainer.formats.cells.columns import TEXT, find_column
from maintainer.fuzzy import label_by_rules
from maintainer.store.tables import Base
from maintainer.workflow.bases.revisions import changing
from maintainer.workflow.cases.importing import import_base
from maintainer.workflow.cases.intake import Intake
from maintainer.workflow.cases.origins import ORIGIN, origins_of, without_column, without_origins
from maintainer.workflow.cases.retaining import read_for, retain_file
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed

REASON = "Labelled by the base's fuzzy rules"


@dataclass(frozen=True)
class _RuleIntake(Intake):
    """A first file, whose labels come from the rules in its definition."""

    def cases(self) -> CaseFile:
        given, file = self.given(), super().cases()
        if given is None or not given.label:
            raise SettingsError(f"Fix {self.definition}: name the `label` that the rules fill.")
        blank = without_origins(_with_label(file, given.label))
        return _labelled(file, formats.guess_definition(blank, existing=given).definition, None)


def add_artificial(context: Context, name: str, intake: Intake, reason: str) -> Changed:
    """Add the cases that the rules can label to a base or, given a definition, start one."""
    reason = f"{REASON}. {reason}".strip()
    try:
        base = context.base(name)
    except NotFoundError as error:
        written = context.layout.definition(name)
        if intake.definition is None and not written.exists():
            error.add_note("To start a base, give a --definition that holds [fuzzy] rules.")
            raise
        return _start(
            context, name, replace(intake, definition=intake.definition or written), reason
        )
    if intake.definition:
        raise InputError(f"{name} has its definition in {context.layout.definition(name)}.")
    return _extend(context, base, intake, reason)


def _start(context: Context, name: str, intake: Intake, reason: str) -> Changed:
    imported = import_base(context, name, _RuleIntake(**vars(intake)), reason=reason)
    notes = [*imported.guesses, *(f"Warning: {warning}" for warning in imported.warnings)]
    return Changed(name, 1, imported.cases, imported.cases, notes)


def _extend(context: Context, base: Base, intake: Intake, reason: str) -> Changed:
    with context.logging_refusals("retain", base.name), changing(context, base.name) as head:
        file = read_for(context, head, intake.file, intake.reading)
        labelled = _labelled(file, head.definition, json.loads(base.columns))
        return retain_file(context, head, labelled, reason)


def _labelled(file: CaseFile, definition: Definition, columns: list[str] | None) -> CaseFile:
    """Return the rows that the rules label, as a file that calls them artificial."""
    if definition.fuzzy is None:
        raise SettingsError("The definition has no [fuzzy] rules to label cases by.")
    origins = replace(origins_of(file), artificial=np.ones(len(file), bool))
    file = without_origins(_with_label(file, definition.label))
    cases, order = formats.to_cases(formats.admit(file, definition, columns=columns), definition)
    if len(solved := order[cases.labels != UNLABELLED]):
        raise InputError(
            f"{file.name}, {file.unit} {file.lines[solved.min()]}, already has a label. Such "
            f"cases: {len(solved):,}. `retain` adds solved cases; leave them out here."
        )
    found, places = label_by_rules(cases, definition.fuzzy), np.argsort(order)
    has_label = found.labelled[places]
    passed_over = [
        f"Left out: {file.unit} {file.lines[row]} ({found.why_unlabelled(places[row])})."
        for row in np.flatnonzero(~has_label)[:LISTED_FAULTS]
    ]
    if not has_label.any():
        raise InputError("\n".join([f"The rules label no case of {file.name}.", *passed_over]))
    labels = np.full(len(file), "", object)
    labels[order[found.labelled]] = found.labels
    file = _with_label(file, definition.label, pa.array(labels, TEXT))
    return replace(
        file,
        cells=file.cells.add_column(0, ORIGIN, origins.cells()).filter(has_label),
        lines=file.lines[has_label],
        notes=(*file.notes, _tally(labels[has_label].tolist(), len(file)), *passed_over),
    )


def _with_label(file: CaseFile, label: str, labels: pa.Array | None = None) -> CaseFile:
    """Give a file these labels or, with none, an empty column if it lacks one."""
    own = find_column(label, file.columns)
    if labels is None:
        if own:
            return file
        labels = pa.repeat(pa.scalar("", TEXT), len(file))
    file = without_column(file, own) if own else file
    return replace(file, cells=file.cells.append_column(own or label, labels))


def _tally(labels: list[str], rows: int) -> str:
    counts = ", ".join(f"{count:,} {label}" for label, count in Counter(labels).most_common())
    return f"The rules labelled {len(labels):,} of {rows:,}: {counts}."
