"""Writing a definition as TOML that explains itself."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit

from maintainer.config import Definition

# Each setting's remark and, where it is off by default, a value to show.
_REMARKS: dict[str, tuple[str, object]] = {
    "description": ("shown in reports", None),
    "simulated": ("no case is real; status, answers, reports and exports then say so", None),
    "label": ("the column that holds each case's solution", None),
    "id": ("the column that names each case; without one, cases are numbered", "case_id"),
    "subject": ("cases of one subject are held out together", "patient"),
    "exact": ("columns in which AA and Aa, or 1.1 and 1.10, differ", None),
    "policy": ("`maintainer policies` lists them", None),
    "objective": ('or "most-accurate", "budget:500", "budget:20%"', None),
    "auto_commit": ("commit a plan that passes the guards with no approval", None),
    "reading.encoding": ("for files not in UTF-8, UTF-16 or Windows-1252", "cp1250"),
    "reading.sheet": ("for workbooks with several tables", "Cases"),
    "reading.header": ("whether the first row names the columns", True),
    "reading.decimal": ("settles 1,234 where its column does not", ","),
    "reading.dates": ("settles 01/02/2024 where its column does not", "day-first"),
    "guards.recall_loss": ("of any class, if that is also more than one case", None),
    "guards.measurable_size": ("a smaller class is kept whole", None),
    "guards.class_floor": ("the fewest cases that any other class keeps", None),
    "guards.max_removed_share": ("by one plan; off unless set", 0.5),
    "guards.grace_days": ("newer cases stay; off unless set", 30),
    "guards.min_neighbours_kept": ("of a query's five nearest; off unless set", 0.5),
    "clustering.clusters": ('or a number, or "silhouette"', None),
    "similarity.measure": ('or "hvdm", "network", "local"', None),
    "visit": ("the number or date that orders a subject's cases", "visit_date"),
    "guards.error_loss": ("for numeric solutions, in % of their tolerance", None),
    "reasoner.kind": ('or "taxonomy", "rules"', None),
    "reasoner.votes": ('or "inverse-distance"', None),
    "reasoner.k": ("how many of the nearest cases vote", None),
    "evaluation.repeats": ("by default, chosen by the size of the base", 4),
}
_SECTIONS = {
    "columns": 'Each is "number", "category", "date", "text" or "ignore" (stored, not compared).',
    "missing": 'Further values that mean missing, such as: cholesterol = ["0"]',
    "similarity": "How cases are compared. It also takes, say: weights = {age = 2}",
    "reading": "How files are read.",
    "guards": "A plan that loses more percentage points than this is blocked.",
}
_CONDITIONS = {
    "master_symptoms": (
        "Signs that mark a case as typical of a disease. Tests: equals, one_of, above, below,\n"
        "# at_least, at_most, outside.",
        'column = "temperature"\n# above = 38',
    ),
    "protect": (
        "Cases that meet any of these conditions are never removed.",
        'column = "age"\n# below = 18',
    ),
}


def definition_toml(definition: Definition) -> str:
    """Return a definition's file. Settings left at their default appear as comments."""
    values = definition.model_dump(mode="json")
    defaults = Definition(label="").model_dump(mode="json")
    tables = [key for key, value in values.items() if isinstance(value, dict)]
    tables.sort(key=lambda key: [*_SECTIONS, key].index(key))
    first = ["description", "label", "id", "subject", "visit", "exact"]
    plain = {key: values[key] for key in (*first, *values) if key not in (*tables, *_CONDITIONS)}
    lines = ["# A setting behind # is optional, and shows its default or an example."]
    lines += _settings(plain, defaults, "")
    for key in tables:
        lines += ["", *([f"# {_SECTIONS[key]}"] if key in _SECTIONS else []), f"[{key}]"]
        lines += _settings(values[key], defaults[key] or {}, f"{key}.")
        if key == "guards" and not definition.guards.classes:
            lines.append("# classes.malignant = {recall_loss = 0}  # one class's own limits")
    for key, (remark, example) in _CONDITIONS.items():
        lines += ["", f"# {remark}"]
        for condition in values[key]:
            given = {test: value for test, value in condition.items() if value is not None}
            lines += [f"[[{key}]]", *_settings(given, {}, f"{key}.")]
        lines += [] if values[key] else [f"# [[{key}]]", f"# {example}"]
    return "\n".join([*lines, ""])


def _settings(values: Mapping[str, Any], defaults: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in values.items():
        remark, example = _REMARKS.get(prefix + key, ("", None)) if key in defaults else ("", None)
        if value == {} or (value is None and example is None):
            continue
        line = f"{tomlkit.key(key).as_string()} = {_spelled(example if value is None else value)}"
        line += f"  # {remark}" if remark else ""
        yield f"# {line}" if key in defaults and value == defaults[key] else line


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        given = {key: inner for key, inner in value.items() if inner is not None}
        return f"{{{', '.join(_settings(given, {}, ''))}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + "".join(f"    {_spelled(item)},\n" for item in value) + "]"
    return str(tomlkit.item(value).as_string())
