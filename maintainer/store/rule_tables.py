"""The versions of a base's rules. Their thresholds and sets may be a case's values."""

from datetime import datetime

from sqlmodel import Field, Session, col, select

from maintainer.store.tables import Sealed


class RuleVersion(Sealed, table=True):
    """A base's whole rule set, from one accepted change to the next."""

    __tablename__ = "rule_versions"
    kind_name = "rules"
    named_by = ("base_id", "number")
    base_id: int = Field(primary_key=True, foreign_key="bases.id")
    number: int = Field(primary_key=True)
    action: str  # learn, adapt or revert
    at: datetime
    actor: str
    channel: str
    reason: str
    learned_at: int  # the revision that the trees were learned from
    definition_id: int = Field(foreign_key="definitions.id")  # the one they were learned under
    restores: int | None  # the version that a revert went back to
    dropped: int  # an expert's changes that relearning could not carry over
    content: str  # JSON


SEALED_TABLES = tuple(Sealed.__subclasses__())  # here, since `RuleVersion` is defined last


def rule_versions(session: Session, base_id: int) -> list[RuleVersion]:
    """Return a base's versions, oldest first."""
    query = select(RuleVersion).where(RuleVersion.base_id == base_id)
    return list(session.exec(query.order_by(col(RuleVersion.number))))


def latest_rule_version(session: Session, base_id: int) -> RuleVersion | None:
    """Return the version in force, if the base has rules."""
    query = select(RuleVersion).where(RuleVersion.base_id == base_id)
    return session.exec(query.order_by(col(RuleVersion.number).desc()).limit(1)).first()
