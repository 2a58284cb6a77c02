"""Checking the record, and handing it to an auditor."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from maintainer.errors import InputError, unknown
from maintainer.files import replacing
from maintainer.store import verification
from maintainer.store.trail import EXPORTED, exported_events, ledger_of
from maintainer.workflow.context import Context
from maintainer.workflow.results import AuditExported
lazy from maintainer.formats import write_readable_csv
lazy from maintainer.workflow.exchange.links import require_writable
lazy from maintainer.workflow.exchange.overwriting import require_replaceable


def verify(context: Context, head: str | None = None) -> verification.Verification:
    """Check the chain, the store and the report files against each other and a kept head."""
    context.progress("Checking the record", 0, 0)
    with context.store.reading() as session:
        return verification.verify(session, context.layout.reports, head)


def export_audit(context: Context, file: Path, *, overwrite: bool) -> AuditExported:
    """Write every event, with all that it takes to recompute the chain.

    Without `overwrite`, it replaces only a file whose every line it holds too.
    """
    writers = {".jsonl": _write_lines, ".csv": _write_table}
    if file.suffix.lower() not in writers:
        raise InputError(f"Cannot write {file}. {unknown('extension', file.suffix, writers)}")
    require_writable(context, file)
    with context.store.reading() as session:
        ledger, events = ledger_of(session), exported_events(session)
    try:
        with replacing(file) as draft:
            writers[file.suffix.lower()](draft, events)
            require_replaceable(file, partial(_begins_with, draft), overwrite=overwrite)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    return AuditExported(file, len(events), ledger.head)


def _begins_with(new: Path, old: Path) -> bool:
    return old.stat().st_size <= new.stat().st_size and new.read_bytes().startswith(
        old.read_bytes()
    )


def _write_lines(file: Path, events: list[dict[str, Any]]) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as opened:
        opened.writelines(f"{json.dumps(event)}\n" for event in events)


def _write_table(file: Path, events: list[dict[str, Any]]) -> None:
    rows = [event | {"seals": json.dumps(event["seals"])} for event in events]
    write_readable_csv(file, {name: [row[name] for row in rows] for name in EXPORTED})
