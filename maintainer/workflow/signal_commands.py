"""The part of `Workspace` for artificial cases and biofeedback."""

import os
from collections.abc import Callable
from pathlib import Path

from maintainer.config import Reading
from maintainer.workflow import results
from maintainer.workflow.context import Context

File = str | os.PathLike[str]


class SignalCommands:
    """What the stress system adds. Any base can use it."""

    context: Context
    _published: Callable[[results.Changed], results.Changed]

    def add_artificial(
        self,
        name: str,
        file: File,
        *,
        definition: File | None = None,
        reading: Reading | None = None,
        reason: str = "",
    ) -> results.Changed:
        """Label a file's cases by the base's fuzzy rules, and retain them as artificial.

        With a `definition`, or a `bases/NAME.toml`, they start a base that is not there yet.
        """
        from maintainer.workflow.artificial import add_artificial
        from maintainer.workflow.intake import Intake

        given = None if definition is None else Path(definition)
        intake = Intake(Path(file), definition=given, reading=reading or Reading())
        return self._published(add_artificial(self.context, name, intake, reason))
