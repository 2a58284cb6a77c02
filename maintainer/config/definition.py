"""A base's definition: what its columns mean and how it is maintained."""

from typing import Literal

from pydantic import Field, field_validator

from maintainer.config.conditions import Condition
from maintainer.config.guards import Guards, Share
from maintainer.config.loading import Settings
from maintainer.config.objective import Objective

ColumnType = Literal["number", "category", "date", "ignore"]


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


class Reasoning(Settings):
    """The base's reasoner: a vote of the k nearest cases."""

    k: int = Field(default=1, ge=1, le=100)


class Evaluation(Settings):
    """How cases are held out. Small bases repeat their folds unless `repeats` says otherwise."""

    folds: int = Field(default=5, ge=3, le=20)
    repeats: int | None = Field(default=None, ge=1, le=20)


class ScanSettings(Settings):
    """All that a scan needs to know beside the cases."""

    policy: str = "auto"
    objective: str = "smallest"
    seed: int = Field(default=0, ge=0, lt=2**32)
    master_symptoms: tuple[Condition, ...] = ()
    guards: Guards = Guards()
    clustering: Clustering = Clustering()
    reasoner: Reasoning = Reasoning()
    evaluation: Evaluation = Evaluation()

    @field_validator("objective")
    @classmethod
    def _in_standard_spelling(cls, given: str) -> str:
        return str(Objective.parse(given))


class Definition(ScanSettings):
    """The contents of `bases/NAME.toml`. `columns` types all but the label, id and subject."""

    description: str = ""
    label: str
    id: str | None = None
    subject: str | None = None
    columns: dict[str, ColumnType] = Field(default_factory=dict)
    missing: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    protect: tuple[Condition, ...] = ()
    auto_commit: bool = False
