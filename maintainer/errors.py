"""Errors that a user can act on. Each front end turns them into one message."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

LISTED_FAULTS = 50
LISTED_CHOICES = 30


class MaintainerError(Exception):
    """Says what went wrong, where, and what to do."""


class InputError(MaintainerError, ValueError):
    """A file or value cannot be taken as it is."""


class LimitError(InputError):
    """Input goes past a documented limit."""


class SettingsError(MaintainerError, ValueError):
    """A definition, policy file or option is wrong."""


class NotFoundError(MaintainerError):
    """A base, plan, revision or case does not exist."""


class WriteError(MaintainerError):
    """A file cannot be written, as on a full disk."""


class ClusterError(MaintainerError):
    """The cluster cannot be reached, or cannot do the work."""


class RefusedError(MaintainerError):
    """The request is well formed, but carrying it out would break a promise."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Word an unknown name, with the nearest right one and, where few, all valid ones."""
    choices = {choice.casefold(): choice for choice in known}
    message = f"Unknown {kind} {name!r}."
    if nearest := get_close_matches(name.casefold(), choices, n=1, cutoff=0.5):
        message += f" Did you mean {choices[nearest[0]]!r}?"
    if 0 < len(choices) <= LISTED_CHOICES:
        message += f" Valid: {', '.join(choices.values())}."
    return message


def list_faults(heading: str, faults: Sequence[str]) -> str:
    """Word several faults as one message, so that a user fixes them in one go."""
    lines = [f"  {fault}" for fault in faults[:LISTED_FAULTS]]
    if len(faults) > LISTED_FAULTS:
        lines.append(f"  ... and {len(faults) - LISTED_FAULTS:,} more")
    return "\n".join([f"{heading}:", *lines])
