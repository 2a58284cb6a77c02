"""The audit chain, and the counters that number rows."""

from datetime import datetime

from sqlmodel import Field

from maintainer.store.tables.shared import Table


class Ledger(Table, table=True):
    """The one row that every writer locks: the chain's head, and the key of its seals."""

    __tablename__ = "ledger"
    id: int = Field(primary_key=True)
    secret: bytes
    events: int
    head: str


class Counter(Table, table=True):
    """The last number given to a row of a table. A report needs its plan's before it is stored."""

    __tablename__ = "counters"
    name: str = Field(primary_key=True)
    last: int


class Event(Table, table=True):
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


class Seal(Table, table=True):
    """The digest that an event vouches for. Of one name's seals, the latest holds."""

    __tablename__ = "seals"
    event: int = Field(primary_key=True)
    name: str = Field(primary_key=True, index=True)
    digest: str
