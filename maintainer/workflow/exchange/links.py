"""Where sources and targets are, and keeping what we write away from what we must not touch."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from maintainer.config import Definition
from maintainer.config.links import Link, Source, Target
from maintainer.errors import InputError, SettingsError
from maintainer.files import is_same_file
from maintainer.store import records
from maintainer.store.addresses import Address, address_of, shown
from maintainer.workflow.bases import settings
from maintainer.workflow.context import Context
from maintainer.workflow.layout import Layout


def place_of(layout: Layout, link: Link) -> Address:
    """Return a link's file or database."""
    if link.file:
        return layout.root / Path(link.file).expanduser()
    return address_of(link.database, link.database_env, layout.root)


def target_name(layout: Layout, target: Target) -> str:
    """Name a target, with no password."""
    place = shown(place_of(layout, target))
    return f"table {target.table} of {place}" if target.table else place


def require_writable(context: Context, file: Path) -> None:
    """Refuse to write over a file of the workspace's own, or any base's source or target."""
    if context.layout.holds(file):
        raise InputError(f"Cannot write {file}: that place is the workspace's own.")
    for name, link, place in _links(context):
        if _is_same(file, place):
            role = "source" if isinstance(link, Source) else "target"
            raise InputError(f"Cannot write {file}: it is the {role} of {name}.")


def why_not_target(context: Context, name: str, target: Target) -> str | None:
    """Say what publishing a base would overwrite or feed back into, if anything."""
    place = place_of(context.layout, target)
    if isinstance(place, Path) and context.layout.holds(place):
        return "The target is a file of the workspace's own."
    for other, link, taken in _links(context):
        if not _is_same(place, taken):
            continue
        if isinstance(link, Source) and (isinstance(place, Path) or _reads(link, target)):
            return f"The target is the source of {other}, and a source is never written to."
        if isinstance(link, Target) and other != name and link.table == target.table:
            return f"The target is also the target of {other}."
    return None


def _reads(source: Source, target: Target) -> bool:
    word = rf"(?<!\w){re.escape(target.table or '')}(?!\w)"
    return re.search(word, source.query or "", re.IGNORECASE) is not None


def _is_same(one: Address, other: Address) -> bool:
    if not (isinstance(one, Path) and isinstance(other, Path)):
        return shown(one) == shown(other)
    return is_same_file(one, other)


def _links(context: Context) -> Iterator[tuple[str, Link, Address]]:
    for name, definition in _definitions(context).items():
        for link in filter(None, (definition.source, definition.target)):
            with suppress(SettingsError):  # its own base's scan reports that
                yield name, link, place_of(context.layout, link)


def _definitions(context: Context) -> dict[str, Definition]:
    with context.store.reading() as session:
        return {
            base.name: settings.last_sound_definition(session, context.layout, base)
            for base in records.all_bases(session)
        }
