"""Finding the cases that a person means: by id, or by condition."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from maintainer import formats
from maintainer.arrays import Ints
from maintainer.config import Condition
from maintainer.errors import LISTED_FAULTS, InputError, NotFoundError, list_faults, unknown
from maintainer.store.tables import Base
from maintainer.store.versions import ids_near, numbers_of_ids, read_ids
from maintainer.workflow.bases.reasons import without_ids
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.context import Context


@dataclass(frozen=True)
class Selection:
    """Cases by their ids, or those that meet every one of some conditions."""

    ids: Sequence[str]
    where: Sequence[Condition]

    @classmethod
    def of(cls, ids: Sequence[str], where: Sequence[str | Condition]) -> Selection:
        """Take either ids or conditions, the latter also as text such as `age below 18`."""
        if bool(ids) == bool(where):
            raise InputError("Name cases either by their ids or by --where conditions.")
        return cls(ids, [formats.parse_condition(c) if isinstance(c, str) else c for c in where])

    def numbers(self, context: Context, head: Head) -> Ints:
        """Return the cases' numbers, in order. To select nothing is an error."""
        if self.ids:
            return np.unique(numbers_of(context, head.base, self.ids))
        snapshot = head.snapshot(context)
        met = formats.evaluate_conditions(snapshot.table, head.definition, self.where) > 0
        if not met.all(axis=1).any():
            worded = " and ".join(map(str, self.where))
            raise NotFoundError(f"No case of {head.base.name} has {worded}.")
        return snapshot.versions.numbers[met.all(axis=1)]

    def private(self, reason: str) -> str:
        """Return a reason that is fit for the trail."""
        return without_ids(reason, self.ids)

    def for_trail(self) -> dict[str, Any]:
        """Say how the cases were chosen, without the values that the conditions test for."""
        return {"by_condition_on": [rule.column for rule in self.where]} if self.where else {}


def numbers_of(context: Context, base: Base, ids: Sequence[str]) -> Ints:
    """Return each id's case number, or name every unknown id with the nearest right one."""
    typed = [unicodedata.normalize("NFC", case_id).strip() for case_id in ids]
    with context.store.reading() as session:
        known = numbers_of_ids(session, base.id, typed)
        absent = [case_id for case_id in dict.fromkeys(typed) if case_id not in known]
        near = {one: ids_near(session, base.id, one) for one in absent[:LISTED_FAULTS]}
    faults = [unknown("case", one, ids) for one, ids in near.items()]
    if len(absent) == 1:
        raise NotFoundError(faults[0])
    if absent:
        raise NotFoundError(list_faults(f"{base.name} lacks {len(absent):,} of the cases", faults))
    return np.array([known[case_id] for case_id in typed], np.int64)


def ids_of(context: Context, base: Base, numbers: Ints) -> dict[int, str]:
    """Return the ids of some cases, by number."""
    with context.store.reading() as session:
        return read_ids(session, base.id, numbers)
