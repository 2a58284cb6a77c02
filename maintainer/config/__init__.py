"""Settings, checked for shape."""

from maintainer.config.conditions import Condition
from maintainer.config.definition import (
    Clustering,
    ColumnType,
    Definition,
    Evaluation,
    Reading,
    ScanSettings,
)
from maintainer.config.guards import ClassGuards, Guards
from maintainer.config.loading import Settings, checked, parse_toml
from maintainer.config.objective import Objective
from maintainer.config.reasoner import Reasoning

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
