"""From the DataFrames and arrays that estimators are given to cases and queries."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils.validation import validate_data

from maintainer.arrays import Floats, Ints
from maintainer.cases import UNLABELLED, Cases, Feature
from maintainer.errors import InputError

CATEGORY_KINDS = {"categorical", "string", "bytes", "boolean"}
MOMENT_KINDS = {"datetime64", "datetime", "date"}


@dataclass(frozen=True)
class FrameColumn:
    """Where a feature stands in X and, for a category, the code of each value seen at fit."""

    name: str
    position: int
    codes: dict[Hashable, int] | None

    @property
    def feature(self) -> Feature:
        return Feature(self.name, None if self.codes is None else tuple(map(str, self.codes)))

    def encode(self, cells: pd.Series[Any]) -> Floats:
        """Return numbers or codes, NaN where missing. An unseen category matches no case."""
        if self.codes is None:
            return _numbers(self.name, cells)
        places, distinct = pd.factorize(cells)
        codes = [self.codes.get(value, len(self.codes)) for value in distinct]
        return np.array([*codes, np.nan])[places]


@dataclass(frozen=True)
class Encoding:
    """The columns that an estimator was fitted on, in the order of `Cases.features`.

    Categoricals, strings and booleans are categories. Numbers, dates and durations are numbers.
    """

    columns: tuple[FrameColumn, ...]

    @classmethod
    def learn(cls, frame: pd.DataFrame) -> Encoding:
        names = _names(frame)
        order = sorted(range(len(names)), key=lambda i: (names[i].casefold(), names[i]))
        plain = _plain_numbers(frame)
        codes = {i: _codes(frame.iloc[:, i]) for i in order if not plain[i]}
        return cls(tuple(FrameColumn(names[i], i, codes.get(i)) for i in order))

    def values(self, frame: pd.DataFrame) -> Floats:
        """Encode queries, to be measured against `cases`."""
        plain, block = _plain_numbers(frame), None
        if all(plain):  # as one block, for pandas is slow to hand out a column
            block = frame.to_numpy(np.float64).T
        by_feature = np.empty((len(self.columns), len(frame)))
        for cells, column in zip(by_feature, self.columns, strict=True):
            if block is not None and column.codes is None:
                cells[:] = block[column.position]
            else:
                cells[:] = column.encode(frame.iloc[:, column.position])
            if np.isinf(cells).any():
                raise InputError(f"Column {column.name!r} holds infinity. Write it as NaN.")
        return np.ascontiguousarray(by_feature.T)

    def cases(
        self, frame: pd.DataFrame, classes: Sequence[str] = (), labels: Ints | None = None
    ) -> Cases:
        """Encode a case a row. `labels` are codes into `classes`, which `Cases.build` reorders."""
        features = [column.feature for column in self.columns]
        labels = np.full(len(frame), UNLABELLED) if labels is None else labels
        return Cases.build(features, self.values(frame), classes, labels)


def checked_frame(estimator: Any, X: Any, *, reset: bool) -> pd.DataFrame:
    """Check X as scikit-learn does. With `reset`, as at fit, note its width and column names."""
    if isinstance(X, pd.DataFrame):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        if X.empty:
            raise InputError(f"X has the shape {X.shape}. It needs at least one row and column.")
        return X
    # NumPy would turn the numbers of a list into text if any cell were text.
    dtype = object if isinstance(X, list | tuple) else None
    array = validate_data(estimator, X, reset=reset, dtype=dtype, ensure_all_finite=False)
    return pd.DataFrame(array, copy=False)


def _names(frame: pd.DataFrame) -> list[str]:
    """Name unnamed columns so that they sort as they stand."""
    if not all(isinstance(name, str) for name in frame.columns):
        width = len(str(frame.shape[1] - 1))
        return [f"x{position:0{width}}" for position in range(frame.shape[1])]
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"X has more than one column named {repeated!r}. Rename or drop one.")
    return list(frame.columns)


def _plain_numbers(frame: pd.DataFrame) -> list[bool]:
    return [isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes]


def _codes(cells: pd.Series[Any]) -> dict[Hashable, int] | None:
    if infer_dtype(cells) not in CATEGORY_KINDS:
        return None
    seen = sorted(cells.unique(), key=str)
    return {value: code for code, value in enumerate(v for v in seen if not pd.isna(v))}


def _numbers(name: str, cells: pd.Series[Any]) -> Floats:
    kind = infer_dtype(cells)
    if kind == "complex":
        raise InputError(f"Complex data not supported, but column {name!r} holds some.")
    if kind in MOMENT_KINDS:
        cells = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC")
    if cells.dtype.kind == "m":
        cells = pd.Series(cells.to_numpy() / np.timedelta64(1, "s"))
    try:
        numbers: Floats = cells.to_numpy(np.float64, na_value=np.nan)
    except ValueError as error:
        raise InputError(
            f"Column {name!r} is taken as numbers but holds text ({error}). "
            "Write a missing value as NaN, or make the column a category."
        ) from error
    return numbers
