"""Looking at bases, cases and policies."""

from collections.abc import Iterator

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import case_name, cells, print_table, say, when
from maintainer.wording import count
lazy from maintainer.workflow.layout import Layout
lazy from maintainer.workflow.results import BaseStatus, ChangeView, Explanation, PolicyInfo
lazy from maintainer.workflow.scans.policies import list_policies

TREND_SHOWN = 7
_HEALTH = {
    "contradictory": "Contradictory",
    "likely_mislabelled": "Doubtful",
    "duplicates": "Duplicates",
    "outliers": "Outliers",
    "competence_groups": "Groups",
    "thin_classes": "Thin classes",
}


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.prints_result
def status(run: Invocation, names: tuple[str, ...]) -> None:
    """Show each base's size, waiting plan and health.

    Name a base to see its health scan by scan.
    """
    bases = run.workspace().status(*names)
    run.print(bases, lambda _: _print_status(run, bases, with_trend=bool(names)))


@click.command()
@click.argument("name")
@click.argument("case", required=False)
@click.option("--number", type=int, help="The case's number in a report, in place of its id.")
@options.prints_result
def explain(run: Invocation, name: str, case: str | None, number: int | None) -> None:
    """Tell why a case is in its state, who decided, and when."""
    run.print(run.workspace().explain(name, case, number=number), _print_explanation)


@click.command()
@options.prints_result
def policies(run: Invocation) -> None:
    """List the policies that a scan can run."""
    layout = Layout(run.folder)
    run.print(list_policies(layout.policies if layout.settings.exists() else None), _print_policies)


def _print_status(run: Invocation, bases: list[BaseStatus], with_trend: bool) -> None:
    if not bases:
        say(f"There is no base yet. Make one: {run.command('import', 'NAME', 'FILE')}")
        return
    print_table(
        ["Base", "Revision", "Active", "Retired", "Invalid", "Plan", "Status", "Scanned (UTC)"],
        map(_status_row, bases),
    )
    if scanned := [base for base in bases if base.trend]:
        say("", "Health at the last scan, with the change since the one before:")
        print_table(["Base", *_HEALTH.values()], [[b.base, *_health(b)] for b in scanned])
    for base in bases:
        if with_trend and len(base.trend) > 1:
            _print_trend(base)
        if links := [*_origins(base), *_links(base)]:
            say("", *(f"{base.base}: {line}" for line in links))
        if base.failure:
            say("", f"{base.base}: {base.failure}")
        if base.stale:
            say("", *f"{base.base}: plan {base.plan} no longer holds. {base.stale}".split("\n"))


def _status_row(base: BaseStatus) -> list[object]:
    sizes, plan = [base.active, base.retired, base.invalid], [base.plan, base.plan_status]
    return [base.base, base.revision, *sizes, *plan, when(base.last_scan)]


def _origins(base: BaseStatus) -> Iterator[str]:
    if base.simulated:
        yield "simulated. No case is real."
    if base.artificial:
        yield f"artificial, and so no evidence: {base.artificial:,} of the active cases."


def _links(base: BaseStatus) -> Iterator[str]:
    if base.source_changed_at:
        state = "has gone quiet; it last changed" if base.source_quiet else "last changed"
        yield f"the source {state} on {when(base.source_changed_at)} UTC."
    if base.vanished:
        yield f"the source lacked {count(base.vanished, 'case')} when it was last read."
    if base.publish_error:
        yield f"revision {base.revision} is not published. {base.publish_error}"
    elif base.has_target:
        state = "is" if base.published_revision == base.revision else "is not yet"
        yield f"revision {base.revision} {state} published."


def _health(base: BaseStatus) -> list[str]:
    before, now = base.trend[-2:][0].counts, base.trend[-1].counts
    pairs = [(getattr(before, name), getattr(now, name)) for name in _HEALTH]
    return [f"{new:,}" + (f" ({new - old:+,})" if new != old else "") for old, new in pairs]


def _print_trend(base: BaseStatus) -> None:
    points = base.trend[-TREND_SHOWN:]
    measures = {"evidence": "Evidence", "active": "Active", **_HEALTH}
    say("", f"{base.base}, scan by scan:")
    print_table(
        ["Month and day", *(f"{point.at:%m-%d}" for point in points)],
        [[title, *(getattr(p.counts, name) for p in points)] for name, title in measures.items()],
    )


def _print_explanation(told: Explanation) -> None:
    if told.state == "erased":
        say(f"Case number {told.number} of {told.base} is erased.", told.why)
    else:
        say(f"Case {told.id} of {told.base} (number {told.number} in reports) is {told.state}.")
        say(told.why, f"  {cells(told.values)}")
    if told.artificial:
        say("It is artificial: rules gave its label. A label set with `revise` makes it real.")
    if told.simulated:
        say("It is simulated, as is all of its base.")
    if told.protected_by:
        say(f"It is protected by {' and '.join(told.protected_by)}.")
    changes = [event.change for event in told.history if event.change]
    if told.state == "retired" and changes:
        _print_stand_ins(changes[-1])
    if change := told.proposed:
        say("", f"Plan {told.waiting_plan} would {change.action} it: {change.reason}")
        _print_stand_ins(change)
    say("")
    print_table(
        ["Revision", "When (UTC)", "Who", "What", "Plan", "Why"],
        [(e.revision, when(e.at), e.actor, e.what, e.plan, e.reason) for e in told.history],
    )


def _print_stand_ins(change: ChangeView) -> None:
    if change.stand_ins:
        say("The nearest cases that the plan keeps:")
        say(*(f"  {case_name(case)}: {cells(case.values)}" for case in change.stand_ins))


def _print_policies(listed: list[PolicyInfo]) -> None:
    rows = [(policy.name, policy.description, policy.steps) for policy in listed]
    print_table(["Policy", "What it does", "Steps"], rows)


COMMANDS = [status, explain, policies]
