"""Keeping patients out of what people write for the trail, which keeps it for good."""

import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
from sqlmodel import Session

from maintainer.errors import InputError
from maintainer.store.tables import Base
from maintainer.store.tombstones import Tombstones
from maintainer.store.versions import Versions, numbers_of_ids
from maintainer.workflow.bases.settings import recorded_definition

_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_SMALL_NUMBER = re.compile(r"\d{1,3}")
_INTRODUCES_AN_ID = re.compile(r"\b(?:case|patient|subject|record|id|no|nr)s?[\s.:]*$", re.I)
_LIKE_AN_ID = re.compile(r"(?!\d{1,4}$).*\d")  # no ordinary word, and no year or count


def fit_for_trail(session: Session, base: Base, reason: str, new: Versions | None = None) -> str:
    """Blank each word of a reason that is or was one of the base's ids and could be little else."""
    if "\0" in reason:
        raise InputError("A reason cannot hold a NUL character.")
    words = [*_WORD.findall(reason), *re.findall(r"\w+", reason)]
    spellings = {s for w in words if _LIKE_AN_ID.match(w) for s in (w, w.upper(), w.lower())}
    if not spellings:
        return reason
    if not recorded_definition(session, base).id:
        return reason  # assigned ids are the opaque numbers
    ids = list(numbers_of_ids(session, base.id, sorted(spellings)))
    erased = Tombstones(session, base.id)
    ids += [one for one in spellings if erased.holds("id", one)]
    if new is not None:  # not yet in the store
        ids += new.ids.filter(pc.is_in(new.ids, pa.array(spellings, new.ids.type))).to_pylist()
    return without_ids(reason, ids)


def without_ids(reason: str, ids: Collection[str]) -> str:
    """Blank the ids that a command named out of its reason.

    A number of up to three digits stays, for it is as likely a dose or an age.
    """
    named = {one.strip().casefold() for one in ids if not _SMALL_NUMBER.fullmatch(one.strip())}
    folded = reason.casefold()
    present = [one for one in named if one and one in folded]
    for one in sorted(present, key=len, reverse=True):
        reason = re.sub(rf"(?<!\w){re.escape(one)}(?!\w)", "[id]", reason, flags=re.IGNORECASE)
    return _WORD.sub(lambda word: "[id]" if word[0].casefold() in named else word[0], reason)


def without_short_ids(reason: str, ids: Collection[str], *, everywhere: bool) -> str:
    """Blank the ids that `without_ids` leaves: everywhere, or only after a word such as "case"."""

    def blanked(word: re.Match[str]) -> str:
        if word[0] not in ids or not _SMALL_NUMBER.fullmatch(word[0]):
            return word[0]
        is_id = everywhere or _INTRODUCES_AN_ID.search(reason, 0, word.start())
        return "[id]" if is_id else word[0]

    return _WORD.sub(blanked, reason)
