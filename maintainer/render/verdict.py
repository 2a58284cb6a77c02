"""The report's first words: what the scan concluded."""

from dataclasses import dataclass
from typing import Literal

from maintainer.plan.findings import Findings
from maintainer.render.report import NotDue, Report
from maintainer.render.wording import count, percent


@dataclass(frozen=True)
class Verdict:
    """A short tag, the conclusion in one sentence, and what bears it out."""

    tone: Literal["pass", "fail", "calm"]
    tag: str
    headline: str
    support: str


def verdict_of(report: Report) -> Verdict:
    """Sum a report up for a reader who will read nothing else."""
    if isinstance(report.outcome, NotDue):
        headline = "This scan checked the base's health and made no new plan."
        return Verdict("calm", "Routine check", headline, report.outcome.why)
    findings = report.outcome.findings
    support = _accuracy(findings)
    if report.status == "blocked":
        headline = f"This plan is blocked. It would {_deeds(findings)}."
        return Verdict("fail", "Fails its guards", headline, support)
    if findings.removals or findings.restorations:
        headline = f"This plan would {_deeds(findings)}."
        if findings.headline is None:
            return Verdict("calm", "Not measured", headline, support)
        return Verdict("pass", "Passes its guards", headline, support)
    if findings.after < findings.evidence:
        headline = f"The base stays as it is, with {count(findings.after, 'case')} in use."
        return Verdict("calm", "No change", headline, support)
    headline = f"The base stays whole, with its {count(findings.after, 'case')}."
    return Verdict("calm", "No change", headline, support)


def _deeds(findings: Findings) -> str:
    removal = f"remove {count(findings.removals)} of {count(findings.before, 'case')}"
    restoration = f"restore {count(findings.restorations, 'retired case')}"
    if not findings.restorations:
        return f"{removal} and keep {count(findings.after)}"
    deeds = f"{removal} and {restoration}" if findings.removals else restoration
    return f"{deeds}, making {count(findings.after)}"


def _accuracy(findings: Findings) -> str:
    if findings.headline is None:
        return "There are too few cases to set some aside as a test, so accuracy is not measured."
    before, after = findings.headline.accuracy.before, findings.headline.accuracy.after
    tested = "Tested on cases that it had not seen,"
    if findings.after == findings.evidence:
        return f"{tested} the whole base answered {percent(before)} correctly."
    return (
        f"{tested} a base reduced in this way answered {percent(after)} correctly. "
        f"With every case kept, it answered {percent(before)}."
    )
