"""Where a base's cases come from, and where it is published."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from maintainer.config.guards import Share
from maintainer.config.loading import Settings

VANISHED = "vanished"  # the role, in a plan, of a case that the source no longer holds
Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]


class Link(Settings):
    """A file, or a database given by its URL or by the variable that holds the URL."""

    file: Text | None = None
    database: Text | None = Field(default=None, repr=False)
    database_env: Variable | None = None

    def _require(self, setting: str) -> Self:
        if [self.file, self.database, self.database_env].count(None) != 2:
            raise ValueError("give exactly one of file, database and database_env")
        if self.file and "://" in self.file:
            raise ValueError("file takes a path; give a database's URL as database")
        if (getattr(self, setting) is None) == (self.file is None):
            raise ValueError(f"give {setting} with a database, and not with a file")
        return self


class Source(Link):
    """A file or query that each scan syncs first."""

    query: Text | None = Field(default=None, repr=False)
    complete: bool = True  # whether a row that it no longer holds has vanished
    max_vanished_share: Share = 0.1
    max_revised_share: Share = 0.25  # more at one sync is likelier a fault than a correction
    quiet_days: float = Field(default=7, ge=0)  # 0: it may stay unchanged for ever

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        return self._require("query")


class Target(Link):
    """A file or table that is replaced after every revision."""

    table: Text | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        return self._require("table")


TEMPLATE = """
# A file or query that each scan syncs first. Paths start from the workspace's folder.
# [source]
# file = "/srv/exports/cases.csv"

# A file or table that is replaced after every revision.
# [target]
# file = "/srv/reasoner/cases.csv"
"""
