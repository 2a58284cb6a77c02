"""Distance measures, and the one neighbour search."""

from maintainer.similarity.heom import Heom, HeomIndex
from maintainer.similarity.measure import NO_ROW, Index, Measure, Neighbours

__all__ = ["NO_ROW", "Heom", "HeomIndex", "Index", "Measure", "Neighbours"]
