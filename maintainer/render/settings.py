"""Settings as a report shows them: ready to paste, and naming no patient."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from maintainer.config import Condition, ScanSettings

# A rule that protects cases may spell out a patient's id, and a URL a password.
PRIVATE = {"protect", "source", "target", "schedule"}


def public_settings(settings: ScanSettings) -> dict[str, Any]:
    """Return the settings that a report may hold, defaults included."""
    return settings.model_dump(mode="json", exclude=PRIVATE, exclude_none=True)


def settings_toml(settings: ScanSettings) -> str:
    """Return the public settings as they would stand in a base's definition."""
    given = public_settings(settings).items()
    return tomlkit.dumps({name: value for name, value in given if value not in ("", [], {})})


def symptoms_toml(symptoms: Sequence[Condition]) -> str:
    """Return `[[master_symptoms]]` tables, to paste at the end of a base's definition."""
    tables = [symptom.model_dump(mode="json", exclude_none=True) for symptom in symptoms]
    return tomlkit.dumps({"master_symptoms": tables})
