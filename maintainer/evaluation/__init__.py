"""Holding cases out, and comparing two bases on them."""

from maintainer.evaluation.folds import Design, Split
from maintainer.evaluation.scores import ACCURACY, BALANCED, RECALLS, Scores, score

__all__ = ["ACCURACY", "BALANCED", "RECALLS", "Design", "Scores", "Split", "score"]
