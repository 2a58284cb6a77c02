"""Learning, showing, matching and adapting a base's rules."""

from typing import Any

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import say
from maintainer.cli.rule_output import print_change, print_history, print_match, print_rules
lazy from maintainer.formats.filetypes.json_cases import parse_object
lazy from maintainer.workflow.rules.requests import Case
lazy from maintainer.workflow.rules.results import RuleChange

_accept = click.option("--accept", metavar="TOKEN", help="Store the preview that gave this token.")
_values = click.option("--case", metavar="JSON", help="A case, such as '{\"age\": 56}'.")
_stored = click.option("--id", "case_id", metavar="CASE", help="A stored case, in its place.")


@click.group()
def rules() -> None:
    """Learn decision rules, and adapt them to new cases."""


@rules.command()
@click.argument("name")
@_accept
@options.reason
@options.prints_result
def learn(run: Invocation, **given: Any) -> None:
    """Learn rules from a base's cases. Learning again is previewed first."""
    _offer(run, run.workspace().learn_rules(**given))


@rules.command()
@click.argument("name")
@click.option("--version", type=int, help="An earlier version.")
@click.option("--covered-by", metavar="RULE", help="List the cases under rule 3, or sub-rule L2.")
@options.prints_result
def show(run: Invocation, **given: Any) -> None:
    """List the sub-rules and rules, with the cases that each covers."""
    run.print(run.workspace().rules(**given), print_rules)


@rules.command()
@click.argument("name")
@_values
@_stored
@options.prints_result
def match(run: Invocation, name: str, case: str | None, case_id: str | None) -> None:
    """Tell how near a case is to each rule, and what would make the rule cover it."""
    if (given := _case(case, case_id)) is None:
        raise click.UsageError("Give a case, by --case or --id.")
    run.print(run.workspace().match_rules(name, given), print_match)


@rules.command()
@click.argument("name")
@_values
@_stored
@click.option("--rule", type=int, help="The rule to cover the case, or to conclude otherwise.")
@click.option("--conclusion", metavar="CLASS", help="The rule's new class, or the case's.")
@click.option("--sub-rule", metavar="L2", help="The sub-rule to edit. Its sibling moves with it.")
@click.option("--threshold", help="Its new number or date.")
@click.option("--category", "categories", multiple=True, help="Its whole set: once for each.")
@click.option("--takes-missing/--refuses-missing", default=None, help="Where missing values go.")
@_accept
@options.reason
@options.prints_result
def adapt(run: Invocation, case: str | None, case_id: str | None, **given: Any) -> None:
    """Preview a change by hand, or the least change that covers a case."""
    given["categories"] = given["categories"] or None
    _offer(run, run.workspace().adapt_rules(case=_case(case, case_id), **given))


@rules.command()
@click.argument("name")
@options.prints_result
def history(run: Invocation, name: str) -> None:
    """List the versions of the rules."""
    run.print(run.workspace().rule_history(name), print_history)


@rules.command()
@click.argument("name")
@click.argument("version", type=int)
@_accept
@options.reason
@options.prints_result
def revert(run: Invocation, **given: Any) -> None:
    """Preview going back to an earlier version of the rules."""
    _offer(run, run.workspace().revert_rules(**given))


def _case(text: str | None, case_id: str | None) -> Case | None:
    if text is None:
        return case_id
    if case_id is not None:
        raise click.UsageError("Give --case or --id, not both.")
    return parse_object(text, "--case")


def _offer(run: Invocation, change: RuleChange) -> None:
    def for_people(_: RuleChange) -> None:
        print_change(change)
        if change.token:
            say("", f"Nothing is stored yet. To accept, add: --accept {change.token}")

    run.print(change, for_people)


COMMANDS: list[click.Command] = [rules]
