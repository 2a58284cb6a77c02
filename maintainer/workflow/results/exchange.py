"""What came from a source, and what went to a target or a file."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Synced:
    """What a source's rows did to a base, counted in cases."""

    added: int = 0
    revised: int = 0
    returned: int = 0  # had left as vanished, and are back
    vanished: int = 0  # still in the base, until a plan takes them out
    erased: int = 0  # left out, for they were erased here


@dataclass(frozen=True)
class Published:
    """Where a base's target stands."""

    base: str
    status: str  # published, current or failed
    revision: int | None  # the one that the target holds
    error: str | None = None  # free of values and secrets
    message: str | None = None  # the whole error, which may quote a cell: not for logs


@dataclass(frozen=True)
class Exported:
    """A revision's cases, written to a file."""

    base: str
    revision: int
    cases: int
    file: Path
    scaling: Path


@dataclass(frozen=True)
class Backup:
    """A copy that verifies, with the length and head of its trail."""

    folder: Path
    events: int
    head: str


@dataclass(frozen=True)
class AuditExported:
    """The trail in a file. Keep `head` elsewhere, to check the trail against later."""

    file: Path
    events: int
    head: str
