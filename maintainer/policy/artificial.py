"""Artificial cases that a plan leaves active. They are no evidence, but they answer queries."""

from dataclasses import dataclass

import numpy as np

from maintainer.arrays import Mask
from maintainer.cases import Cases


@dataclass(frozen=True, eq=False)
class StayingArtificial:
    """They take part in every test, for a few can swamp the real cases that a plan keeps."""

    cases: Cases  # all the base's
    stays: Mask

    def after(self, real: Cases) -> Cases:
        """Return some real cases, followed by the artificial ones that stay."""
        rows = np.flatnonzero(np.isin(self.cases.numbers, real.numbers))
        return self.cases.take(np.append(rows, np.flatnonzero(self.stays)))
