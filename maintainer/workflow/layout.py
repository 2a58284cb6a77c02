"""Where things stand in a workspace's folder."""

import re
from dataclasses import dataclass, field
from pathlib import Path

lazy import tomlkit

from maintainer.config import checked, parse_toml
from maintainer.config.loading import read_toml
from maintainer.config.workspace import TEMPLATE, WorkspaceSettings
from maintainer.errors import InputError, NotFoundError, RefusedError, WriteError
from maintainer.files import replacing
from maintainer.store.addresses import Address, address_of
from maintainer.store.database import Store

_BASE_NAME = re.compile(r"[^\W_][\w-]{0,49}")
_FOLDERS = ("bases", "policies", "reports", "locks")


@dataclass(frozen=True)
class Placement:
    """Where a new workspace keeps its store: by default, in a SQLite file of its own."""

    database: str | None = field(default=None, repr=False)
    database_env: str | None = None

    def set_in(self, settings: str) -> bytes:
        """Return the text of a `maintainer.toml`, with its database replaced by this one."""
        if self.database and self.database_env:
            raise InputError("Give the database, or the variable that holds it, not both.")
        document = tomlkit.parse(settings.removeprefix("\ufeff"))
        if self.database_env:
            document.pop("database", None)
            document["database_env"] = self.database_env
        else:
            document.pop("database_env", None)
            document["database"] = self.database or WorkspaceSettings().database
        return tomlkit.dumps(document).encode()


@dataclass(frozen=True)
class Layout:
    """The paths of one workspace."""

    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "maintainer.toml"

    @property
    def bases(self) -> Path:
        return self.root / "bases"

    @property
    def policies(self) -> Path:
        return self.root / "policies"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def index(self) -> Path:
        return self.reports / "index.html"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    def lock_file(self, purpose: str, name: str) -> Path:
        """Return the file by which processes take turns at some work on a base."""
        return self.locks / f"{purpose}-{name.casefold()}"

    def unfinished_erasure(self, name: str) -> Path:
        """Return the file that stands until an erasure of a base has been cleared up."""
        return self.locks / f"unfinished-erasure-{name.casefold()}"

    def draft_folders(self, name: str) -> list[Path]:
        """Return the workspace's folders in which a base's files are drafted."""
        return [self.root, self.bases, self.reports, self.reports / name]

    def definition(self, name: str) -> Path:
        """Return a base's settings file. No name that passes can lead out of the workspace."""
        if not _BASE_NAME.fullmatch(name):
            raise InputError(
                f"{name!r} cannot name a base. Use up to 50 letters, digits, - and _, "
                "starting with a letter or digit."
            )
        return self.bases / f"{name}.toml"

    def read_settings(self) -> WorkspaceSettings:
        """Return what `maintainer.toml` says now."""
        if not self.settings.is_file():
            raise NotFoundError(
                f"{self.root} is not a workspace. Make one with `maintainer init`, "
                "or name another with -w."
            )
        return checked(WorkspaceSettings, read_toml(self.settings), str(self.settings))

    def database(self) -> Address:
        """Return the store's file or URL."""
        settings = self.read_settings()
        return address_of(settings.database, settings.database_env, self.root)

    def open_store(self) -> Store:
        """Open the store. Only a workspace with no base may start an empty database."""
        return Store(self.database(), may_be_empty=not any(self.bases.glob("*.toml")))

    def holds(self, path: Path) -> bool:
        """Tell whether a path is one of the workspace's own."""
        path = path.resolve()
        if any(path.is_relative_to((self.root / name).resolve()) for name in _FOLDERS):
            return True
        own = [self.settings.resolve()]
        if isinstance(store := self.database(), Path):
            own += [Path(f"{store.resolve()}{end}") for end in ("", "-wal", "-shm", "-journal")]
        return path in own

    def create(self, placement: Placement | None = None) -> None:
        """Make the workspace, unless it exists. `maintainer.toml` comes last and marks it whole."""
        placement = placement or Placement()
        if self.settings.exists():
            if placement != Placement():
                raise RefusedError(f"{self.root} is a workspace already, with its own database.")
            return
        text = placement.set_in(TEMPLATE)
        given = checked(WorkspaceSettings, parse_toml(text.decode(), "the options"), "the options")
        address = address_of(given.database, given.database_env, self.root)
        folders = [self.root / name for name in _FOLDERS]
        if taken := [path.name for path in folders if path.exists() and any(path.iterdir())]:
            raise RefusedError(
                f"{self.root} already has {', '.join(taken)} of its own. "
                "Name a new folder for the workspace with -w."
            )
        self.root.mkdir(parents=True, exist_ok=True)
        is_ours = not any(self.root.iterdir())
        for folder in [self.root, *folders] if is_ours else folders:
            folder.mkdir(exist_ok=True)
            folder.chmod(0o700)
        Store.create(address)
        write_private(self.settings, text)


def write_private(file: Path, content: bytes) -> None:
    """Write a workspace's file whole, for its owner alone."""
    try:
        make_private_folder(file.parent)
        with replacing(file) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise WriteError(f"Cannot write {file}: {error.strerror}.") from None


def make_private_folder(folder: Path) -> None:
    """Make a folder and any missing parents, for their owner alone."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
