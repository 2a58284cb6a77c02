"""Distance measures, and the one neighbour search.

`measure` has the interface, and `choice` picks a base's measure. `declared` turns settings into a
formula of `terms`, with the help of `hvdm`, `local`, `bayes` and `text`. `indexes` search under a
formula, on the compiled code in `kernels`, and `graph` caches what they find.
"""

from maintainer.similarity.choice import Heom, check_scan_size, check_similarity, measure_of
from maintainer.similarity.kernels.ranking import NO_ROW
from maintainer.similarity.measure import Index, Neighbours

__all__ = [
    "NO_ROW",
    "Heom",
    "Index",
    "Neighbours",
    "check_scan_size",
    "check_similarity",
    "measure_of",
]
