"""Which bases have rules. It loads neither a case nor the learner."""

from maintainer.store import records
from maintainer.store.rule_tables import RuleVersion, latest_rule_version
from maintainer.workflow.context import Context


def latest_versions(context: Context) -> dict[str, RuleVersion | None]:
    """Return each base's version in force, by the base's name."""
    with context.store.reading() as session:
        bases = records.all_bases(session)
        return {base.name: latest_rule_version(session, base.id) for base in bases}
