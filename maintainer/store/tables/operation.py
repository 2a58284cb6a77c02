"""What daily operation keeps track of. These rows change, and no event seals them."""

from datetime import datetime

from sqlmodel import Field

from maintainer.store.tables.shared import Table


class CaseUse(Table, table=True):
    """A case's part in answering a query. It makes no revision."""

    __tablename__ = "case_uses"
    id: int | None = Field(default=None, primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    query: str = Field(index=True)  # random, and shared by a query's uses and its verdict
    number: int
    at: datetime
    outcome: str  # retrieved, accepted or corrected
    asked_by: int | None  # the case that the query became, which a fold may hold out


class SourceState(Table, table=True):
    """What a base's source held when it was last read."""

    __tablename__ = "source_states"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    read_at: datetime
    changed_at: datetime
    seen: bytes  # the cases that it has ever held
    missing: bytes  # those of them in the evidence that it now lacks


class Publication(Table, table=True):
    """What a base last published, and why a later attempt failed.

    A copy of the store keeps the target but no revision: the original published there.
    Revision 0 marks a file that is claimed and not yet written, and `at` is then the file's date.
    """

    __tablename__ = "publications"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    target: str = ""
    revision: int | None = None
    at: datetime | None = None
    error: str = ""


class RetainKey(Table, table=True):
    """The digest of a caller's key, and the revision that it retained cases in."""

    __tablename__ = "retain_keys"
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    key: str = Field(primary_key=True)
    revision: int


class SentNotice(Table, table=True):
    """A message that was sent, so that it is not sent again."""

    __tablename__ = "notices"
    key: str = Field(primary_key=True)
    at: datetime
