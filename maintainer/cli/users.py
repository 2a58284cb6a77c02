"""Managing the users of the review app and the API."""

import sys

import click

from maintainer.cli import options
from maintainer.cli.invocation import Invocation
from maintainer.cli.output import print_table, say, when
lazy from maintainer.workflow.users.accounts import (
    PEOPLE,
    TokenInfo,
    UserInfo,
    add_user,
    issue_token,
    list_users,
    remove_user,
    revoke_token,
    set_password,
    set_role,
)


@click.group()
def user() -> None:
    """Manage who may use the review app and the API."""


@user.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["engineer", "auditor", "client", "monitor"]),
    required=True,
    help="An engineer decides, an auditor only reads, a client is an application, "
    "and a monitor reads only /metrics.",
)
@options.prints_result
def add(run: Invocation, name: str, role: str) -> None:
    """Add a user. A person's password is asked for, or read from standard input."""
    context = run.workspace().context
    added = add_user(context, name, role, _new_password() if role in PEOPLE else None)
    run.print(added, lambda _: say(f"Added {added.name} as {role}.", *_new_token(added)))


@user.command("list")
@options.prints_result
def list_(run: Invocation) -> None:
    """List the users and their tokens."""
    run.print(list_users(run.workspace().context), lambda users: _print_users(run, users))


@user.command()
@click.argument("name")
@options.prints_result
def password(run: Invocation, name: str) -> None:
    """Set a person's password, and sign them out everywhere."""
    changed = set_password(run.workspace().context, name, _new_password())
    run.print(changed, lambda _: say(f"{changed.name} has a new password, and is signed out."))


@user.command()
@click.argument("name")
@click.argument("role", type=click.Choice(["engineer", "auditor"]))
@options.prints_result
def role(run: Invocation, name: str, role: str) -> None:
    """Change a person's role."""
    changed = set_role(run.workspace().context, name, role)
    run.print(changed, lambda _: say(f"{changed.name} is now an {role}."))


@user.command()
@click.argument("name")
@options.prints_result
def remove(run: Invocation, name: str) -> None:
    """Remove a user, with their tokens and sign-ins."""
    removed = remove_user(run.workspace().context, name)
    run.print(removed, lambda _: say(f"Removed {removed.name}. The trail keeps what they did."))


@user.command()
@click.argument("name")
@click.option(
    "--days", type=click.IntRange(1, 36500), help="How long it lasts; by default, a year."
)
@options.prints_result
def token(run: Invocation, name: str, days: int | None) -> None:
    """Issue a token for the API, in a user's name and role."""
    run.print(issue_token(run.workspace().context, name, days), lambda own: say(*_new_token(own)))


@user.command()
@click.argument("number", type=int)
@options.prints_result
def revoke(run: Invocation, number: int) -> None:
    """End a token, by the number that `user list` shows."""
    holder = revoke_token(run.workspace().context, number)
    run.print(holder, lambda _: say(f"Token {number} of {holder.name} no longer works."))


def _new_password() -> str:
    """A password is never an option, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _new_token(holder: UserInfo) -> list[str]:
    if holder.token is None:
        return []
    new = holder.tokens[-1]
    heading = f"Token {new.id} of {holder.name} lasts until {when(new.expires)} UTC."
    return [f"{heading} It is shown only this once:", holder.token]


def _print_users(run: Invocation, users: list[UserInfo]) -> None:
    if not users:
        command = run.command("user", "add", "NAME", "--role", "engineer")
        say(f"There is no user yet. Add one: {command}")
        return
    rows = [(one.name, one.role, when(one.added), list(map(_life, one.tokens))) for one in users]
    print_table(["User", "Role", "Added (UTC)", "Tokens"], rows)


def _life(token: TokenInfo) -> str:
    until = f" until {when(token.expires)}" if token.expires else ""
    return f"{token.id}: from {when(token.issued)}{until}"


COMMANDS: list[click.Command] = [user]
