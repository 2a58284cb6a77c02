"""Adding, changing and removing users and their tokens. Each change is an audit event."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlmodel import Session, col, select

from maintainer.errors import InputError, NotFoundError, RefusedError, unknown
from maintainer.store.accounts import Account, SignIn, Token
from maintainer.store.records import LARGEST_ID
from maintainer.store.trail import Writer
from maintainer.workflow.context import Context
from maintainer.workflow.users.credentials import account_name, digest_of, hashed, new_secret

PEOPLE = ("engineer", "auditor")  # these sign in with a password; the other roles have only tokens
ROLES = (*PEOPLE, "client", "monitor")
TOKEN_DAYS = 365
NOTICE = timedelta(days=30)  # for this long before a token expires, and after, people are told
_NAME = re.compile(r"[^\W_][\w.@+-]{0,99}")


@dataclass(frozen=True)
class TokenInfo:
    """A token, without its secret."""

    id: int
    user: str
    issued: datetime
    expires: datetime | None


@dataclass(frozen=True)
class UserInfo:
    """A user. `token` is a secret that was issued just now, and is never shown again."""

    name: str
    role: str
    added: datetime
    tokens: list[TokenInfo]
    token: str | None = None


def list_users(context: Context) -> list[UserInfo]:
    """Return the users in order of name."""
    with context.store.reading() as session:
        accounts = sorted(session.exec(select(Account)), key=lambda account: account.name)
        return [_described(session, account) for account in accounts]


def can_anyone_sign_in(context: Context) -> bool:
    """Tell whether the workspace has an engineer or an auditor."""
    return any(user.role in PEOPLE for user in list_users(context))


def expiring_tokens(context: Context) -> list[TokenInfo]:
    """Return the tokens within 30 days of their end, except those issued for no longer anyway."""
    now = context.clock()
    return [
        token
        for user in list_users(context)
        for token in user.tokens
        if token.expires and abs(token.expires - now) <= NOTICE < token.expires - token.issued
    ]


def add_user(context: Context, name: str, role: str, password: str | None = None) -> UserInfo:
    """Add a person with a password, or a program, which gets a token."""
    name = account_name(name)
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a user. Use up to 100 letters, digits and . @ + - _, "
            "starting with a letter or digit."
        )
    if role not in ROLES:
        raise InputError(unknown("role", role, ROLES))
    if (role in PEOPLE) == (password is None):
        raise InputError("An engineer or auditor needs a password, and other roles take none.")
    password_hash = None if password is None else hashed(password)
    with context.writing() as writer:
        if writer.session.get(Account, name):
            raise RefusedError(f"There is already a user {name}.")
        account = Account(name=name, role=role, password_hash=password_hash, added=writer.now)
        writer.session.add(account)
        writer.session.flush()
        writer.log("add user", None, user=name, role=role)
        token = None if role in PEOPLE else _issue(writer, account)
        return _described(writer.session, account, token)


def set_password(context: Context, name: str, password: str) -> UserInfo:
    """Give a person a new password, and sign them out everywhere."""
    password_hash = hashed(password)
    with _changing(context, name) as (writer, account):
        if account.role not in PEOPLE:
            raise RefusedError(f"{account.name} is a {account.role}, which has no password.")
        account.password_hash = password_hash
        writer.session.exec(delete(SignIn).where(col(SignIn.account) == account.name))
        writer.log("set password", None, user=account.name)
        return _described(writer.session, account)


def set_role(context: Context, name: str, role: str) -> UserInfo:
    """Make an engineer an auditor, or the reverse. It holds from their next request."""
    if role not in ROLES:
        raise InputError(unknown("role", role, ROLES))
    with _changing(context, name) as (writer, account):
        if role not in PEOPLE or account.role not in PEOPLE:
            raise RefusedError("A program cannot become a person or change its role. Add a user.")
        writer.log("set role", None, user=account.name, role=role, was=account.role)
        account.role = role
        return _described(writer.session, account)


def remove_user(context: Context, name: str) -> UserInfo:
    """Remove a user with their tokens and sign-ins. The trail keeps what they did."""
    with _changing(context, name) as (writer, account):
        removed = _described(writer.session, account)
        for table in (SignIn, Token):
            writer.session.exec(delete(table).where(col(table.account) == account.name))
        writer.session.delete(account)
        writer.log("remove user", None, user=removed.name, tokens=[t.id for t in removed.tokens])
        return removed


def issue_token(context: Context, name: str, days: int | None = None) -> UserInfo:
    """Give a user one more token, which acts in their name and role, by default for a year."""
    with _changing(context, name) as (writer, account):
        return _described(writer.session, account, _issue(writer, account, days))


def revoke_token(context: Context, number: int) -> UserInfo:
    """End a token at once, and return its user."""
    with context.writing() as writer:
        token = writer.session.get(Token, number) if 0 < number <= LARGEST_ID else None
        if token is None:
            raise NotFoundError(f"There is no token {number}. `user list` shows them.")
        writer.session.delete(token)
        writer.log("revoke token", None, user=token.account, token=number)
        return _described(writer.session, writer.session.get_one(Account, token.account))


@contextmanager
def _changing(context: Context, name: str) -> Iterator[tuple[Writer, Account]]:
    with context.writing() as writer:
        account = writer.session.get(Account, account_name(name))
        if account is None:
            raise NotFoundError(unknown("user", name, writer.session.exec(select(Account.name))))
        yield writer, account


def _issue(writer: Writer, account: Account, days: int | None = None) -> str:
    expires = writer.now + timedelta(days=TOKEN_DAYS if days is None else days)
    secret, number = f"cbm_{new_secret()}", writer.next_id(Token)
    digest = digest_of(secret)
    token = Token(
        id=number, account=account.name, digest=digest, issued=writer.now, expires=expires
    )
    writer.session.add(token)
    until = expires.isoformat(timespec="seconds")
    writer.log("issue token", None, user=account.name, token=number, expires=until)
    return secret


def _described(session: Session, account: Account, token: str | None = None) -> UserInfo:
    own = session.exec(select(Token).where(Token.account == account.name).order_by(col(Token.id)))
    tokens = [TokenInfo(one.id, one.account, one.issued, one.expires) for one in own]
    return UserInfo(account.name, account.role, account.added, tokens, token)
