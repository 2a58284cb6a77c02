"""Backups. Each is a whole workspace on SQLite, whatever database the original uses."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from sqlalchemy import delete, update

from maintainer.config.workspace import WorkspaceSettings
from maintainer.errors import InputError, list_faults
from maintainer.files import DRAFTS, drafting, flush_to_disk, put_in_place
from maintainer.store.accounts import SignIn
from maintainer.store.copying import copy_store
from maintainer.store.database import Store, StoreError
from maintainer.store.tables import Publication
from maintainer.store.verification import Verification, verify
from maintainer.workflow.context import Context
from maintainer.workflow.layout import Layout, Placement, make_private_folder, write_private
from maintainer.workflow.results import Backup

_FAILED_MARK = "FAILED"  # an empty file in a backup that did not verify


def backup(context: Context, folder: Path) -> Backup:
    """Copy a workspace that may be in use into a new folder, and verify the copy."""
    folder = folder.expanduser().absolute()
    context.progress("Backing up", 0, 0)
    with context.lock("backup"):  # until it is on record, where an erasure looks for backups
        with _drafted(context.layout, folder) as draft:
            found = _verified(_copy(context, draft, Placement()), draft)
            if not found.ok:
                write_private(draft.root / _FAILED_MARK, b"")
        with context.writing() as writer:
            writer.log("backup", None, folder=str(folder), events=found.events, verified=found.ok)
    if not found.ok:
        heading = f"The backup is in {folder}, but its record does not verify"
        raise StoreError(list_faults(heading, found.faults))
    return Backup(folder, found.events, found.head)


def is_sound(folder: Path) -> bool:
    """Tell whether a backup verified when it was made, and still holds its store."""
    return (folder / WorkspaceSettings().database).is_file() and not (
        folder / _FAILED_MARK
    ).exists()


def restore_backup(source: Context, folder: Path, placement: Placement) -> None:
    """Make a new workspace of a backup that verifies."""
    found = _verified(source.store, source.layout)
    if not found.ok:
        raise StoreError(list_faults("The backup's record does not verify", found.faults))
    with _drafted(source.layout, folder) as draft:
        restored = replace(source, layout=draft, store=_copy(source, draft, placement))
        with restored.writing() as writer:
            writer.log("recover", None, folder=str(source.layout.root), events=found.events)


def _verified(store: Store, layout: Layout) -> Verification:
    with store.reading() as session:
        return verify(session, layout.reports)


@contextmanager
def _drafted(original: Layout, folder: Path) -> Iterator[Layout]:
    """Yield a hidden folder, which takes its name once it is whole."""
    if original.holds(folder):
        raise InputError(f"Cannot write {folder}: that place is the workspace's own.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use. Name a new or empty folder.")
    try:
        make_private_folder(folder.parent)
        with drafting(folder) as draft:
            draft.mkdir(mode=0o700)
            yield Layout(draft)
            put_in_place(draft, folder)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None


def _copy(source: Context, draft: Layout, placement: Placement) -> Store:
    """Copy the store first: every report that it vouches for was on disk before it did."""
    write_private(draft.settings, placement.set_in(source.layout.settings.read_text("utf-8")))
    store = copy_store(source.store, draft.database())
    with store.writing() as session:
        # The targets are still the original's, and will have moved on.
        session.connection().execute(update(Publication).values(revision=None, at=None, error=""))
        session.connection().execute(delete(SignIn))  # or a restore would undo signing out
    for kept in (source.layout.bases, source.layout.policies, source.layout.reports):
        _copy_folder(kept, draft.root / kept.name)
    return store


def _copy_folder(folder: Path, copy: Path) -> None:
    make_private_folder(copy)
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        subfolders[:] = [name for name in subfolders if not fnmatch(name, DRAFTS)]
        into = copy / Path(parent).relative_to(folder)
        make_private_folder(into)
        for name in names:
            with suppress(FileNotFoundError):  # the report of a scan that was refused meanwhile
                shutil.copyfile(Path(parent, name), into / name)
                (into / name).chmod(0o600)
                flush_to_disk(into / name)
