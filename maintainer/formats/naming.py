"""Matching the column names in a definition to a table's own."""

from collections.abc import Sequence

from maintainer.config import Condition, Definition
from maintainer.errors import SettingsError, list_faults, unknown
from maintainer.formats.cells.columns import find_column

ROLES = ("label", "id", "subject")


def respelled(
    definition: Definition, names: Sequence[str], source: str = "the definition"
) -> Definition:
    """Return the definition with each column spelled as in `names`, or name every unknown one."""
    faults: list[str] = []
    known = set(names)

    def column(setting: str, name: str) -> str:
        found = name if name in known else find_column(name, names)
        if found is None:
            faults.append(f"{setting}: {unknown('column', name, names)}")
        return found or name

    def conditions(setting: str, listed: Sequence[Condition]) -> tuple[Condition, ...]:
        return tuple(
            given.model_copy(update={"column": column(f"{setting}.{place}", given.column)})
            for place, given in enumerate(listed, 1)
        )

    roles = {role: column(role, name) for role in ROLES if (name := getattr(definition, role))}
    update = {
        **roles,
        "columns": {column("columns", name): kind for name, kind in definition.columns.items()},
        "missing": {column("missing", name): marks for name, marks in definition.missing.items()},
        "exact": tuple(column("exact", name) for name in definition.exact),
        "master_symptoms": conditions("master_symptoms", definition.master_symptoms),
        "protect": conditions("protect", definition.protect),
        "visit": definition.visit and column("visit", definition.visit),
    }
    for setting in ("solution", "outcome"):
        if section := getattr(definition, setting):
            own: dict[str, object] = {"columns": tuple(column(setting, n) for n in section.columns)}
            if setting == "outcome":
                own["acceptable"] = conditions("outcome.acceptable", section.acceptable)
            update[setting] = section.model_copy(update=own)
    for role in ROLES[1:]:
        if roles.get(role, "") == roles.get("label"):
            faults.append(f"{role}: {roles[role]!r} is the label. Name another column.")
    if faults:
        raise SettingsError(list_faults(f"Fix {source}", faults))
    return definition.model_copy(update=update)
