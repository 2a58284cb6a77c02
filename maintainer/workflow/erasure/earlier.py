"""The versions that cases had before they were corrected."""

import numpy as np

from maintainer.arrays import Ints
from maintainer.formats import CaseTable
from maintainer.store import records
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


def once_of_subjects(context: Context, head: Head, cases: Snapshot, keys: list[str]) -> list[str]:
    """Return the ids of the corrected cases of which any version names one of some subjects."""
    with context.store.reading() as session:
        corrected = np.intersect1d(ever_corrected(session, head.base.id), cases.versions.numbers)
    ids: set[str] = set()
    for table in all_versions(context, head, corrected):
        codes, known = subjects_of(table, head.definition)
        named = np.isin(codes, np.flatnonzero(np.isin(known, keys)))
        ids.update(table.ids.filter(named).to_pylist())
    return sorted(ids)
