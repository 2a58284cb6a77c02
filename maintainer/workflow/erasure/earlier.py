"""The versions that cases had before they were corrected or struck."""

import numpy as np

from maintainer.arrays import Ints
from maintainer.config import Definition
from maintainer.formats import CaseTable
from maintainer.store import records
from maintainer.store.tables import State
from maintainer.store.versions import ever_corrected, revisions_of_cases
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.bases.snapshot import Snapshot, load_snapshot
from maintainer.workflow.cases.admitting import subjects_of
from maintainer.workflow.context import Context


def all_versions(context: Context, head: Head, numbers: Ints) -> list[CaseTable]:
    """Return every version of some cases, a table for each revision that wrote any."""
    tables = []
    with context.store.reading() as session:
        for number, written in revisions_of_cases(session, head.base.id, numbers).items():
            revision = records.revision_of(session, head.base, number)
            snapshot = load_snapshot(session, head.base, revision, head.definition, written)
            tables.append(snapshot.table)
    return tables


def former_versions(context: Context, head: Head, cases: Snapshot) -> list[CaseTable]:
    """Return every version of those among some cases that were corrected or struck."""
    with context.store.reading() as session:
        is_corrected = np.isin(cases.versions.numbers, ever_corrected(session, head.base.id))
    numbers = cases.versions.numbers[is_corrected | (cases.states == State.INVALID)]
    return all_versions(context, head, numbers)


def once_of_subjects(
    versions: list[CaseTable], definition: Definition, keys: list[str]
) -> list[str]:
    """Return the ids of the cases of which any version names one of some subjects."""
    ids: set[str] = set()
    for table in versions:
        codes, known = subjects_of(table, definition)
        named = np.isin(codes, [code for code, key in enumerate(known) if key in keys])
        ids.update(table.ids.filter(named).to_pylist())
    return sorted(ids)
