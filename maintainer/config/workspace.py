"""The contents of a workspace's `maintainer.toml`."""

from pydantic import Field

from maintainer.config import schedule, web
from maintainer.config.links import Variable
from maintainer.config.loading import Settings
from maintainer.config.schedule import Notify, Schedule
from maintainer.config.web import Web

TEMPLATE = f"""\
# A casebase-maintainer workspace. Each base has its own settings in bases/NAME.toml.

# What holds the cases and the audit trail: a SQLite file, from this folder, or a URL such as
# postgresql://USER@HOST/NAME. `database_env` may instead name a variable that holds the URL.
database = "store.sqlite"
{schedule.TEMPLATE}{web.TEMPLATE}"""


class WorkspaceSettings(Settings):
    """What holds for every base of a workspace."""

    database: str = Field(default="store.sqlite", min_length=1, repr=False)
    database_env: Variable | None = None  # overrides `database`
    schedule: Schedule = Schedule()
    notify: Notify = Notify()
    web: Web = Web()
