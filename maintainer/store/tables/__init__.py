"""The store's tables. Those of accounts and of rules stand with the code that reads them."""

from maintainer.store.tables.bases import (
    Aspect,
    Base,
    Batch,
    CaseBlock,
    CaseMark,
    Revision,
    State,
    StoredDefinition,
    Tombstone,
)
from maintainer.store.tables.operation import (
    CaseUse,
    Publication,
    RetainKey,
    SentNotice,
    SourceState,
)
from maintainer.store.tables.plans import Decision, Plan, PlanChange, PlanFigures, Run, StoredSurvey
from maintainer.store.tables.shared import Sealed, Table
from maintainer.store.tables.trail import Counter, Event, Ledger, Seal

__all__ = [
    "Aspect",
    "Base",
    "Batch",
    "CaseBlock",
    "CaseMark",
    "CaseUse",
    "Counter",
    "Decision",
    "Event",
    "Ledger",
    "Plan",
    "PlanChange",
    "PlanFigures",
    "Publication",
    "RetainKey",
    "Revision",
    "Run",
    "Seal",
    "Sealed",
    "SentNotice",
    "SourceState",
    "State",
    "StoredDefinition",
    "StoredSurvey",
    "Table",
    "Tombstone",
]
