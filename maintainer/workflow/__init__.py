"""The only writer: a module a use case, and `Workspace` in front of them."""

from maintainer.store.changes import ChangeFilter
from maintainer.store.trail import Actor
from maintainer.workflow.workspace import Workspace

__all__ = ["Actor", "ChangeFilter", "Workspace"]
