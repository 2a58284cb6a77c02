"""Numbers as people write them: with either decimal mark, and with thousands set apart."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Mask
from maintainer.formats.columns import mask, matching

_GAP = "[ '\u00a0\u2009\u202f\u2019]"
_SIGN = "[-+\u2212\u2013]?"


def _written_with(mark: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{_GAP}\d{{3}})+|(?:{group}\d{{2,3}})*{group}\d{{3}})"
    return rf"{_SIGN}(?:(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?"


_WITH_POINT = _written_with(r"\.", ",")
_WITH_COMMA = _written_with(",", r"\.")
NUMBER = f"{_WITH_POINT}|{_WITH_COMMA}"
WITH_UNIT = rf"[$€£] ?(?:{NUMBER})|(?:{NUMBER}) ?[%€°\pL][\pL/]{{0,8}}"
_TWO_WAYS = rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}"


def ambiguous_numbers(texts: pa.Array) -> Mask:
    """Tell which texts are like 1,234: a little over one, or over a thousand."""
    return matching(texts, _TWO_WAYS)


def decimal_marks(texts: pa.Array) -> set[str]:
    """Return the decimal marks that some text can only be read with."""
    point, comma = matching(texts, _WITH_POINT), matching(texts, _WITH_COMMA)
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def is_ambiguous(text: str) -> bool:
    """Tell if one text is like 1,234."""
    return re.fullmatch(_TWO_WAYS, text.strip()) is not None


def plain_numbers(texts: pa.Array, decimal: str | None) -> pa.Array:
    """Respell numbers as programs write them, with null for any other or ambiguous text.

    `decimal` settles ambiguous texts. None settles only 1.234, as a little over one.
    """
    point, comma = matching(texts, _WITH_POINT), matching(texts, _WITH_COMMA)
    if decimal == ",":
        point &= ~comma
    elif decimal != ".":
        unsettled = ambiguous_numbers(texts)
        if decimal is None:
            unsettled &= mask(pc.match_substring(texts, ","))
        point, comma = point & ~unsettled, comma & ~unsettled
    signed = pc.replace_substring_regex(texts, "^[\u2212\u2013]", "-")
    bare = pc.replace_substring_regex(signed, rf"{_GAP}|^\+", "")
    from_comma = pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", ".")
    plain = pc.if_else(point, pc.replace_substring(bare, ",", ""), from_comma)
    return pc.if_else(point | comma, plain, None)


def parse_numbers(texts: pa.Array, decimal: str | None) -> Floats:
    """Return each text's number, or NaN where it has none or two."""
    numbers = np.asarray(plain_numbers(texts, decimal).cast(pa.float64()))
    return np.where(np.isfinite(numbers), numbers, np.nan)


def stores_numbers(values: Sequence[object], types: tuple[type, ...]) -> bool:
    """Tell if a format's own numbers fill a column, with no text like 1,234 among them."""
    found = set(map(type, values))
    texts = (value for value in values if type(value) is str)
    return bool(found & {*types}) and not (str in found and any(map(is_ambiguous, texts)))
