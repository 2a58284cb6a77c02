"""A workspace that stays usable while its `maintainer.toml` has a fault."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maintainer.config import checked
from maintainer.config.workspace import WorkspaceSettings
from maintainer.store.addresses import Address, address_of
from maintainer.workflow import Actor, Workspace
from maintainer.workflow.context import Context, silently, system_user, utc_now
from maintainer.workflow.layout import Layout


@dataclass(frozen=True)
class _PinnedLayout(Layout):
    address: Address

    def database(self) -> Address:
        return self.address


class PinnedWorkspace(Workspace):
    """Opened by the `values` that the file once held. By default it acts on schedule."""

    def __init__(self, folder: Path, values: dict[str, Any], actor: Actor | None = None) -> None:
        self.folder, self.values = folder, values
        self.in_force = checked(WorkspaceSettings, values, str(Layout(folder).settings))
        address = address_of(self.in_force.database, self.in_force.database_env, folder)
        layout = _PinnedLayout(folder, address)
        actor = actor or system_user("schedule")
        self.context = Context(layout, layout.open_store(), actor, utc_now, silently)
