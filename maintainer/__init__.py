"""Measured, explained, approved and reversible deletion for case bases."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from maintainer.errors import MaintainerError
    from maintainer.estimators import CaseClassifier, CaseRetriever, CaseSelector
    from maintainer.workflow import Workspace

__all__ = ["CaseClassifier", "CaseRetriever", "CaseSelector", "MaintainerError", "Workspace"]

_HOMES = {
    "CaseClassifier": "estimators",
    "CaseRetriever": "estimators",
    "CaseSelector": "estimators",
    "MaintainerError": "errors",
    "Workspace": "workflow",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that light commands load neither numba nor scikit-learn."""
    if name not in _HOMES:
        raise AttributeError(f"module 'maintainer' has no attribute {name!r}")
    return getattr(import_module(f"maintainer.{_HOMES[name]}"), name)
