"""Measured, explained, approved and reversible deletion for case bases."""

lazy from maintainer.errors import MaintainerError
lazy from maintainer.estimators import CaseClassifier, CaseRetriever, CaseSelector
lazy from maintainer.workflow import Workspace

__all__ = ["CaseClassifier", "CaseRetriever", "CaseSelector", "MaintainerError", "Workspace"]
