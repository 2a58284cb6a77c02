"""The notifications that are true now, read from the record, and where each has been sent.

A notification stands for as long as it is true. Its key is then forgotten, so trouble that comes
back is sent again. None holds a case's id, label or values.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import quote

from maintainer.store import notices, records
from maintainer.wording import moment
from maintainer.workflow.bases.settings import last_sound_definition
from maintainer.workflow.bases.status import status
from maintainer.workflow.context import Context
from maintainer.workflow.results import BaseStatus
from maintainer.workflow.users.accounts import expiring_tokens

AUTO_COMMIT_TIME = timedelta(minutes=10)  # a plan that is about to commit itself is not announced
REMINDER = timedelta(days=7)  # before a token expires
_FAILING = "failing/"
_SEE_LOG = "The daemon's log says why."


@dataclass(frozen=True)
class Notification:
    """One message. `page` is its path in the review app."""

    key: str
    title: str
    body: str
    page: str = "/"
    is_failure: bool = True


def standing(context: Context, faulty_files: Sequence[str]) -> list[Notification]:
    """Return all that is true now."""
    with context.store.reading() as session:
        failing = notices.keys(session, _FAILING)
    advice = "`maintainer schedule` shows it."
    found = [
        Notification(f"settings/{file}", f"{file} has a fault", advice) for file in faulty_files
    ]
    if f"{_FAILING}backup" in failing:
        found.append(Notification("backup", "The backup failed", _SEE_LOG))
    for base in status(context, []):
        found += _troubles(base, f"{_FAILING}publish/{base.base}" in failing)
        found += _waiting_plan(context, base)
    return found + about_tokens(context)


def about_tokens(context: Context) -> list[Notification]:
    """Return one for each token near its end. It is new again a week before, and at the end."""
    now, found = context.clock(), []
    for token in expiring_tokens(context):
        expires = token.expires or now
        stage = "expired" if expires <= now else "near" if expires - now <= REMINDER else "coming"
        tense = "expired" if stage == "expired" else "expires"
        title = f"Token {token.id} of {token.user} {tense} on {moment(expires)}"
        body = (
            f"Give its application a new one from `maintainer user token {token.user}`, "
            f"and then run `maintainer user revoke {token.id}`."
        )
        found.append(Notification(f"token/{token.id}/{stage}", title, body))
    return found


def unsent(
    context: Context, destination: str, current: Sequence[Notification]
) -> list[Notification]:
    """Return the notifications that a destination has not had, and forget those now untrue."""
    by_key = {_sent_key(destination, notification.key): notification for notification in current}
    with context.store.reading() as session:
        sent = notices.keys(session, _sent_key(destination, ""))
    if passed := sent - by_key.keys():
        with context.store.writing() as session:
            notices.forget(session, passed)
    return [notification for key, notification in by_key.items() if key not in sent]


def mark_sent(context: Context, destination: str, notification: Notification) -> None:
    """Remember that a destination has had a notification."""
    with context.store.writing() as session:
        notices.remember(session, _sent_key(destination, notification.key), context.clock())


def note_failing(context: Context, work: str, *, failed: bool) -> None:
    """Remember whether `backup` or `publish/BASE` is failing, which a killed one cannot record."""
    key = _FAILING + work
    with context.store.reading() as session:
        if (key in notices.keys(session, key)) == failed:
            return
    with context.store.writing() as session:
        if failed:
            notices.remember(session, key, context.clock())
        else:
            notices.forget(session, [key])


def _sent_key(destination: str, key: str) -> str:
    return f"told/{destination}/{key}"


def _troubles(base: BaseStatus, publish_is_failing: bool) -> Iterator[Notification]:
    name, page = base.base, f"/bases/{quote(base.base)}"
    if base.failure:
        yield Notification(
            f"scan/{name}/{base.failure}", f"{name}: the scan failed", base.failure, page
        )
    if base.publish_error or publish_is_failing:
        body = f"{base.publish_error or _SEE_LOG} It will be tried again."
        yield Notification(f"publish/{name}", f"{name}: publishing failed", body, page)
    if base.source_quiet and (changed := base.source_changed_at):
        body = f"No scan has found a change in it since {moment(changed)}."
        yield Notification(
            f"source/{name}/{changed}", f"{name}: the source has gone quiet", body, page
        )


def _waiting_plan(context: Context, base: BaseStatus) -> Iterator[Notification]:
    if base.plan is None:
        return
    with context.store.reading() as session:
        record = records.plan_numbered(session, base.plan)
        automatic = last_sound_definition(session, context.layout, record.base).auto_commit
    plan = record.plan
    if automatic and not plan.blocked and context.clock() - plan.at < AUTO_COMMIT_TIME:
        return
    state = "is blocked" if plan.blocked else "waits for review"
    body = f"It takes {plan.before:,} active cases to {plan.after:,}, by {plan.policy}."
    if plan.blocked:
        body += " It fails a guard, so it needs a written override."
    if base.stale:
        body += " It no longer holds, and the next scan replaces it."
    yield Notification(
        key=f"plan/{plan.run_id}/{state}",  # by scan, so that a veto sends no second one
        title=f"{base.base}: plan {plan.id} {state}",
        body=f"{body} Review it with `maintainer show {plan.id}`.",
        page=f"/plans/{plan.id}",
        is_failure=False,
    )
