"""A base's definition: what its columns mean and how it is maintained."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from maintainer.config.conditions import Condition
from maintainer.config.fuzzy import FuzzyRules
from maintainer.config.guards import Guards, Share
from maintainer.config.links import Source, Target
from maintainer.config.loading import Settings
from maintainer.config.measure import Similarity
from maintainer.config.objective import Objective
from maintainer.config.reasoner import OutcomeSettings, Reasoning, Solution
from maintainer.config.rules import RuleSettings
from maintainer.config.schedule import BaseSchedule

ColumnType = Literal["number", "category", "date", "text", "ignore"]


class Clustering(Settings):
    """K-means, and the roles that cases take in their cluster."""

    clusters: int | Literal["classes", "silhouette"] = "classes"
    pivots: int = Field(default=1, ge=1)
    support_share: Share = 0.5

    @field_validator("clusters", mode="plain")
    @classmethod
    def _is_a_count_or_rule(cls, given: object) -> object:
        if given in ("classes", "silhouette") or (type(given) is int and 1 <= given <= 1000):
            return given
        raise ValueError('give a number from 1 to 1000, "classes" or "silhouette"')


class Evaluation(Settings):
    """How cases are held out. Small bases repeat their folds unless `repeats` says otherwise."""

    folds: int = Field(default=5, ge=3, le=20)
    repeats: int | None = Field(default=None, ge=1, le=20)
    class_order: tuple[str, ...] = ()  # where classes are grades, so that errors have a size


class ScanSettings(Settings):
    """All that a scan needs to know beside the cases."""

    policy: str = "auto"
    objective: str = "smallest"
    seed: int = Field(default=0, ge=0, lt=2**32)
    headroom: Share = 0.04  # the share of new cases that a plan must bear before the next one
    master_symptoms: tuple[Condition, ...] = ()
    guards: Guards = Guards()
    clustering: Clustering = Clustering()
    rules: RuleSettings = RuleSettings()
    similarity: Similarity = Similarity()
    reasoner: Reasoning = Reasoning()
    solution: Solution | None = None
    evaluation: Evaluation = Evaluation()

    @field_validator("objective")
    @classmethod
    def _in_standard_spelling(cls, given: str) -> str:
        return str(Objective.parse(given))


class Reading(Settings):
    """How to read a file. What is left out is taken from the file itself.

    `decimal` and `dates` are strict: a column that contradicts one is refused. Only dotted dates
    that prove their own order keep it.
    """

    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None

    def over(self, defaults: Reading) -> Reading:
        """Return these options, with those left out taken from `defaults`."""
        return defaults.model_copy(update=self.model_dump(exclude_none=True))


class Definition(ScanSettings):
    """The contents of `bases/NAME.toml`. `columns` types all but the label, id and subject."""

    simulated: bool = False  # no case is a real one, and every result says so
    description: str = Field(default="", validate_default=True)
    label: str
    id: str | None = None
    subject: str | None = None
    visit: str | None = None  # the number or date that orders a subject's cases
    outcome: OutcomeSettings | None = None
    columns: dict[str, ColumnType] = Field(default_factory=dict)
    missing: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    exact: tuple[str, ...] = ()  # columns in which AA and Aa, or 1.1 and 1.10, differ
    reading: Reading = Reading()
    protect: tuple[Condition, ...] = ()
    auto_commit: bool = False
    schedule: BaseSchedule = BaseSchedule()
    fuzzy: FuzzyRules | None = None
    source: Source | None = None
    target: Target | None = None

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The columns that are never features, whatever their type."""
        names = [*(self.solution.columns if self.solution else ()), *filter(None, [self.visit])]
        if self.outcome:
            names += [*self.outcome.columns, *(rule.column for rule in self.outcome.acceptable)]
        return tuple(dict.fromkeys(names))

    @field_validator("description")
    @classmethod
    def _says_if_simulated(cls, given: str, info: ValidationInfo) -> str:
        """Start a simulated base's description with that word: reports and pages show it."""
        is_silent = info.data.get("simulated") and not given.startswith("Simulated")
        return f"Simulated data. {given}".strip() if is_silent else given
