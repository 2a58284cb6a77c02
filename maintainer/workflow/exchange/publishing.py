"""Replacing a base's target with its latest revision. A failure is recorded, never raised."""

import json
import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from maintainer.config.links import Target
from maintainer.errors import SettingsError
from maintainer.files import drafting, put_in_place
from maintainer.store import records
from maintainer.store.outside import LinkError, replace_table
from maintainer.store.tables import Base, Publication, Revision
from maintainer.workflow.bases import settings
from maintainer.workflow.context import Context
from maintainer.workflow.exchange import links
from maintainer.workflow.failures import full_message
from maintainer.workflow.results import Published
lazy from maintainer import formats
lazy from maintainer.workflow.exchange.exporting import as_sql_rows, served_cases
lazy from maintainer.workflow.exchange.overwriting import is_export, may_replace

_CLAIMED = 0  # in place of a revision


def publish(context: Context, names: list[str], *, take_over: bool) -> list[Published]:
    """Bring the targets of some bases, or of all, up to date."""
    with context.store.reading() as session:
        bases = records.bases_named(session, names)
    return [done for base in bases if (done := publish_base(context, base, take_over))]


def publish_base(context: Context, base: Base, take_over: bool = False) -> Published | None:
    """Publish a base if it has a target. Those who wait for their turn may find it done."""
    try:
        target = settings.definition_on_disk(context.layout, base.name).target
    except SettingsError as error:
        with context.store.reading() as session:
            if not settings.last_sound_definition(session, context.layout, base).target:
                return None
        return _record_failure(context, base, error)
    if target is None:
        return None
    with context.lock("publish", base.name):
        try:
            return _publish(context, base, target, take_over)
        except Exception as error:
            return _record_failure(context, base, error)


def is_behind(context: Context, name: str) -> bool:
    """Tell whether a base has a target that may not hold its latest revision."""
    with context.store.reading() as session:
        base = records.base_named(session, name)
        target = settings.last_sound_definition(session, context.layout, base).target
        last, latest = session.get(Publication, base.id), records.latest_revision(session, base.id)
    try:
        return target is not None and not _holds(context, target, last, latest)
    except SettingsError:  # publishing puts it on record
        return True


def _holds(context: Context, target: Target, last: Publication | None, revision: Revision) -> bool:
    name, place = links.target_name(context.layout, target), links.place_of(context.layout, target)
    if last is None or (isinstance(place, Path) and not place.exists()):
        return False
    return (last.target, last.revision, last.error) == (name, revision.number, "")


def _publish(context: Context, base: Base, target: Target, take_over: bool) -> Published:
    name, place = links.target_name(context.layout, target), links.place_of(context.layout, target)
    with context.store.reading() as session:
        revision = records.latest_revision(session, base.id)
        last = session.get(Publication, base.id)
    if _holds(context, target, last, revision):
        return Published(base.name, "current", revision.number)
    if why := links.why_not_target(context, base.name, target):
        raise LinkError(why)
    if last and last.target == name and last.revision is None and not take_over:
        raise LinkError(
            f"This workspace is a copy, and its original published to {name}. If the original is "
            f"out of use, run `publish {base.name} --take-over`."
        )
    context.progress(f"Publishing {base.name}", 0, 0)
    if target.table:
        _replace_table(context, base, revision, target, target.table)
    elif isinstance(place, Path):
        own = last if last and last.target == name else None
        if own is None or own.revision == _CLAIMED:
            _claim(context, base, name, place.resolve(), own)
        _replace_file(context, base, revision, place.resolve())
    with context.writing() as writer:
        done = Publication(base_id=base.id, target=name, revision=revision.number, at=writer.now)
        writer.session.merge(done)
        writer.log("publish", base.name, revision=revision.number, target=name)
    return Published(base.name, "published", revision.number)


def _claim(
    context: Context, base: Base, name: str, file: Path, earlier: Publication | None
) -> None:
    """Make a file the base's own before its first publish, unless it is someone else's.

    A kill may leave the old cases beside the new scaling, which would pass for an edited export.
    So a claim holds for as long as the file stays unchanged.
    """
    if not file.exists():
        return
    changed_at = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    if earlier and earlier.at == changed_at:
        return
    if not may_replace(file, is_export):
        raise LinkError(
            f"The target {file} exists and was not published from this base, so it is left alone. "
            "Move it away or empty it, or name another."
        )
    with context.writing() as writer:
        claim = Publication(base_id=base.id, target=name, revision=_CLAIMED, at=changed_at)
        writer.session.merge(claim)


def _replace_file(context: Context, base: Base, revision: Revision, file: Path) -> None:
    """Write beside the file and rename. Whoever could read the old one can read the new."""
    try:
        formats.check_target(file)
    except ValueError as error:
        raise LinkError(str(error)) from None
    with drafting(file) as folder:
        folder.mkdir()  # the files need their own names: an ARFF relation is called after its file
        written = formats.write_table(folder / file.name, *served_cases(context, base, revision))
        for draft in reversed(written):
            _share_like(file, draft)
            put_in_place(draft, file.with_name(draft.name))
    if len(written) == 1:
        formats.scaling_file(file).unlink(missing_ok=True)


def _share_like(old: Path, new: Path) -> None:
    if not old.exists():
        return
    if hasattr(os, "chown"):
        os.chown(new, -1, old.stat().st_gid)
        with suppress(PermissionError):  # only root can give a file away
            os.chown(new, old.stat().st_uid, -1)
    shutil.copymode(old, new)


def _replace_table(
    context: Context, base: Base, revision: Revision, target: Target, name: str
) -> None:
    table, definition, scaling = served_cases(context, base, revision)
    about = (base.name, revision.number, json.dumps(scaling))
    place = links.place_of(context.layout, target)
    replace_table(place, name, *as_sql_rows(table, definition), about)


def _record_failure(context: Context, base: Base, error: Exception) -> Published:
    """Store what is safe to store. A failure that repeats is logged once."""
    cause = _safely_worded(error)
    with context.writing() as writer:
        last = writer.session.get(Publication, base.id) or Publication(base_id=base.id)
        if last.error != cause:
            last.error = cause
            writer.session.add(last)
            writer.log("publish", base.name, cause, status="failed")
    return Published(base.name, "failed", last.revision or None, cause, full_message(error))


def _safely_worded(error: Exception) -> str:
    if isinstance(error, LinkError):
        return str(error)
    if isinstance(error, OSError):
        return f"Cannot write the target: {error.strerror}."
    if isinstance(error, SettingsError):
        return "Publishing failed on a fault in the settings."
    return f"Publishing failed with {type(error).__name__}."
