"""Writing a file whole or not at all, and deleting what a killed writer left."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from filelock import FileLock

File = str | os.PathLike[str]

_START, _END = ".draft-", ".maintainer"
DRAFTS = f"{_START}*{_END}"  # no file of a user's is named so
_NAME_IN_DRAFT = 40  # characters: at four bytes each, the draft's name stays under 255


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """Yield an unused path in a private folder beside `target`. The folder goes with the block.

    If the process is killed, the next draft in that place deletes it.
    """
    delete_abandoned_drafts(target.parent)
    start = f"{_START}{target.name[:_NAME_IN_DRAFT]}-"
    with (
        TemporaryDirectory(_END, start, target.parent, ignore_cleanup_errors=True) as folder,
        try_lock(Path(folder, "in-use")),
    ):
        yield Path(folder, f"draft{target.suffix}")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft file, readable by its owner alone, that becomes `target` on success."""
    with drafting(target) as draft:
        draft.touch(mode=0o600)
        yield draft
        flush_to_disk(draft)
        put_in_place(draft, target)


def put_in_place(draft: Path, target: Path) -> None:
    """Rename a draft, so that the new name outlasts a power cut."""
    draft.replace(target)
    with suppress(OSError):  # not every system can flush a folder
        handle = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def flush_to_disk(file: Path) -> None:
    """Wait until a file's content is on the disk."""
    with file.open("rb+") as written:
        os.fsync(written.fileno())


def delete_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts in a folder whose writers have died. They may hold cases."""
    for draft in folder.glob(DRAFTS):
        with suppress(OSError):  # it is another user's, or was finished meanwhile
            if not draft.is_symlink() and any(draft.glob("draft*")):  # an empty one may be new
                with try_lock(draft / "in-use") as is_abandoned:
                    if is_abandoned:
                        shutil.rmtree(draft)


@contextmanager
def try_lock(file: Path) -> Iterator[bool]:
    """Hold a file's lock if that takes no waiting, and yield whether it is held."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(file, mode=0o600, blocking=False))
        except OSError:  # another holds it, or the file system has no locks
            is_held = False
        else:
            is_held = True
        yield is_held


def is_same_file(one: Path, other: Path) -> bool:
    """Tell whether two paths lead to one file, or would once it is written."""
    both_exist = one.exists() and other.exists()
    return one.samefile(other) if both_exist else one.resolve() == other.resolve()
