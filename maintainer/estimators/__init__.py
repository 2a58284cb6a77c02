"""scikit-learn adapters."""

from maintainer.estimators.classifier import CaseClassifier
from maintainer.estimators.retriever import CaseRetriever
from maintainer.estimators.selector import BlockedPlanWarning, CaseSelector

__all__ = ["BlockedPlanWarning", "CaseClassifier", "CaseRetriever", "CaseSelector"]
