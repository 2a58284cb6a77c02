"""A plan's list of changes: stored and read in bulk, paged and filtered in SQL."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, func
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from maintainer.arrays import Ints
from maintainer.config.links import VANISHED
from maintainer.plan.proposal import STAND_INS, Changes
from maintainer.store.bulk import CHUNK, insert_columns, read_columns
from maintainer.store.tables import PlanChange, State
from maintainer.store.trail import Writer

_LISTED = list(PlanChange.model_fields)[2:]


@dataclass(frozen=True)
class ChangeFilter:
    """Which of a plan's changes to list. What is left out lets all through."""

    label: str | None = None
    role: str | None = None
    restores: bool | None = None
    reason_contains: str | None = None
    numbers: Sequence[int] | None = None


def changes_seal_name(plan_id: int) -> str:
    """Name the seal of a plan's changes."""
    return f"changes/{plan_id}"


def new_states(changes: Changes) -> Ints:
    """Return the state that each change leads to."""
    leaves = np.where(np.array(changes.roles, object) == VANISHED, State.INVALID, State.RETIRED)
    return np.where(changes.restores, State.ACTIVE, leaves)


def write_changes(writer: Writer, plan_id: int, changes: Changes) -> None:
    """Store and seal a plan's changes, in their order."""
    columns = _as_columns(changes)
    insert_columns(writer.session, PlanChange, [plan_id, list(range(len(changes))), *columns])
    writer.seal(changes_seal_name(plan_id), _digest(columns))


def read_changes(session: Session, plan_id: int) -> tuple[Changes, str]:
    """Return a plan's changes, and their digest as they stand."""
    query = select_columns(*(getattr(PlanChange, name) for name in _LISTED))
    query = query.where(col(PlanChange.plan_id) == plan_id).order_by(col(PlanChange.position))
    columns = read_columns(session, query, len(_LISTED))
    numbers, states, labels, roles, reasons, doubt, *stand_ins = columns
    changes = Changes(
        cases=np.array(numbers, np.int64),
        restores=np.array(states, np.int64) == State.ACTIVE,
        labels=labels,
        roles=roles,
        reasons=reasons,
        doubt=np.array(doubt, np.float64),
        stand_ins=np.array(stand_ins, np.int64).T,
    )
    return changes, _digest(columns)


def page_of_changes(
    session: Session, plan_id: int, only: ChangeFilter, offset: int, limit: int | None
) -> tuple[list[PlanChange], int]:
    """Return some of the changes that pass a filter, and how many pass it in all."""
    tests = filter_tests(plan_id, only)
    total = session.exec(select(func.count()).select_from(PlanChange).where(*tests)).one()
    query = select(PlanChange).where(*tests).order_by(col(PlanChange.position))
    query = query.offset(min(offset, total)).limit(min(limit or total, total))
    return list(session.exec(query)), total


def filter_tests(plan_id: int, only: ChangeFilter) -> list[ColumnElement[bool]]:
    """Return the SQL tests that pick a plan's changes by a filter."""
    tests = [col(PlanChange.plan_id) == plan_id]
    if only.label is not None:
        tests.append(col(PlanChange.label) == only.label)
    if only.role is not None:
        tests.append(col(PlanChange.role) == only.role)
    if only.restores is not None:
        restores = col(PlanChange.state) == int(State.ACTIVE)
        tests.append(restores if only.restores else ~restores)
    if only.reason_contains:
        tests.append(col(PlanChange.reason).icontains(only.reason_contains, autoescape=True))
    if only.numbers is not None:
        tests.append(col(PlanChange.number).in_(only.numbers))
    return tests


def _as_columns(changes: Changes) -> list[list[Any]]:
    return [
        changes.cases.tolist(),
        new_states(changes).tolist(),
        changes.labels,
        changes.roles,
        changes.reasons,
        (changes.doubt.astype(np.float64) + 0.0).tolist(),  # SQLite drops the sign of -0.0
        *changes.stand_ins.reshape(len(changes), STAND_INS).T.tolist(),
    ]


def _digest(columns: list[list[Any]]) -> str:
    digest = hashlib.sha256()
    for name, column in zip(_LISTED, columns, strict=True):
        if PlanChange.model_fields[name].annotation is str:
            for first in range(0, len(column), CHUNK):
                digest.update(json.dumps(column[first : first + CHUNK]).encode())
        else:
            digest.update(np.array(column, "<f8").tobytes())
    return digest.hexdigest()
