"""One run of the program: its workspace, its progress line and its way of printing a result."""

import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import click

from maintainer.cli.output import print_json
from maintainer.cli.progress import ProgressLine
lazy from maintainer.workflow import Workspace
lazy from maintainer.workflow.context import system_user

DEFAULT_WORKSPACE = Path("workspace")


class Invocation:
    """What every command is passed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.as_json = False
        self.progress = ProgressLine()

    def workspace(self, *, create: bool = False) -> Workspace:
        """Open the workspace as the operating-system user."""
        if create:
            Workspace.init(self.folder)
        return Workspace(self.folder, actor=system_user("cli"), progress=self.progress)

    def print[Result](self, result: Result, for_people: Callable[[Result], None]) -> None:
        """Print a result as JSON if that was asked for."""
        self.progress.stop()
        if self.as_json:
            print_json(result)
        else:
            for_people(result)

    def command(self, *words: object) -> str:
        """Spell a command so that it can be pasted into the same shell."""
        started_as, on_path = Path(sys.argv[0]), shutil.which("maintainer")
        is_on_path = on_path is not None and Path(on_path).resolve() == started_as.resolve()
        program = (
            sys.argv[0] if started_as.stem == "maintainer" and not is_on_path else "maintainer"
        )
        root = click.get_current_context().find_root()
        is_default = root.get_parameter_source("workspace") is click.ParameterSource.DEFAULT
        place = [] if is_default else ["-w", str(self.folder)]
        return shlex.join([program, *place, *map(str, words)])
