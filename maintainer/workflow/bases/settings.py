"""A base's definition file: reading it, and putting each edit on record."""

import hashlib
import json
from contextlib import suppress

from sqlmodel import Session

from maintainer.config import Definition, Guards, checked
from maintainer.config.links import Source
from maintainer.config.loading import dotted_items, read_toml
from maintainer.errors import SettingsError
from maintainer.policy.catalogue import Catalogue, Policy, find_policy
from maintainer.store import records
from maintainer.store.addresses import shown
from maintainer.store.tables import Base, StoredDefinition
from maintainer.store.trail import Writer
from maintainer.workflow.layout import Layout

_MAY_HOLD_VALUES = ("description", "missing", "protect", "master_symptoms", "outcome", "source")
_LONGEST_QUOTED = 100
_NO_BEARING_ON_PLANS = ("description", "schedule", "target")


def definition_on_disk(layout: Layout, name: str) -> Definition:
    """Return what `bases/NAME.toml` says now."""
    file = layout.definition(name)
    definition = checked(Definition, read_toml(file), str(file))
    if definition.source and not definition.id:
        raise SettingsError(
            f"Fix {file}: a source's rows are matched by id, and this base has no id column. "
            "Import it under a new name with --id, or add its cases with `retain`."
        )
    return definition


def last_sound_definition(session: Session, layout: Layout, base: Base) -> Definition:
    """Return what the file says now or, if it is faulty, what it was last found to say."""
    with suppress(SettingsError):
        return definition_on_disk(layout, base.name)
    return recorded_definition(session, base)


def recorded_definition(session: Session, base: Base) -> Definition:
    """Return what the file was last found to say."""
    return Definition.model_validate_json(records.latest_definition(session, base.id).content)


def for_record(definition: Definition) -> Definition:
    """Return a definition without passwords, and with a digest for a query, which may name ids."""
    links = {}
    for role in ("source", "target"):
        if (link := getattr(definition, role)) is None:
            continue
        private = {"database": shown(link.database)} if link.database else {}
        if query := getattr(link, "query", None):
            private["query"] = hashlib.sha256(query.encode()).hexdigest()
        links[role] = link.model_copy(update=private)
    return definition.model_copy(update=links)


def stored_definition(session: Session, definition_id: int) -> Definition:
    """Return a definition as it once stood."""
    stored = records.referred_to(session, StoredDefinition, definition_id)
    return Definition.model_validate_json(stored.content)


def store_definition(writer: Writer, base: Base, definition: Definition) -> int:
    """Store and seal a definition, and return its id."""
    content = for_record(definition).model_dump_json()
    stored = StoredDefinition(id=writer.next_id(StoredDefinition), base_id=base.id, content=content)
    writer.add(stored)
    return stored.id


def plan_alike(stored: Definition, on_disk: Definition) -> bool:
    """Tell whether two definitions mean the same to a plan."""
    now = for_record(on_disk)
    return stored.model_copy(update={n: getattr(now, n) for n in _NO_BEARING_ON_PLANS}) == now


def edits(earlier: Definition, later: Definition) -> list[str]:
    """Word what changed, leaving out any value that a case might hold."""
    old, new = (
        dict(dotted_items(one.model_dump(mode="json"))) for one in (earlier, for_record(later))
    )
    return [
        f"{name} changed{_columns_tested(new.get(name))}"
        if name.partition(".")[0] in _MAY_HOLD_VALUES
        else f"{name} went from {_worded(old.get(name))} to {_worded(new.get(name))}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def loosened(earlier: Definition | None, later: Definition) -> list[str]:
    """Word each safeguard that allows more than it did, or than the defaults do."""
    found = later.guards.loosened_from(earlier.guards if earlier else Guards())
    found += lost_protection(earlier, later) if earlier else []
    if earlier and later.auto_commit and not earlier.auto_commit:
        found.append("auto_commit was turned on, so plans are committed without a person")
    if earlier and earlier.subject and not later.subject:
        found.append("subject was dropped, so one subject's cases may now test each other")
    if earlier and earlier.solution:
        limits = later.solution and later.solution.by_column
        for name, was_allowed in earlier.solution.by_column.items():
            if not limits or limits.get(name, float("inf")) > was_allowed:
                found.append(f"the tolerance of {name} was raised or dropped")
    if source := later.source:
        was = earlier.source if earlier and earlier.source else Source.model_construct()
        for name in ("max_vanished_share", "max_revised_share"):
            old, new = getattr(was, name), getattr(source, name)
            found += [f"{name} went from {old:g} to {new:g}"] * (new > old)
    return found


def lost_protection(earlier: Definition, later: Definition) -> list[str]:
    """Word, once for each column, the `protect` rules that no longer stand as they did."""
    columns = dict.fromkeys(rule.column for rule in earlier.protect if rule not in later.protect)
    return [f"a rule that protected cases by {column} was changed or dropped" for column in columns]


def policy_digests(catalogue: Catalogue, name: str) -> str:
    """Digest each policy that a scan under this name may run, as JSON."""
    used = [name, *find_policy(catalogue, name).competitors]
    return json.dumps({key: _digest(catalogue[key]) for key in used}, sort_keys=True)


def edited_policies(catalogue: Catalogue, name: str, digests: str) -> list[str]:
    """Name the policies that were added, changed or removed since `policy_digests`."""
    old = json.loads(digests)
    new = json.loads(policy_digests(catalogue, name)) if name in catalogue else {}
    return sorted(key for key in old | new if old.get(key) != new.get(key))


def _digest(policy: Policy) -> str:
    meaning = policy.model_dump_json(exclude={"description", "source"})
    return hashlib.sha256(meaning.encode()).hexdigest()


def _columns_tested(setting: object) -> str:
    if not isinstance(setting, list):
        return ""
    columns = [rule["column"] for rule in setting if isinstance(rule, dict)]
    return f"; it now tests {', '.join(columns)}" if columns else ""


def _worded(value: object) -> str:
    """Name a long text, such as a network, by its digest. The stored definition has it whole."""
    if isinstance(value, str) and len(value) > _LONGEST_QUOTED:
        digest = hashlib.sha256(value.encode()).hexdigest()
        return f"a text of {len(value):,} characters with SHA-256 {digest}"
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)
