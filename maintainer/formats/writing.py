"""Writing a table in the format that the target's name gives."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from maintainer.config import Definition
from maintainer.errors import InputError, unknown
from maintainer.files import flush_to_disk, replacing
from maintainer.formats.cells.columns import as_text
from maintainer.formats.filetypes.arff_writer import write_arff
from maintainer.formats.filetypes.delimited import write_delimited
from maintainer.formats.filetypes.excel import write_excel
from maintainer.formats.filetypes.export import DIGEST, Export
from maintainer.formats.filetypes.json_cases import write_json, write_json_lines
from maintainer.formats.filetypes.parquet import write_parquet
from maintainer.formats.ids import read_ids
from maintainer.formats.naming import respelled
from maintainer.formats.table import CaseTable
from maintainer.plan.proposal import Scaling

_WRITERS: dict[str, Callable[[Path, Export], None]] = {
    ".csv": lambda path, export: write_delimited(path, export.cells()),
    ".tsv": lambda path, export: write_delimited(path, export.cells(), "\t"),
    ".arff": write_arff,
    ".xlsx": write_excel,
    ".parquet": write_parquet,
    ".json": write_json,
    ".jsonl": write_json_lines,
}
_HOLD_SCALING = (".arff", ".xlsx", ".parquet")


def check_target(target: Path) -> None:
    """Refuse a target that cannot be written. Call it before any long work."""
    if target.suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot write {target}. {unknown('extension', target.suffix, _WRITERS)}")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder.")


def scaling_file(target: Path) -> Path:
    """Name the file that holds the scaling, where the target's format cannot."""
    return target.with_name(f"{target.name}.scaling.json")


def write_table(
    target: Path, table: CaseTable, definition: Definition, scaling: Scaling | None = None
) -> list[Path]:
    """Write a table's rows in their order, whole or not at all. Return the files written.

    ARFF, Excel and Parquet files hold the scaling; the others get `NAME.EXT.scaling.json`
    beside them, with their digest. Assigned ids are not a column, so only keyed JSON shows them.
    """
    check_target(target)
    suffix, sidecar = target.suffix.lower(), scaling_file(target)
    definition = respelled(definition, table.cells.column_names)
    export = Export(target.stem, _with_true_ids(table, definition.id), definition, scaling)
    try:
        with replacing(target) as draft:
            _WRITERS[suffix](draft, export)
            if scaling is not None and suffix not in _HOLD_SCALING:
                _write_scaling(sidecar, scaling, draft)
                return [target, sidecar]
        sidecar.unlink(missing_ok=True)  # an earlier export's would now mislead
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from None
    return [target]


def _write_scaling(sidecar: Path, scaling: Scaling, cases: Path) -> None:
    flush_to_disk(cases)  # now, so that the two files are renamed in quick succession
    with cases.open("rb") as written:
        about = {"scaling": scaling, DIGEST: hashlib.file_digest(written, DIGEST).hexdigest()}
    with replacing(sidecar) as draft:
        draft.write_text(f"{json.dumps(about)}\n", "utf-8")


def _with_true_ids(table: CaseTable, name: str | None) -> CaseTable:
    """Write the id 3 as 3 where its cell, 3.0, would now be read as another."""
    ids = as_text(table.ids)
    if not name or read_ids(table.columns[name]).equals(ids):
        return table
    place = table.cells.column_names.index(name)
    return replace(table, cells=table.cells.set_column(place, name, ids))
