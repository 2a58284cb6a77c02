"""From the labels that estimators are given to codes."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from maintainer.arrays import Ints
from maintainer.errors import InputError


def encode_labels(y: Any, rows: int, *, is_sampler: bool) -> tuple[NDArray[Any], Ints]:
    """Return the sorted classes and each row's code. A sampler also takes one-hot rows."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    y = check_array(y, ensure_2d=False, dtype=None, ensure_all_finite=False, input_name="y")
    if y.ndim == 2 and y.shape[1] > 1:
        if not is_sampler or not (np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all()):
            raise InputError("Multilabel and multioutput targets are not supported.")
        y = y.argmax(axis=1)
    y = column_or_1d(y, warn=not is_sampler)
    if len(y) != rows:
        raise InputError(f"X and y have inconsistent numbers of samples: {rows} and {len(y)}.")
    if pd.isna(y).any():
        raise InputError("Input y contains NaN. Leave out the rows that have no label.")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    return classes, codes
