"""The same scan on one file, with no workspace."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from maintainer import formats
from maintainer.cases import Evidence
from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.files import is_same_file
from maintainer.plan.proposal import Proposal
from maintainer.policy.catalogue import load_catalogue
from maintainer.render import Planned, Report
from maintainer.workflow.bases import settings
from maintainer.workflow.bases.snapshot import fresh_evidence
from maintainer.workflow.cases.intake import Intake
from maintainer.workflow.cases.origins import with_origins
from maintainer.workflow.context import Progress, silently, system_user, utc_now
from maintainer.workflow.exchange.overwriting import (
    is_export,
    is_unchanged_since,
    require_replaceable,
)
from maintainer.workflow.results import Reduced
from maintainer.workflow.review import plans
from maintainer.workflow.scans import reporting
from maintainer.workflow.scans.due import Request
from maintainer.workflow.scans.standing import kept_after
lazy from maintainer import scan


def reduce_file(
    intake: Intake,
    output: Path,
    *,
    policy: str | None = None,
    objective: str | None = None,
    report: Path | None = None,
    overwrite: bool = False,
    progress: Progress = silently,
) -> Reduced:
    """Write a file's kept cases to `output` in their order, unless the plan is blocked.

    The report is written first; for `out.csv` it is `out.report.html` by default. Without
    `overwrite`, only empty files and those of an earlier run are replaced.
    """
    files = _report_files(report or output.with_name(f"{output.stem}.report.html"))
    _check_targets(intake, output, files, overwrite)
    request = Request(policy, objective).checked(own_policies=None)
    progress(f"Reading {intake.file.name}", 0, 0)
    guess, table, artificial = intake.read_marked()
    definition = request.applied_to(guess.definition)
    evidence, order = fresh_evidence(table, definition)
    evidence = replace(evidence, artificial=artificial[order] if artificial.any() else None)
    proposal = scan.propose(evidence, definition, load_catalogue(), partial(progress, "Scanning"))
    findings, status = proposal.findings, _status(proposal)
    ids = dict(enumerate(table.ids.take(order).to_pylist(), 1))
    reporting.write_report(_report(intake, definition, evidence, proposal, ids), *files)
    if status != "blocked":
        kept = np.sort(order[kept_after(evidence, proposal.changes)])
        marked = with_origins(table.take(kept), definition, artificial[kept])
        formats.write_table(output, *marked, proposal.scaling)
    return Reduced(
        status="reduced" if status == "pending" else status,
        policy=findings.policy,
        before=findings.before,
        after=findings.after,
        output=None if status == "blocked" else output,
        report=files.page,
        guesses=list(guess.notes),
        warnings=list(guess.warnings),
        failures=plans.failed_guards(findings) if status == "blocked" else [],
    )


class _ReportFiles(NamedTuple):
    page: Path
    figures: Path
    changes: Path

    def is_ours(self, file: Path) -> bool:
        """Tell whether one of the three is as an earlier run left it."""
        return (
            is_unchanged_since(file, self.figures) and b'"data_hash"' in self.figures.read_bytes()
        )


def _status(proposal: Proposal) -> Literal["pending", "blocked", "unchanged"]:
    """A file that cannot be brought within its budget is blocked, though nothing would change."""
    return "blocked" if proposal.findings.blocked else plans.status_of(proposal)


def _report_files(page: Path) -> _ReportFiles:
    """Name the page's companions so that `out.html` never claims `out.csv`."""
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so name it with .html, not {page.name}.")
    return _ReportFiles(page, page.with_suffix(".figures.json"), page.with_suffix(".changes.csv"))


def _check_targets(intake: Intake, output: Path, report: _ReportFiles, overwrite: bool) -> None:
    formats.check_target(output)
    if not report.page.parent.is_dir():
        raise InputError(f"Cannot write {report.page}: there is no folder {report.page.parent}.")
    for one, other in combinations([intake.file, output, formats.scaling_file(output), *report], 2):
        if is_same_file(one, other):
            raise InputError(f"Writing {other} would replace {one}. Name another file.")
    require_replaceable(output, is_export, overwrite=overwrite)
    for file in report:
        require_replaceable(file, report.is_ours, overwrite=overwrite)


def _report(
    intake: Intake,
    definition: Definition,
    evidence: Evidence,
    proposal: Proposal,
    ids: dict[int, str],
) -> Report:
    return Report(
        base=intake.file.name,
        description=definition.description,
        time=utc_now(),
        actor=system_user("cli").name,
        status=_status(proposal),
        outcome=Planned(proposal.findings, proposal.changes),
        loosened=settings.loosened(None, definition),
        provenance=reporting.provenance(reporting.hash_of(evidence), definition),
        ids=ids,
    )
