"""The part of `Workspace` for signal commands."""

from maintainer.workflow.context import Context


class SignalCommands:
    context: Context
