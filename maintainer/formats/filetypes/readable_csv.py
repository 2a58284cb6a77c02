"""CSV files made for people to open in a spreadsheet."""

import codecs
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from maintainer.files import replacing
from maintainer.formats.cells.columns import TEXT, as_text, matching
from maintainer.formats.filetypes.delimited import write_delimited

_FORMULA = "(?s)(?:[\t\r\n]|[\\s\\p{Z}]*[-+=@\uff0b\uff0d\uff1d\uff20]).*"
_SIGNED_NUMBER = r"[-+]\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"


def write_readable_csv(target: Path, columns: Mapping[str, Sequence[object] | np.ndarray]) -> None:
    """Write named columns, whole or not at all. Each holds one type, with None for no value.

    Text that a spreadsheet would take for a formula gets an apostrophe in front. A byte-order
    mark tells Excel that the file is UTF-8.
    """
    names = _as_inert(pa.array(list(columns), TEXT)).to_pylist()
    cells = pa.table([_as_inert(as_text(pa.array(column))) for column in columns.values()], names)
    with replacing(target) as draft:
        write_delimited(draft, cells, start=codecs.BOM_UTF8)


def _as_inert(texts: pa.Array) -> pa.Array:
    risky = matching(texts, _FORMULA) & ~matching(texts, _SIGNED_NUMBER)
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
