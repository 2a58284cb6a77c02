"""The store's tables. Each row that an event seals names itself by `seal_name`."""

from datetime import datetime
from enum import IntEnum
from typing import ClassVar

from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
}
_CLUSTERED = {"sqlite_with_rowid": False}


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


class Sealed(SQLModel):
    """A row whose digest goes into the audit chain."""

    kind_name: ClassVar[str]
    named_by: ClassVar[tuple[str, ...]] = ("id",)

    @property
    def seal_name(self) -> str:
        return "/".join([self.kind_name, *(str(getattr(self, key)) for key in self.named_by)])


class Ledger(SQLModel, table=True):
    """The one row that every writer locks: the chain's head, and the key of its seals."""

    __tablename__ = "ledger"
    id: int = Field(primary_key=True)
    secret: bytes
    events: int
    head: str


class Counter(SQLModel, table=True):
    """The last number given to a row of a table. A report needs its plan's before it is stored."""

    __tablename__ = "counters"
    name: str = Field(primary_key=True)
    last: int


class Event(SQLModel, table=True):
    """One link of the audit chain. It holds no case's id or values.

    The hash covers the reason and details through `text_digest`, so that `erase` can blank an id
    that a person typed. It then empties the salt, and its own event seals the new text.
    """

    __tablename__ = "events"
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    at: datetime
    actor: str
    channel: str
    action: str
    base: str | None = Field(index=True)
    reason: str
    details: str  # JSON
    salt: str
    text_digest: str
    previous: str
    hash: str


class Seal(SQLModel, table=True):
    """The digest that an event vouches for. Of one name's seals, the latest holds."""

    __tablename__ = "seals"
    event: int = Field(primary_key=True)
    name: str = Field(primary_key=True, index=True)
    digest: str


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


class CaseBlock(SQLModel, table=True):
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


class CaseMark(SQLModel, table=True):
    """A case's state or flag, from one revision until its next mark."""

    __tablename__ = "case_marks"
    __table_args__ = _CLUSTERED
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


class CaseUse(SQLModel, table=True):
    """A case's part in answering a query. It makes no revision."""

    __tablename__ = "case_uses"
    id: int | None = Field(default=None, primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    query: str = Field(index=True)  # random, and shared by a query's uses and its verdict
    number: int
    at: datetime
    outcome: str  # retrieved, accepted or corrected
    asked_by: int | None  # the case that the query became, which a fold may hold out


class Plan(Sealed, table=True):
    """A plan and what it was made from. It waits until it has a decision."""

    __tablename__ = "plans"
    kind_name = "plan"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    run_id: int = Field(foreign_key="runs.id")
    amends: int | None
    at: datetime
    policy: str  # the one chosen
    blocked: bool
    before: int
    after: int
    removals: int
    restorations: int
    vanished: int  # cases that it marks invalid, since the source no longer holds them
    report: str  # from the reports folder


class PlanFigures(Sealed, table=True):
    """The bulky parts of a plan, apart so that plans are listed quickly."""

    __tablename__ = "plan_figures"
    kind_name = "figures"
    id: int = Field(primary_key=True, foreign_key="plans.id")
    findings: str  # JSON
    scaling: str  # JSON
    trial: bytes


class PlanChange(SQLModel, table=True):
    """One case that a plan moves to `state`, with the kept cases that stand in for it."""

    __tablename__ = "plan_changes"
    __table_args__ = _CLUSTERED
    plan_id: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    number: int
    state: int
    label: str
    role: str
    reason: str
    doubt: float
    stand_in_1: int
    stand_in_2: int
    stand_in_3: int


class Decision(Sealed, table=True):
    """What became of a plan. Its key is the plan's, so that no plan is decided twice."""

    __tablename__ = "decisions"
    kind_name = "decision"
    id: int = Field(primary_key=True, foreign_key="plans.id")
    status: str  # committed, rejected or superseded
    at: datetime
    actor: str
    channel: str
    reason: str
    override: str
    revision: int | None


class StoredSurvey(Sealed, table=True):
    """Clusters and health, shared by the scans that found a base unchanged."""

    __tablename__ = "surveys"
    kind_name = "survey"
    id: int = Field(primary_key=True)
    survey: str  # JSON
    standing: str | None  # JSON


class Run(Sealed, table=True):
    """One scan of one base, finished or failed."""

    __tablename__ = "runs"
    kind_name = "run"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    started: datetime
    finished: datetime
    actor: str
    channel: str
    outcome: str  # planned, surveyed or failed
    note: str  # why it planned, did not, or failed
    revision: int
    definition_id: int = Field(foreign_key="definitions.id")
    active: int
    policy: str = ""  # as asked for
    objective: str = ""
    policy_digests: str = "{}"  # JSON: each policy that it could use
    loosened: str = "[]"  # JSON
    standing_failed: bool = False
    data_hash: str = ""
    health: str | None = None  # JSON
    survey_id: int | None = Field(default=None, foreign_key="surveys.id")
    report: str | None = None  # from the reports folder
    missing: bytes | None = None  # the cases that the source lacked
    vanished: bytes | None = None  # those of them that were not protected, and so not measured


class SourceState(SQLModel, table=True):
    """What a base's source held when it was last read."""

    __tablename__ = "source_states"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    read_at: datetime
    changed_at: datetime
    seen: bytes  # the cases that it has ever held
    missing: bytes  # those of them in the evidence that it now lacks


class Publication(SQLModel, table=True):
    """What a base last published, and why a later attempt failed."""

    __tablename__ = "publications"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    target: str = ""
    revision: int | None = None
    at: datetime | None = None
    error: str = ""


class RetainKey(SQLModel, table=True):
    """The digest of a caller's key, and the revision that it retained cases in."""

    __tablename__ = "retain_keys"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    key: str = Field(primary_key=True)
    revision: int


class Notice(SQLModel, table=True):
    """A message that was sent, so that it is not sent again."""

    __tablename__ = "notices"
    key: str = Field(primary_key=True)
    at: datetime


SEALED_TABLES: tuple[type[Sealed], ...] = (
    Base,
    StoredDefinition,
    Batch,
    Revision,
    Tombstone,
    Run,
    StoredSurvey,
    Plan,
    PlanFigures,
    Decision,
)
