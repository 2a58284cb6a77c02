"""What people have been told. These rows are no part of the audit trail."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session, col, delete, select

from maintainer.store.tables import SentNotice


def keys(session: Session, prefix: str) -> set[str]:
    """Return the keys that start with a prefix."""
    return {key for key in session.exec(select(SentNotice.key)) if key.startswith(prefix)}


def remember(session: Session, key: str, at: datetime) -> None:
    """Store a key, or renew it."""
    session.merge(SentNotice(key=key, at=at))


def forget(session: Session, gone: Iterable[str]) -> None:
    """Delete some keys."""
    session.exec(delete(SentNotice).where(col(SentNotice.key).in_(list(gone))))
