"""The contents of a workspace's `maintainer.toml`."""

from pydantic import Field

from maintainer.config.loading import Settings

TEMPLATE = """\
# A casebase-maintainer workspace. Each base has its own settings in bases/NAME.toml.

# The SQLite file that holds the cases and the audit trail, from this folder.
database = "store.sqlite"
"""


class WorkspaceSettings(Settings):
    """What holds for every base of a workspace."""

    database: str = Field(default="store.sqlite", min_length=1)
