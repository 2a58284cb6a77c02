"""What a step returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maintainer.arrays import Ints


@dataclass(frozen=True, eq=False)
class Removals:
    """Rows in order of removal. Left to itself, the step removes the first `cut`.

    `reasons` are templates over `numbers`, and `codes` picks one for each row; both arrays
    span all the neighbourhood's rows. Only a final plan's reasons are ever worded.
    """

    order: Ints
    cut: int
    reasons: tuple[str, ...]
    numbers: dict[str, NDArray[Any]] = field(default_factory=dict)
    codes: Ints | None = None

    @classmethod
    def of(cls, order: Ints, reason: str, **numbers: NDArray[Any]) -> Removals:
        """Remove all of `order`, for one reason."""
        return cls(order, len(order), (reason,), numbers)

    def worded(self, rows: Ints) -> list[str]:
        codes = np.zeros(len(rows), int) if self.codes is None else self.codes[rows]
        columns = [column[rows].tolist() for column in self.numbers.values()]
        return [
            self.reasons[code].format(**dict(zip(self.numbers, values, strict=True)))
            for code, *values in zip(codes.tolist(), *columns, strict=True)
        ]


def ranked(rows: Ints, *keys: NDArray[Any]) -> Ints:
    """Sort rising rows by each key in turn; the keys span all rows. Ties stay in id order."""
    return rows[np.lexsort([key[rows] for key in reversed(keys)])]
