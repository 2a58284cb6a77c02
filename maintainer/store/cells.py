"""A case's cells as one text, packed and unpacked a column at a time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.store.database import StoreError

_BETWEEN = "\x1f"
_ESCAPE = "\x1e"
_NULL = _ESCAPE + "n"
_ESCAPES = ((_ESCAPE, _ESCAPE + "e"), (_BETWEEN, _ESCAPE + "s"))


def pack(columns: Sequence[pa.Array]) -> pa.Array:
    """Join each row's cells. Any text survives, and so does a null."""
    escaped = [_escaped(column.cast(pa.large_string())) for column in columns]
    between = pa.scalar(_BETWEEN, pa.large_string())
    return pc.binary_join_element_wise(
        *escaped, between, null_handling="replace", null_replacement=_NULL
    )


def unpack(packed: Sequence[str], width: int) -> list[pa.Array]:
    """Return the columns that `pack` was given."""
    rows = pa.array(packed, pa.large_string())
    cells = pc.split_pattern(rows, _BETWEEN).flatten()
    if len(cells) != len(packed) * width:
        raise StoreError("A stored case is damaged. Run `audit verify`.")
    if _may_hold(rows, _ESCAPE):
        cells = pc.if_else(pc.equal(cells, _NULL), None, cells)
        for plain, escaped in reversed(_ESCAPES):
            cells = pc.replace_substring(cells, escaped, plain)
    return [cells.take(np.arange(column, len(cells), width)) for column in range(width)]


def _escaped(column: pa.Array) -> pa.Array:
    for plain, escaped in _ESCAPES:
        if _may_hold(column, plain):
            column = pc.replace_substring(column, plain, escaped)
    return column


def _may_hold(texts: pa.Array, character: str) -> bool:
    if not len(texts):
        return False
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :]
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[len(texts)]]
    return bool((data == ord(character)).any())
