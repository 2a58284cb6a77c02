"""The part of `Workspace` for rule commands."""

from maintainer.workflow.context import Context


class RuleCommands:
    context: Context
