"""Passwords, tokens and sign-ins: telling who is asking."""

import hashlib
import secrets
import threading
import unicodedata
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete
from sqlmodel import col, select

from maintainer.errors import InputError
from maintainer.store.accounts import Account, SignIn, Token
from maintainer.store.trail import Actor
from maintainer.workflow.context import Context

SHORTEST_PASSWORD = 8
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each hash takes 64 MB


@dataclass(frozen=True)
class User:
    """Someone who has proved who they are."""

    name: str
    role: str


def account_name(typed: str) -> str:
    """Spell a name as it is stored, so that `Ada` and `ada` are one user."""
    return unicodedata.normalize("NFKC", typed).strip().casefold()


def new_secret() -> str:
    """Return 256 random bits as text."""
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """Hash a random secret. It is too long to guess, so the hash need not be slow."""
    return hashlib.sha256(secret.encode()).hexdigest()


def hashed(password: str) -> str:
    """Hash a new password with Argon2id."""
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _HASHER.hash(unicodedata.normalize("NFKC", password))


def sign_in(context: Context, name: str, password: str, hours: float) -> str | None:
    """Return the secret of a new sign-in, or None if the name or the password is wrong."""
    name = account_name(name)
    with context.store.reading() as session:
        account = session.get(Account, name) if name.isprintable() else None
    checked = account.password_hash if account else None
    # An unknown name takes as long to refuse as a wrong password.
    if not _matches(checked or _decoy(), password):
        return None
    with replace(context, actor=Actor(name, "web")).writing() as writer:
        account = writer.session.get(Account, name)
        if account is None or account.password_hash != checked:
            return None
        secret, expires = new_secret(), writer.now + timedelta(hours=hours)
        writer.session.exec(delete(SignIn).where(col(SignIn.expires) <= writer.now))
        writer.session.add(SignIn(digest=digest_of(secret), account=name, expires=expires))
        writer.log("sign in", None, role=account.role)
    return secret


def sign_out(context: Context, secret: str) -> None:
    """End a sign-in, so that a copy of its cookie is worthless."""
    with context.writing() as writer:
        writer.session.exec(delete(SignIn).where(col(SignIn.digest) == digest_of(secret)))


def holder_of(context: Context, kind: type[Token] | type[SignIn], secret: str) -> User | None:
    """Return the user of a token or sign-in that still holds."""
    query = select(Account, kind.expires).join(kind, col(kind.account) == Account.name)
    with context.store.reading() as session:
        found = session.exec(query.where(kind.digest == digest_of(secret))).first()
    if found is None:
        return None
    account, expires = found
    return None if expires and expires <= context.clock() else User(account.name, account.role)


def log_denial(context: Context, attempted: str, why: str) -> None:
    """Put on record that a user tried what their role does not allow."""
    with context.writing() as writer:
        writer.log("refuse", None, why, attempted=attempted)


def _matches(password_hash: str, password: str) -> bool:
    try:
        with _HASHING:
            return _HASHER.verify(password_hash, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    with _HASHING:
        return hashed(new_secret())
