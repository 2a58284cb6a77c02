"""The part of `Workspace` for artificial cases and biofeedback."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from maintainer.config import Reading
from maintainer.files import File
from maintainer.workflow import results
from maintainer.workflow.context import Context
lazy from maintainer.workflow.cases.intake import Intake
lazy from maintainer.workflow.queries.answers import Answer
lazy from maintainer.workflow.signals.artificial import add_artificial
lazy from maintainer.workflow.signals.recordings import measure_file
lazy from maintainer.workflow.signals.training import Biofeedback, train


class SignalCommands:
    """What the stress system adds. Any base can use it."""

    context: Context
    query: Callable[..., Answer]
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
        given = None if definition is None else Path(definition)
        intake = Intake(Path(file), definition=given, reading=reading or Reading())
        return self._published(add_artificial(self.context, name, intake, reason))

    def biofeedback(
        self,
        first: File,
        signal: File | Iterable[str],
        *,
        base: str = "stress",
        advice_base: str = "stress-training",
        protocol: File | None = None,
        values: Mapping[str, object] | None = None,
        minutes: int | None = None,
    ) -> Biofeedback:
        """Classify a person by a `first` recording and further `values`, and advise their training.

        `signal` is a recording's file, or lines that hold a time and a temperature each.
        """
        self.context.base(advice_base)  # a mistyped name must not wait for two minutes of signal
        steps = None if protocol is None else Path(protocol)
        measured = measure_file(Path(first), protocol=steps, values=values)
        source = Path(signal) if isinstance(signal, str | os.PathLike) else signal
        classify, advise = partial(self.query, base), partial(self.query, advice_base)
        return train(measured, source, classify, advise, minutes)
