"""The report's first words: what the scan concluded."""

from dataclasses import dataclass
from typing import Literal

from maintainer.config import Guards
from maintainer.plan.figures import Comparison
from maintainer.plan.findings import Findings
from maintainer.render.classes import is_past
from maintainer.render.report import NotDue, Report
from maintainer.wording import count, percent


@dataclass(frozen=True)
class Verdict:
    """A short tag, the conclusion in one sentence, and what bears it out."""

    tone: Literal["pass", "fail", "calm"]
    tag: str
    headline: str
    support: str
    caution: str = ""


def verdict_of(report: Report) -> Verdict:
    """Sum a report up for a reader who will read nothing else."""
    if isinstance(report.outcome, NotDue):
        headline = "This scan checked the base's health and made no new plan."
        return Verdict("calm", "Routine check", headline, report.outcome.why)
    findings, guards = report.outcome.findings, report.provenance.settings.guards
    return verdict_on(findings, guards, report.vanished, is_blocked=report.status == "blocked")


def verdict_on(findings: Findings, guards: Guards, vanished: int, *, is_blocked: bool) -> Verdict:
    """Sum up a plan that also marks so many vanished cases invalid."""
    support, is_reduced = _accuracy(findings), findings.after < findings.evidence
    if is_blocked:
        headline = f"This plan is blocked. It would {_deeds(findings, vanished)}."
        return Verdict("fail", "Fails its guards", headline, support)
    if findings.removals or findings.restorations or vanished:
        headline = f"This plan would {_deeds(findings, vanished)}."
        if findings.headline is None:
            return Verdict("calm", "Not measured", headline, support)
        caution = _caution(findings.headline, guards)
        return Verdict(
            "pass", "Passes its guards", headline, support, caution if is_reduced else ""
        )
    cases, active = (count(findings.after, noun) for noun in ("case", "active case"))
    stays = f"as it is, with {active}" if is_reduced else f"whole, with its {cases}"
    caution = (
        "" if all(guard.passed for guard in findings.guards) else "As it is, it fails a guard."
    )
    return Verdict("calm", "No change", f"The base stays {stays}.", support, caution)


def _caution(headline: Comparison, guards: Guards) -> str:
    """Own up where a plan passes although its headline is past a limit."""
    for name, measure, limit in (
        ("accuracy", headline.accuracy, guards.accuracy_loss),
        ("balanced accuracy", headline.balanced_accuracy, guards.balanced_accuracy_loss),
    ):
        if measure and is_past(measure, limit):
            return (
                f"In that test, {name} fell by {-measure.gain:.1f} points, past the limit of "
                f"{limit:g}. Chance could explain the excess, so the plan is not blocked."
            )
    return ""


def _deeds(findings: Findings, vanished: int) -> str:
    if vanished and not (findings.removals or findings.restorations):
        return f"mark {count(vanished, 'retired case')} invalid"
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
    tested = "On cases that it had not seen,"
    if findings.after == findings.evidence:
        return f"{tested} the whole base answered {percent(before)} correctly."
    return (
        f"{tested} a base reduced this way answered {percent(after)} correctly, "
        f"against {percent(before)} with every case kept."
    )
