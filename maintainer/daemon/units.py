"""The crontab line and the systemd units, filled in for one installation."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from maintainer.errors import InputError

NAMES = ("maintainer.service", "maintainer-once.service", "maintainer-once.timer", "crontab")
_SHIPPED_COMMAND = "/usr/bin/env maintainer -w /var/lib/maintainer"
_PLAIN = re.compile(r"[\w/.@+-]+", re.ASCII)


@dataclass(frozen=True)
class Installation:
    """`writable` lists the folders outside the workspace that backups and targets go to."""

    program: Path
    workspace: Path
    user: str
    writable: Sequence[Path] = ()


def filled_in(name: str, installation: Installation) -> str:
    """Return one of the files in `NAMES`."""
    program, workspace = _spelled(installation.program), _spelled(installation.workspace)
    text = files("maintainer.cron").joinpath(name).read_text("utf-8")
    if name == "crontab":
        command = shlex.join([program, "-w", workspace]).replace("%", r"\%")
        return text.replace(_SHIPPED_COMMAND, command)
    # The dash lets the service start while such a folder is missing, and report that.
    writable = [workspace, *(f"-{_spelled(folder)}" for folder in installation.writable)]
    filling = {
        _SHIPPED_COMMAND: f"{_word(program)} -w {_word(workspace.replace('$', '$$'))}",
        "User=maintainer": f"User={installation.user}",
        "ReadWritePaths=/var/lib/maintainer": f"ReadWritePaths={' '.join(map(_word, writable))}",
    }
    return re.sub("|".join(map(re.escape, filling)), lambda found: filling[found[0]], text)


def _spelled(path: Path) -> str:
    if "\\" in str(path) or not str(path).isprintable():
        raise InputError(
            f"{path} holds a backslash or a control character, which cron and systemd would "
            "misread. Rename the folder."
        )
    return str(path)


def _word(text: str) -> str:
    """Quote for systemd, which expands a percent sign even inside quotes."""
    if _PLAIN.fullmatch(text):
        return text
    return '"{}"'.format(text.replace('"', r"\"").replace("%", "%%"))
