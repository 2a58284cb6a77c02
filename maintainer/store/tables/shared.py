"""What the tables share: how constraints are named, and how a row is sealed."""

from typing import ClassVar

from sqlmodel import SQLModel

SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
}
CLUSTERED = {"sqlite_with_rowid": False}  # rows stand in the order of their key


class Table(SQLModel):
    """A table of the store. To derive from it is to have the naming convention in force."""


class Sealed(Table):
    """A row whose digest goes into the audit chain, under its `seal_name`."""

    kind_name: ClassVar[str]
    named_by: ClassVar[tuple[str, ...]] = ("id",)

    @property
    def seal_name(self) -> str:
        return "/".join([self.kind_name, *(str(getattr(self, key)) for key in self.named_by)])
