"""What the use cases return. `--json` prints these, field for field."""

from maintainer.workflow.results.bases import (
    BaseStatus,
    Changed,
    Difference,
    Erased,
    HealthAt,
    Imported,
    RevisionInfo,
)
from maintainer.workflow.results.exchange import AuditExported, Backup, Exported, Published, Synced
from maintainer.workflow.results.plans import (
    CaseEvent,
    CaseView,
    ChangeView,
    Explanation,
    Kept,
    PlanInfo,
    PlanPage,
)
from maintainer.workflow.results.scans import Demo, PolicyInfo, Reduced, Scanned

__all__ = [
    "AuditExported",
    "Backup",
    "BaseStatus",
    "CaseEvent",
    "CaseView",
    "ChangeView",
    "Changed",
    "Demo",
    "Difference",
    "Erased",
    "Explanation",
    "Exported",
    "HealthAt",
    "Imported",
    "Kept",
    "PlanInfo",
    "PlanPage",
    "PolicyInfo",
    "Published",
    "Reduced",
    "RevisionInfo",
    "Scanned",
    "Synced",
]
