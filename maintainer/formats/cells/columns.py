"""One column of text cells, and the spellings that count as the same text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.arrays import Floats, Ints, Mask

TEXT = pa.large_string()
SAMPLE = 2000

BLANK = ("", "?")
MISSING = (*BLANK, "n/a", "#n/a", "nan", "<na>", "<null>", "\\n", "_undefined_", "_unknown_")
# In a column of categories these may be real values: no allergy, sodium, a null genotype.
MISSING_QUANTITY = (
    *MISSING,
    *("na", "n.a.", "n.a", "#na", "null", "(null)", "none", "nat", "missing", "unknown"),
    *(".", "-", "--", "---", "\u2013", "\u2014", "??", "(blank)"),
)
NULL_MARKS = ("NA", "NULL")  # what R and SQL write for a missing value of any type
# What a spreadsheet shows for a broken formula, in any language, or for a narrow column.
ERROR_VALUE = r"#[\p{Lu}/0_]{3,}[!?]|Err:\d{3}|#{4,}"
_INVISIBLE = "[\u00ad\u200b\u200e\u200f\u2060\ufeff]"
_SPACES = r"[\s\p{Z}]+"


def as_text(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return cells as one array of strings, with "" for null."""
    text = cells.cast(TEXT)
    text = text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text
    return text.fill_null("") if text.null_count else text


def mask(flags: pa.Array) -> Mask:
    """Return Arrow's booleans as NumPy's."""
    return np.asarray(flags, bool)


def matching(texts: pa.Array, pattern: str) -> Mask:
    """Tell which texts match `pattern` from end to end."""
    return mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def tidy(texts: pa.Array) -> pa.Array:
    """Drop the spaces around each text and what cannot be seen, and compose its accents."""
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        visible = pc.replace_substring_regex(texts, _INVISIBLE, "").to_pylist()
        texts = pa.array([unicodedata.normalize("NFC", text) for text in visible], TEXT)
    return pc.utf8_trim_whitespace(texts)


def fold(texts: pa.Array) -> pa.Array:
    """Spell tidy texts so that letter case, inner spaces and 12 against 12.0 do not count."""
    lower = pc.utf8_lower(pc.replace_substring(pc.utf8_upper(texts), "\u1e9e", "SS"))
    spaced = pc.replace_substring_regex(lower, _SPACES, " ")
    plain = pc.replace_substring(spaced, "\u2019", "'")
    whole = pc.replace_substring_regex(plain, r"^(-?\d+)[.,]0+$", r"\1")
    return pc.replace_substring_regex(whole, r"^(-?\d+)[.,](\d*[1-9])0*$", r"\1.\2")


def keys_of(words: Iterable[str], exact: bool = False) -> list[str]:
    """Return the spelling by which each word is compared with a column's categories."""
    texts = tidy(pa.array(list(words), TEXT))
    return list((texts if exact else fold(texts)).to_pylist())


def name_key(name: str) -> str:
    """Return the spelling by which column names are compared."""
    visible = unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", name))
    return " ".join(visible.casefold().split())


def find_column(name: str, names: Iterable[str]) -> str | None:
    """Return the one of `names` that `name` means, or None if none or several could be meant.

    The same spelling wins. Failing that, letter case, then spaces and underscores do not count.
    """
    known = list(names)
    if name in known:
        return name
    for key in (name_key, lambda text: re.sub(r"[\s_]", "", name_key(text))):
        wanted = key(name)
        found = [other for other in known if key(other) == wanted]
        if len(found) == 1:
            return found[0]
    return None


class Column:
    """Cells, split into `texts` and `codes` so that work is done once for each distinct cell.

    Where cells seldom repeat, finding the repeats would cost more than it saves: `texts` then
    holds every cell.
    """

    def __init__(self, cells: pa.Array | pa.ChunkedArray) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def _split(self) -> tuple[pa.Array, Ints]:
        head = as_text(self.cells[: 10 * SAMPLE])
        if len(self) > len(head) and 2 * len(head.unique()) > len(head):
            return as_text(self.cells), np.arange(len(self), dtype=np.int32)
        # Encoding the chunks as they are spares a copy of every cell.
        cells = self.cells.cast(TEXT) if len(self) > len(head) else head
        encoded = (as_text(cells) if cells.null_count else cells).dictionary_encode()
        encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
        return encoded.dictionary, np.asarray(encoded.indices)

    @property
    def raw(self) -> pa.Array:
        """The texts as typed."""
        return self._split[0]

    @property
    def codes(self) -> Ints:
        """Each row's place in `texts`."""
        return self._split[1]

    @cached_property
    def texts(self) -> pa.Array:
        """The texts, tidied."""
        return tidy(self.raw)

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each text."""
        return np.bincount(self.codes, minlength=len(self.raw))

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """The texts as numbers, if each is blank or a finite number as programs write them."""
        return _cast(self.raw)

    @cached_property
    def comma_numbers(self) -> Floats | None:
        """The same with decimal commas, if no text has a point."""
        if _cast(pc.replace_substring(self.raw[:SAMPLE], ",", ".")) is None:
            return None
        pointed = pc.match_substring(self.raw, ".").true_count
        return None if pointed else _cast(pc.replace_substring(self.raw, ",", "."))

    @property
    def simple_numbers(self) -> Floats | None:
        """Either of those. They show that a column is numeric, not what 1,234 is worth."""
        return self.comma_numbers if self.plain_numbers is None else self.plain_numbers

    def holds(self, spellings: Sequence[str]) -> Mask:
        """Tell which texts are one of these lower-case spellings."""
        return mask(pc.is_in(pc.utf8_lower(self.texts), pa.array(spellings, TEXT)))

    def categories(self, missing: Sequence[str] = (), exact: bool = False) -> tuple[Ints, pa.Array]:
        """Return each text's place among the sorted categories, -1 if missing, and their keys."""
        keys = self.texts if exact else self._folded
        absent = pa.array([*(BLANK if exact else MISSING), *keys_of(missing, exact)], TEXT)
        encoded = pc.if_else(pc.is_in(keys, absent), None, keys).dictionary_encode()
        order = np.asarray(pc.sort_indices(encoded.dictionary), np.int64)
        places = np.full(len(order) + 1, -1)
        places[order] = np.arange(len(order))
        return places[np.asarray(encoded.indices.fill_null(-1))], encoded.dictionary.take(order)

    def spellings(self, places: Ints) -> list[str]:
        """Return the commonest spelling of each category, given each text's place."""
        counted = pa.table({"place": places, "text": self.texts, "n": self.counts})
        totals = counted.filter(places >= 0).group_by(["place", "text"]).aggregate([("n", "sum")])
        best = totals.sort_by(
            [("place", "ascending"), ("n_sum", "descending"), ("text", "ascending")]
        )
        first = np.unique(np.asarray(best["place"]), return_index=True)[1]
        return list(best["text"].take(first).to_pylist())

    @cached_property
    def _folded(self) -> pa.Array:
        return fold(self.texts)


def split_together(columns: Iterable[Column]) -> None:
    """Do the slow part of typing long columns on all cores. Each column keeps its result."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(lambda one: one.plain_numbers, [c for c in columns if len(c) > 10 * SAMPLE]))


def _cast(texts: pa.Array) -> Floats | None:
    blank = pc.is_in(texts, pa.array((*BLANK, "NA"), TEXT))
    given = pc.if_else(blank, None, texts) if blank.true_count else texts
    try:
        given[:SAMPLE].cast(pa.float64())  # a failing cast still goes through every text
        numbers = np.asarray(given.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    return numbers if np.isfinite(numbers).sum() == blank.false_count else None
