"""Distance measures, and the one neighbour search."""

from maintainer.similarity.choice import check_similarity, measure_of
from maintainer.similarity.heom import Heom, HeomIndex
from maintainer.similarity.measure import NO_ROW, Index, Measure, Neighbours

__all__ = [
    "NO_ROW",
    "Heom",
    "HeomIndex",
    "Index",
    "Measure",
    "Neighbours",
    "check_similarity",
    "measure_of",
]
