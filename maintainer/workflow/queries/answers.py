"""What a query takes and returns. `--json` and the API print these, field for field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal

from maintainer.config import Condition
from maintainer.errors import InputError, LimitError, unknown

Case = Mapping[str, object]
Subjects = Literal["all", "same", "others"]
AnswerVerdict = Literal["accepted", "corrected"]
SHOWN = 5
MOST_SHOWN = 1000
VISITS = 2


@dataclass(frozen=True)
class QueryOptions:
    """Which cases may answer, and how much to show. `k` does not change who votes."""

    k: int | None = None
    where: Sequence[str | Condition] = ()
    retired: bool = False
    subjects: Subjects = "all"
    visits: int = VISITS

    def __post_init__(self) -> None:
        if self.subjects not in (known := ("all", "same", "others")):
            raise InputError(unknown("choice of subjects", str(self.subjects), known))
        if not all(isinstance(count, Integral) for count in (self.k or 0, self.visits)):
            raise InputError("k and visits must be whole numbers.")
        if (self.k is not None and self.k < 1) or self.visits < 0:
            raise InputError("k must be at least 1, and visits at least 0.")
        if max(self.k or 0, self.visits) > MOST_SHOWN:
            raise LimitError(f"k and visits each have a limit of {MOST_SHOWN:,}.")


@dataclass(frozen=True)
class ShownCase:
    """A stored case, with its values as typed."""

    id: str
    number: int
    solution: str | None
    retired: bool
    artificial: bool
    values: dict[str, str]


@dataclass(frozen=True)
class Neighbour(ShownCase):
    """A near case. `before` and `after` are its subject's adjoining visits, oldest first."""

    distance: float
    shares: dict[str, float]  # of the distance, by feature, largest first
    counts: bool  # it voted on the proposed class
    before: list[ShownCase]
    after: list[ShownCase]


@dataclass(frozen=True)
class Donor(ShownCase):
    """A case that turned out well, and its part in the proposed amounts."""

    distance: float
    weight: float


@dataclass(frozen=True)
class RelatedCase(ShownCase):
    """A case whose text shares terms with the query's."""

    cosine: float


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A proposed solution, and what stands behind it."""

    base: str
    revision: int
    solution: str | None  # the class, or None where the notes say why not
    support: dict[str, float]  # by class, largest first
    neighbours: list[Neighbour]
    far: bool
    simulated: bool
    notes: list[str]
    amounts: dict[str, float | None] = field(default_factory=dict)  # a numeric solution
    changes: dict[str, float | None] = field(default_factory=dict)  # from the current amounts
    donors: list[Donor] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)  # the classes that a taxonomy picked
    rule: str | None = None
    rules_version: int | None = None  # None where the rules were learned for lack of stored ones
    related: dict[str, list[RelatedCase]] = field(default_factory=dict)  # by text column
    ticket: str  # for `confirm`; it holds the query's values

    @property
    def rules_source(self) -> str:
        """Say which rules answered."""
        if self.rules_version is None:
            return "learned from the active cases, since no rules are stored"
        return f"version {self.rules_version} of the rules"


@dataclass(frozen=True)
class Confirmed:
    """The case that a query became. A retry has `changed` 0."""

    base: str
    revision: int
    changed: int
    active: int
    id: str
    solution: str
    verdict: AnswerVerdict
    notes: list[str]
