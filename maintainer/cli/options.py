"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

lazy from maintainer.config import Reading

# Whether a file can be read is the reader's to say, with exit 1 and not as bad usage.
FILE = click.Path(path_type=Path, readable=False)


def _together[Command: Callable[..., Any]](
    *options: Callable[[Any], Any],
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _remember_json(ctx: click.Context, _option: click.Parameter, given: bool) -> None:
    ctx.obj.as_json = given


prints_result = _together(
    click.option(
        "--json", is_flag=True, expose_value=False, callback=_remember_json, help="Print JSON."
    ),
    click.pass_obj,
)
reason = click.option("--reason", default="", help="Why, for the audit trail.")
aims = _together(
    click.option("--policy", help="Run this policy, and not the definition's."),
    click.option("--objective", help="smallest, most-accurate, budget:500 or budget:20%."),
)
roles = _together(
    click.option("--label", metavar="COL", help="The column that holds the solution."),
    click.option("--id", metavar="COL", help='The column that names each case; "" for none.'),
    click.option(
        "--subject", metavar="COL", help='The column that names the patient; "" for none.'
    ),
    click.option("--definition", type=FILE, help="A definition that overrides each guess."),
)
reading = _together(
    click.option("--encoding", help="For text that is not UTF-8, UTF-16 or Windows-1252."),
    click.option("--sheet", help="The workbook's sheet to read."),
    click.option("--header/--no-header", default=None, help="Whether the first row names columns."),
    click.option("--decimal", type=click.Choice([".", ","]), help="Settles a number like 1,234."),
    click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        help="Settles a date like 01/02/2024.",
    ),
)
selection = _together(
    click.argument("name"),
    click.argument("cases", metavar="[CASE]...", nargs=-1),
    click.option(
        "--where",
        multiple=True,
        metavar="CONDITION",
        help="Select by a condition such as 'age below 18'. With several, all must hold.",
    ),
    reason,
)


def as_values(_ctx: click.Context, _option: click.Parameter, given: list[str]) -> dict[str, str]:
    """Parse an option's COLUMN=VALUE pairs."""
    pairs = [assignment.partition("=") for assignment in given]
    values = {column: value for column, equals, value in pairs if equals}
    if len(values) < len(pairs):
        raise click.BadParameter("give NAME=VALUE, once for each name")
    return values


def values[Command: Callable[..., Any]](
    meaning: str, *, required: bool = False
) -> Callable[[Command], Command]:
    """Return the option that gives columns their values."""
    return click.option(
        "--set",
        "values",
        multiple=True,
        required=required,
        callback=as_values,
        metavar="COL=VALUE",
        help=meaning,
    )


def take_reading(options: dict[str, Any]) -> Reading:
    """Remove the reading options from a command's keywords, and return them as one value."""
    return Reading(**{name: options.pop(name) for name in Reading.model_fields})
