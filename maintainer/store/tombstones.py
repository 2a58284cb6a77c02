"""Keyed digests of erased ids and subjects, by which they are known if they come again."""

import hmac
from collections.abc import Iterable
from typing import Literal

from sqlmodel import Session, select

from maintainer.store.tables import Tombstone
from maintainer.store.trail import Writer, ledger_of

Kind = Literal["id", "subject"]


class Tombstones:
    """One base's tombstones. It is false if there are none."""

    def __init__(self, session: Session, base_id: int) -> None:
        self._base_id = base_id
        self._secret = ledger_of(session).secret
        query = select(Tombstone.digest).where(Tombstone.base_id == base_id)
        self._digests = set(session.exec(query))

    def __bool__(self) -> bool:
        return bool(self._digests)

    def holds(self, kind: Kind, text: str) -> bool:
        """Tell whether an id or subject was erased."""
        return self._digest(kind, text) in self._digests

    def add(self, writer: Writer, kind: Kind, texts: Iterable[str]) -> None:
        """Store and seal the tombstones of some ids or subjects."""
        new = sorted({self._digest(kind, text) for text in texts} - self._digests)
        writer.add(
            *(Tombstone(id=writer.next_id(Tombstone), base_id=self._base_id, digest=d) for d in new)
        )

    def _digest(self, kind: Kind, text: str) -> str:
        return hmac.digest(self._secret, f"{self._base_id}/{kind}/{text}".encode(), "sha256").hex()
