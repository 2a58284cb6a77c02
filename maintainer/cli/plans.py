"""Reviewing plans, and deciding them."""

from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import case_name, cells, print_table, say, when
from maintainer.wording import count, percent
lazy from maintainer.plan.findings import Findings
lazy from maintainer.workflow import ChangeFilter
lazy from maintainer.workflow.results import PlanInfo, PlanPage

PAGE = 20
_ABOUT_FIGURES = (
    "Those figures are the independent test's. It makes the whole choice again on parts of the",
    "cases, so recall can fall even for a class that this plan keeps whole. Below, guards that do",
    "not name that test judge the trials that made the choice, so their figures differ.",
)


@click.command()
@click.argument("name", required=False)
@options.prints_result
def plans(run: Invocation, name: str | None) -> None:
    """List the plans, and what became of each."""
    run.print(run.workspace().plans(name), _print_plans)


@click.command()
@click.argument("plan", type=int)
@click.option("--page", type=click.IntRange(1), default=1, help="Which page of the changes.")
@click.option("--limit", type=click.IntRange(1), help=f"Changes a page: {PAGE}, or all in JSON.")
@click.option("--class", "label", help="Only the changes to this class.")
@options.prints_result
def show(run: Invocation, plan: int, page: int, limit: int | None, label: str | None) -> None:
    """Show a plan's figures and changes, the most doubtful first."""
    size = limit or PAGE
    everything = run.as_json and limit is None and page == 1
    shown = run.workspace().show(
        plan, only=ChangeFilter(label), offset=(page - 1) * size, limit=None if everything else size
    )
    same = [word for pair in (("--limit", limit), ("--class", label)) if pair[1] for word in pair]
    following = run.command("show", plan, *same, "--page", page + 1)
    run.print(shown, lambda _: _print_plan(shown, following))


@click.command()
@click.argument("plan", type=int)
@click.option("--keep", multiple=True, metavar="ID", help="Veto a removal, and protect the case.")
@click.option(
    "--keep-number",
    "keep_numbers",
    type=int,
    multiple=True,
    metavar="N",
    help="The same, by the case's number in the report.",
)
@options.reason
@click.option("--override", metavar="TEXT", help="Why a blocked plan is committed all the same.")
@options.prints_result
def approve(run: Invocation, plan: int, **given: Any) -> None:
    """Commit a plan to its base."""
    run.print(run.workspace().approve(plan, **given), lambda done: _print_commit(run, done))


@click.command()
@click.argument("plan", type=int)
@click.option("--reason", required=True, help="Why, for the audit trail.")
@options.prints_result
def reject(run: Invocation, plan: int, reason: str) -> None:
    """Turn a plan down."""
    rejected = run.workspace().reject(plan, reason)
    line = f"Plan {plan} is rejected. {rejected.base} stays as it is."
    run.print(rejected, lambda _: say(line, *rejected.warnings))


def _print_plans(listed: list[PlanInfo]) -> None:
    if not listed:
        say("There is no plan yet.")
        return
    print_table(
        ["Plan", "Base", "Status", "Policy", "Before", "After", "Made", "Decided by"],
        [
            (p.plan, p.base, p.status, p.policy, p.before, p.after, p.at.date(), p.decided_by)
            for p in listed
        ],
    )


def _print_commit(run: Invocation, done: PlanInfo) -> None:
    if done.amends:
        say(f"Plan {done.plan} amends plan {done.amends}. Its report: {done.report}")
    for case in done.kept:
        say(f"Kept the case with id {case.id}, number {case.number} in reports.")
    if done.kept_beside:
        more = count(done.kept_beside, "more case")
        say(f"The veto also keeps {more} than you named, or a guard would fail.")
    struck = f" {done.vanished:,} had vanished, and are now invalid." if done.vanished else ""
    undo = run.command("revert", done.base, (done.revision or 1) - 1)
    say(
        f"Plan {done.plan} is now revision {done.revision} of {done.base}: "
        f"{count(done.removals, 'case')} removed, {done.restorations:,} restored.{struck}",
        f"Undo: {undo} (`restore` for the invalid ones)" if done.vanished else f"Undo: {undo}",
        *done.warnings,
    )


def _print_plan(plan: PlanPage, following: str) -> None:
    say(
        f"Plan {plan.plan} for {plan.base} is {plan.status}. Policy: {plan.policy}.",
        f"Active cases go from {plan.before:,} to {plan.after:,}: "
        f"{count(plan.removals, 'removal')}, {count(plan.restorations, 'restoration')}.",
    )
    if plan.vanished:
        say(f"Vanished from the source, to be marked invalid: {count(plan.vanished, 'case')}.")
    for change in plan.loosened:
        say(f"Loosened before this scan: {change}.")
    if plan.decided_by:
        say(f"Decided by {plan.decided_by} on {when(plan.decided_at)} UTC. {plan.reason}")
    if plan.override:
        say(f"Override: {plan.override}")
    if plan.stale:
        say(*f"It no longer holds. {plan.stale}".split("\n"))
    say(f"Report: {plan.report}", "")
    if not plan.offset:
        _print_figures(plan.findings)
    _print_changes(plan, following)


def _print_figures(findings: Findings) -> None:
    recalls = findings.headline.recalls if findings.headline else {}
    rows: list[list[object]] = []
    for one in findings.classes:
        recall = recalls.get(one.label)
        measured = [recall.before, recall.after] if recall else ["not measurable", None]
        rows.append([one.label, one.before, one.after, *measured])
    print_table(["Class", "Before", "After", "Recall %, never pruned", "Recall %, with plan"], rows)
    if findings.headline:
        accuracy = findings.headline.accuracy
        before, after = percent(accuracy.before), percent(accuracy.after)
        say("", f"Held-out accuracy goes from {before} to {after}.", *_ABOUT_FIGURES)
    say(*(f"  {'Passes' if g.passed else 'FAILS '} {g.detail}" for g in findings.guards))
    say(*findings.notes, "")


def _print_changes(plan: PlanPage, following: str) -> None:
    for change in plan.changes:
        say(
            f"{change.action.capitalize()} {case_name(change)} ({change.label}, {change.role}, "
            f"doubt {change.doubt:.2f}): {change.reason}",
            f"    {cells(change.values)}",
        )
        if change.stand_ins:
            say(f"    Stand-ins: {', '.join(map(case_name, change.stand_ins))}")
    last = plan.offset + len(plan.changes)
    if not plan.changes:
        say(f"This page is empty: there are {count(plan.matching, 'change')} to show.")
    elif len(plan.changes) < plan.matching:
        more = f" Next: {following}" if last < plan.matching else ""
        say("", f"Changes {plan.offset + 1:,} to {last:,} of {plan.matching:,}.{more}")


COMMANDS = [plans, show, approve, reject]
