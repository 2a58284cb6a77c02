"""Numbers as people write them: with either decimal mark, and with thousands set apart."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Mask
from maintainer.formats.cells.columns import TEXT, mask, matching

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


def decimal_proofs(texts: pa.Array) -> dict[str, Mask]:
    """Tell, for each decimal mark, which texts can only be read with it."""
    point, comma = matching(texts, _WITH_POINT), matching(texts, _WITH_COMMA)
    return {".": point & ~comma, ",": comma & ~point}


def is_ambiguous(text: str) -> bool:
    """Ask `ambiguous_numbers` of one text."""
    return bool(ambiguous_numbers(pa.array([text.strip()], TEXT))[0])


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
