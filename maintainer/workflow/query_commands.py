"""The part of `Workspace` for query commands."""

from maintainer.workflow.context import Context


class QueryCommands:
    context: Context
