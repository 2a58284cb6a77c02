"""Cells as stored text: a case's are joined by U+001F, and a block's cases by U+001D."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.store.database import StoreError

_TEXT = pa.large_string()
_BETWEEN_CASES, _ESCAPE, _BETWEEN_CELLS = "\x1d", "\x1e", "\x1f"
_ESCAPES = ((_ESCAPE, "\x1ee"), (_BETWEEN_CELLS, "\x1es"), (_BETWEEN_CASES, "\x1ec"))


def pack(columns: Sequence[pa.Array]) -> pa.Array:
    """Join each case's cells. Any text survives."""
    escaped = [_escaped(column.cast(_TEXT)) for column in columns]
    return pc.binary_join_element_wise(*escaped, pa.scalar(_BETWEEN_CELLS, _TEXT))


def unpack(packed: pa.Array, width: int) -> list[pa.Array]:
    """Return the columns that `pack` was given."""
    cells = _split(packed, _BETWEEN_CELLS, len(packed) * width)
    if _holds_separators(cells):
        for plain, escaped in reversed(_ESCAPES):
            cells = pc.replace_substring(cells, escaped, plain)
    return [cells.take(np.arange(column, len(cells), width)) for column in range(width)]


def join_cases(packed: pa.Array) -> str:
    """Return packed cases as one block's text."""
    return join_blocks(packed, [0, len(packed)])[0]


def join_blocks(packed: pa.Array, bounds: Sequence[int]) -> list[str]:
    """Return the text of the block between each two bounds."""
    blocks = pa.LargeListArray.from_arrays(bounds, packed)
    return list(pc.binary_join(blocks, pa.scalar(_BETWEEN_CASES, _TEXT)).to_pylist())


def split_cases(blocks: Sequence[str], count: int) -> pa.Array:
    """Return the packed cases in some blocks' texts."""
    return _split(pa.array(blocks, _TEXT), _BETWEEN_CASES, count)


def _split(texts: pa.Array, separator: str, expected: int) -> pa.Array:
    parts = pc.split_pattern(texts, separator).flatten()
    if len(parts) != expected:
        raise StoreError("A block of stored cases is damaged. Restore the store from a backup.")
    return parts


def _escaped(column: pa.Array) -> pa.Array:
    if _holds_separators(column):
        for plain, escaped in _ESCAPES:
            column = pc.replace_substring(column, plain, escaped)
    return column


def _holds_separators(texts: pa.Array) -> bool:
    if not len(texts):
        return False
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :]
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[len(texts)]]
    return bool((data - np.uint8(ord(_BETWEEN_CASES)) < len(_ESCAPES)).any())
