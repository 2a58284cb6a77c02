"""Who may use the service. No password, token or sign-in is stored, only its hash."""

from datetime import datetime

from sqlmodel import Field

from maintainer.store.tables import Table


class Account(Table, table=True):
    """A person or an application. A client has no password."""

    __tablename__ = "accounts"
    name: str = Field(primary_key=True)
    role: str
    password_hash: str | None
    added: datetime


class Token(Table, table=True):
    """A key to the API. Its number is how people and the trail refer to it."""

    __tablename__ = "tokens"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    account: str = Field(foreign_key="accounts.name")
    digest: str = Field(unique=True)
    issued: datetime
    expires: datetime | None


class SignIn(Table, table=True):
    """One browser's stay in the review app."""

    __tablename__ = "sign_ins"
    digest: str = Field(primary_key=True)
    account: str = Field(foreign_key="accounts.name")
    expires: datetime
