"""What a scan aims for among the bases that pass the guards."""

import re
from dataclasses import dataclass
from typing import Literal

from maintainer.errors import SettingsError, unknown

_BUDGET = re.compile(r"(?:budget[:= ]\s*)?(?:(?P<cases>\d{1,18})|(?P<percent>\d+(?:\.\d+)?)\s*%)")


@dataclass(frozen=True)
class Objective:
    """The smallest base, the most accurate one, or the most accurate within a budget."""

    kind: Literal["smallest", "most-accurate", "budget"] = "smallest"
    cases: int | None = None
    percent: float | None = None

    @classmethod
    def parse(cls, text: str) -> Objective:
        """Read `smallest`, `most-accurate`, `budget:500` or `budget:20%`."""
        word = text.strip().casefold()
        if word == "smallest":
            return cls()
        if re.fullmatch(r"(most[-_ ])?accurate", word):
            return cls("most-accurate")
        if budget := _BUDGET.fullmatch(word):
            if budget["cases"] and int(budget["cases"]) > 0:
                return cls("budget", cases=int(budget["cases"]))
            if budget["percent"] and 0 < float(budget["percent"]) <= 100:
                return cls("budget", percent=float(budget["percent"]))
        valid = ("smallest", "most-accurate", "budget:500", "budget:20%")
        raise SettingsError(unknown("objective", text, valid))

    def most_cases(self, evidence: int) -> int:
        """Return the largest base that the objective allows."""
        if self.percent is not None:
            return int(evidence * self.percent / 100)
        return min(self.cases or evidence, evidence)

    def __str__(self) -> str:
        if self.kind != "budget":
            return self.kind
        return f"budget:{self.cases}" if self.cases else f"budget:{self.percent:g}%"
