"""Scans, their plans, and the decisions on those."""

from datetime import datetime

from sqlmodel import Field

from maintainer.store.tables.shared import CLUSTERED, Sealed, Table


class StoredSurvey(Sealed, table=True):
    """Clusters and health, shared by the scans that found a base unchanged."""

    __tablename__ = "surveys"
    kind_name = "survey"
    id: int = Field(primary_key=True)
    survey: str  # JSON
    standing: str | None  # JSON


class Run(Sealed, table=True):
    """One scan of one base, finished or failed."""

    __tablename__ = "runs"
    kind_name = "run"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    started: datetime
    finished: datetime
    actor: str
    channel: str
    outcome: str  # planned, surveyed or failed
    note: str  # why it planned, did not, or failed
    revision: int
    definition_id: int = Field(foreign_key="definitions.id")
    active: int
    policy: str = ""  # as asked for
    objective: str = ""
    policy_digests: str = "{}"  # JSON: each policy that it could use
    loosened: str = "[]"  # JSON
    standing_failed: bool = False
    data_hash: str = ""
    health: str | None = None  # JSON
    survey_id: int | None = Field(default=None, foreign_key="surveys.id")
    report: str | None = None  # from the reports folder
    missing: bytes | None = None  # the cases that the source lacked
    vanished: bytes | None = None  # those of them that were not protected, and so not measured


class Plan(Sealed, table=True):
    """A plan and what it was made from. It waits until it has a decision."""

    __tablename__ = "plans"
    kind_name = "plan"
    id: int = Field(primary_key=True)
    base_id: int = Field(foreign_key="bases.id", index=True)
    run_id: int = Field(foreign_key="runs.id")
    amends: int | None
    at: datetime
    policy: str  # the one chosen
    blocked: bool
    before: int
    after: int
    removals: int
    restorations: int
    vanished: int  # cases that it marks invalid, since the source no longer holds them
    report: str  # from the reports folder


class PlanFigures(Sealed, table=True):
    """The bulky parts of a plan, apart so that plans are listed quickly."""

    __tablename__ = "plan_figures"
    kind_name = "figures"
    id: int = Field(primary_key=True, foreign_key="plans.id")
    findings: str  # JSON
    scaling: str  # JSON
    trial: bytes


class PlanChange(Table, table=True):
    """One case that a plan moves to `state`, with the kept cases that stand in for it."""

    __tablename__ = "plan_changes"
    __table_args__ = CLUSTERED
    plan_id: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    number: int
    state: int
    label: str
    role: str
    reason: str
    doubt: float
    stand_in_1: int
    stand_in_2: int
    stand_in_3: int


class Decision(Sealed, table=True):
    """What became of a plan. Its key is the plan's, so that no plan is decided twice."""

    __tablename__ = "decisions"
    kind_name = "decision"
    id: int = Field(primary_key=True, foreign_key="plans.id")
    status: str  # committed, rejected or superseded
    at: datetime
    actor: str
    channel: str
    reason: str
    override: str
    revision: int | None
