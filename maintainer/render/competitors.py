"""Which policies stand beside the chosen one, and how to ask for another objective."""

import shlex
from dataclasses import dataclass

from maintainer.plan.figures import Competitor
from maintainer.plan.findings import Findings
from maintainer.render.report import Report

FEATURED = ("master-symptom", "footprint")


@dataclass(frozen=True)
class ShownCompetitors:
    """The competitors as a report lays them out."""

    chosen: Competitor | None  # None where the base stays whole
    featured: list[Competitor]
    others: list[Competitor]  # those that pass first, each kind smallest first
    near_misses: list[Competitor]  # those that fail, by fewest failures and then by accuracy


def shown_competitors(findings: Findings) -> ShownCompetitors:
    """Sort the competitors into the chosen one, those shown beside it and the rest."""
    rivals = {competitor.policy: competitor for competitor in findings.competitors}
    chosen = rivals.pop(findings.policy, None)
    featured = [rivals.pop(name) for name in FEATURED if name in rivals]
    failed = [rival for rival in findings.competitors if rival.failures and not rival.baseline]
    return ShownCompetitors(
        chosen,
        featured,
        sorted(rivals.values(), key=lambda rival: (bool(rival.failures), rival.kept_percent)),
        sorted(failed, key=lambda rival: (len(rival.failures), -rival.comparison.accuracy.gain)),
    )


def scan_command(report: Report, policy: str, objective: str) -> str:
    """Return the shell command that plans the base afresh under an objective."""
    by_default = policy == report.provenance.settings.policy == "auto"
    choice = [] if by_default else ["--policy", policy]
    return shlex.join(["maintainer", "scan", report.base, *choice, "--objective", objective])
