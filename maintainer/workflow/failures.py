"""Wording a failure, which may quote a cell and so is seldom stored or logged in full."""

from maintainer.errors import MaintainerError


class CutShortError(MaintainerError):
    """Work was ended from outside, by a time limit or a crash. Its message quotes no case."""


def safely_worded(error: Exception) -> str:
    """Word the failure of work that reads no case. An unforeseen error might still quote one."""
    if isinstance(error, MaintainerError | OSError):
        return str(error)
    return f"The cause is a {type(error).__name__}."


def full_message(error: Exception) -> str:
    """Return all that an error says, which may quote a cell."""
    message = (
        str(error) if isinstance(error, MaintainerError) else f"{type(error).__name__}: {error}"
    )
    return "\n".join([message, *getattr(error, "__notes__", ())])
