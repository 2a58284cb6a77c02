"""A base's revisions, and the difference between two of them."""

import numpy as np

from maintainer.arrays import Mask
from maintainer.store import records
from maintainer.store.marks import read_marks
from maintainer.store.tables import Aspect, State
from maintainer.store.versions import corrected_between, read_ids
from maintainer.workflow.context import Context
from maintainer.workflow.results import Difference, RevisionInfo


def history(context: Context, name: str) -> list[RevisionInfo]:
    """Return every revision, oldest first."""
    with context.store.reading() as session:
        revisions = records.revisions_after(session, records.base_named(session, name).id)
        return [RevisionInfo.of(name, revision) for revision in revisions]


def diff(context: Context, name: str, first: int | None, second: int | None) -> Difference:
    """Compare two revisions. By default they are the latest and the one before it."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        new = records.revision_of(session, base, second)
        old = records.revision_of(session, base, max(new.number - 1, 1) if first is None else first)
        size = max(old.cases, new.cases) + 1
        was, now, was_protected, protected = (
            np.pad(read_marks(session, revision, aspect), (0, size - revision.cases - 1))
            for aspect in (Aspect.STATE, Aspect.PROTECTED)
            for revision in (old, new)
        )
        numbers = np.arange(size)
        there = numbers <= new.cases
        corrected = corrected_between(session, base.id, *sorted((old.number, new.number)))
        kinds: dict[str, Mask] = {
            "added": numbers > old.cases,
            "absent": ~there,
            "retired": (now == State.RETIRED) & (was != now),
            "restored": (now == State.ACTIVE) & (was != now) & there,
            "invalidated": (now == State.INVALID) & (was != now),
            "corrected": np.isin(numbers, corrected) & (numbers <= min(old.cases, new.cases)),
            "protected": protected > was_protected,
            "unprotected": (protected < was_protected) & there,
        }
        listed = {
            kind: list(read_ids(session, base.id, numbers[mask]).values())
            for kind, mask in kinds.items()
        }
    return Difference(name, old.number, new.number, **listed)
