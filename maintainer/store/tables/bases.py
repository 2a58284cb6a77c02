"""Bases, their revisions and their cases."""

from datetime import datetime
from enum import IntEnum

from sqlmodel import Field

from maintainer.store.tables.shared import CLUSTERED, Sealed, Table


class State(IntEnum):
    """Where a case stands. Active and retired cases are the evidence."""

    ACTIVE = 0
    RETIRED = 1
    INVALID = 2
    ERASED = 3


class Aspect(IntEnum):
    """What a mark sets: a case's state, or one of its flags. Each is 0 until it is marked."""

    STATE = 0
    PROTECTED = 1
    ARTIFICIAL = 2


class Base(Sealed, table=True):
    """A case base, and the columns that its cases' cells stand in."""

    __tablename__ = "bases"
    kind_name = "base"
    id: int = Field(primary_key=True)
    name: str = Field(unique=True)
    columns: str  # JSON
    example: bool


class StoredDefinition(Sealed, table=True):
    """A base's definition as it stood from one edit to the next."""

    __tablename__ = "definitions"
    kind_name = "definition"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    content: str  # JSON


class Batch(Sealed, table=True):
    """How one file wrote its values: its decimal mark, its dates and the like."""

    __tablename__ = "batches"
    kind_name = "batch"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    notation: str  # JSON


class Revision(Sealed, table=True):
    """One change to a base, with the definition and scaling that it is served by."""

    __tablename__ = "revisions"
    kind_name = "revision"
    named_by = ("base_id", "number")
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    number: int = Field(primary_key=True)
    action: str
    at: datetime
    actor: str
    channel: str
    reason: str
    plan_id: int | None
    definition_id: int = Field(foreign_key="definitions.id")
    scaling: str  # JSON
    chosen_at: int | None  # the revision whose evidence the kept cases were chosen from
    changed: int  # cases that it added, corrected or marked
    cases: int  # all that ever arrived, and so the highest case number
    active: int
    retired: int
    invalid: int
    most_classes: int | None = None  # a bound on the evidence's classes, where one is known

    @property
    def evidence(self) -> int:
        return self.active + self.retired


class CaseBlock(Table, table=True):
    """Up to a thousand cases as one revision wrote them. Each stands until its next version.

    Erasing a case empties its id and cells and zeroes its salt. Its digest then gives nothing
    away, and the revision's seal still holds.
    """

    __tablename__ = "case_blocks"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    revision: int = Field(primary_key=True)
    first_number: int = Field(primary_key=True)
    last_number: int
    case_keys: bytes  # each case's number, batch and position in the order of arrival
    ids: str
    cells: str
    salts: bytes
    digests: bytes


class CaseMark(Table, table=True):
    """A case's state or flag, from one revision until its next mark."""

    __tablename__ = "case_marks"
    __table_args__ = CLUSTERED
    base_id: int = Field(primary_key=True)
    aspect: int = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    value: int


class Tombstone(Sealed, table=True):
    """A keyed digest of an erased case's id or subject, so that no source brings it back."""

    __tablename__ = "tombstones"
    kind_name = "tombstone"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    digest: str
