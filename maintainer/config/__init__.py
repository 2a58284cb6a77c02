"""Settings, checked for shape."""

from maintainer.config.conditions import Condition
from maintainer.config.definition import (
    Clustering,
    ColumnType,
    Definition,
    Evaluation,
    Reading,
    Reasoning,
    ScanSettings,
)
from maintainer.config.guards import ClassGuards, Guards
from maintainer.config.loading import Settings, checked, parse_toml
from maintainer.config.objective import Objective

__all__ = [
    "ClassGuards",
    "Clustering",
    "ColumnType",
    "Condition",
    "Definition",
    "Evaluation",
    "Guards",
    "Objective",
    "Reading",
    "Reasoning",
    "ScanSettings",
    "Settings",
    "checked",
    "parse_toml",
]
