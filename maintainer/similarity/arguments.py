"""What every search checks and tidies first. Kernels check no bounds, so faults must stop here."""

from typing import Any

import numpy as np

from maintainer.arrays import Floats, Ints, Mask
from maintainer.cases import Cases
from maintainer.errors import InputError, LimitError
from maintainer.similarity.kernels.ranking import MOST_ROWS


def check_cases(cases: Cases) -> None:
    """Refuse cases that no index can hold."""
    if len(cases) > MOST_ROWS:
        raise LimitError(f"A search takes at most {MOST_ROWS:,} cases, not {len(cases):,}.")
    if not cases.features:
        raise InputError("The cases have no feature to measure distance on.")


def check_search(
    shape: tuple[int, ...], queries: Floats, among: Mask | None, skip: Ints | None
) -> None:
    """Check a search of cases whose values have this shape."""
    cases, features = shape
    if queries.ndim != 2 or queries.shape[1] != features:
        raise InputError(f"Queries need {features} columns, but have shape {queries.shape}.")
    if among is not None and (among.shape != (cases,) or among.dtype != bool):
        raise InputError(f"`among` must be a mask over the {cases} cases.")
    if skip is not None and skip.shape != (len(queries),):
        raise InputError(f"`skip` must hold one row for each of the {len(queries)} queries.")


def plain(array: Any, dtype: type) -> Any:
    """Give kernels one kind of array, for each other kind would compile them anew."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()
