"""Wording a failure for the person who ran the command. These words are never stored."""

from maintainer.errors import MaintainerError


def full_message(error: Exception) -> str:
    """Return all that an error says, which may quote a cell."""
    message = (
        str(error) if isinstance(error, MaintainerError) else f"{type(error).__name__}: {error}"
    )
    return "\n".join([message, *getattr(error, "__notes__", ())])
