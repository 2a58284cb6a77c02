"""Writing reports and their index. Only writing them loads the renderer."""

import hashlib
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path, PurePosixPath

import numpy as np
from sqlmodel import Session

from maintainer.cases import Evidence
from maintainer.config import Definition
from maintainer.errors import WriteError
from maintainer.plan.survey import HealthCounts
from maintainer.store import records
from maintainer.store.database import StoreError
from maintainer.store.trail import file_seal_name
from maintainer.workflow.context import Context
from maintainer.workflow.layout import write_private
from maintainer.workflow.results import HealthAt
lazy from maintainer import formats, render
lazy from maintainer.render import Provenance, Report

TREND_SCANS = 60
_PACKAGES = ("casebase-maintainer", "numpy", "numba", "scikit-learn")


def report_files(page: str) -> list[str]:
    """Return the paths of a report's page, figures and list of changes."""
    return [str(PurePosixPath(page).with_suffix(suffix)) for suffix in (".html", ".json", ".csv")]


def write_report(report: Report, page: Path, figures: Path, changes: Path) -> None:
    """Write a report's three files. The figures come last, so that no other is newer."""
    write_private(page, render.report_html(report, json_name=figures.name, csv_name=changes.name))
    try:
        formats.write_readable_csv(changes, render.change_columns(report))
    except OSError as error:
        raise WriteError(f"Cannot write {changes}: {error.strerror}.") from None
    write_private(figures, render.report_json(report))


@contextmanager
def report_on_disk(
    context: Context, report: Report, name: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """Write a report, and yield its path and seals. A refusal in the block removes it again."""
    page = f"{report.base}/{report.time:%Y-%m-%d}-{name}.html"
    files = {file_seal_name(path): context.layout.reports / path for path in report_files(page)}
    try:
        write_report(report, *files.values())
        yield (
            page,
            {seal: hashlib.sha256(file.read_bytes()).hexdigest() for seal, file in files.items()},
        )
    except StoreError:  # a commit whose answer was lost may have sealed the files
        raise
    except Exception:
        for file in files.values():
            file.unlink(missing_ok=True)
        raise


def provenance(data_hash: str, settings: Definition) -> Provenance:
    """Return what it takes to repeat a scan. The renderer leaves out what is private."""
    versions = {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}
    return Provenance(data_hash, settings, versions)


def hash_of(evidence: Evidence) -> str:
    """Hash all that a scan is told of the cases, however their files were laid out."""
    cases = evidence.cases
    digest = hashlib.sha256(repr((cases.features, cases.classes)).encode())
    masks = [evidence.active, evidence.protected]
    masks += [] if evidence.artificial is None else [evidence.artificial]
    for part in (cases.values, cases.labels, cases.subjects, evidence.symptoms, *masks):
        digest.update(np.ascontiguousarray(part, "<f8").reshape(-1).data)
    for part in evidence.uses or ():
        digest.update(np.ascontiguousarray(part, "<i8").data)
    return digest.hexdigest()


def health_trend(session: Session, base_id: int) -> list[HealthAt]:
    """Return a base's health at its latest scans, oldest first."""
    runs = records.runs_of(session, base_id, "planned", "surveyed", limit=TREND_SCANS)
    return [
        HealthAt(run.started, HealthCounts.model_validate_json(run.health))
        for run in reversed(runs)
        if run.health
    ]
