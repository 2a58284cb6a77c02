"""What every scan finds out about a base, whether or not it plans. Cases go by number."""

from typing import Literal

from maintainer.config import Condition
from maintainer.plan.figures import Value

Role = Literal["pivot", "support", "auxiliary"]
ROLES: tuple[Role, ...] = ("pivot", "support", "auxiliary")


class ClusterSummary(Value):
    """One K-means cluster, and the class that it was matched to."""

    label: str
    size: int
    pivots: int
    support: int
    auxiliary: int
    misclustered: int


class PaperMeasures(Value):
    """The source paper's measures of one set of cases, clustered afresh."""

    cases: int
    misclustered: int
    error_percent: float  # classes-to-clusters error
    spread: float  # the within-cluster sum of squares: the paper's competence
    build_seconds: float  # the paper's performance


class Picture(Value):
    """A sample of the cases on their two principal axes, coarsely and without numbers."""

    x: list[float]
    y: list[float]
    cluster: list[int]
    role: list[Role]
    removed: list[bool]


class Suspect(Value):
    """A case whose label its neighbours dispute. Doubt runs from 0 to 1."""

    case: int
    label: str
    likelier_label: str
    doubt: float


class ThinClass(Value):
    """A class that too few cases cover."""

    label: str
    cases: int
    why: str


class HealthCounts(Value):
    """A base's health in numbers, for `status` and for the trend across scans."""

    evidence: int
    active: int
    unlabelled: int
    contradictory: int  # cases with a twin of another class
    likely_mislabelled: int
    duplicates: int  # copies beyond the first
    outliers: int
    empty: int  # cases with no known feature
    competence_groups: int
    thin_classes: int


class Health(Value):
    """The counts, and the worst few of each kind, worst first."""

    counts: HealthCounts
    contradictions: list[list[int]]
    suspects: list[Suspect]
    duplicates: list[list[int]]
    outliers: list[int]
    empty: list[int]
    largest_groups: list[int]  # the sizes of the largest competence groups
    thin_classes: list[ThinClass]
    reach_bound: int  # coverage and reachability look at this many nearest cases


class Survey(Value):
    """Clusters and health of all the evidence."""

    clusters: list[ClusterSummary]
    paper: PaperMeasures
    picture: Picture
    health: Health
    symptoms: list[Condition]
    symptoms_inferred: bool
    notes: list[str]
