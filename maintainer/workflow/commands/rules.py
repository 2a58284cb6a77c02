"""The part of `Workspace` that learns, shows and adapts a base's rules."""

from collections.abc import Sequence

from maintainer.workflow.context import Context
from maintainer.workflow.rules import results
from maintainer.workflow.rules.requests import Case, ChangeRequest
lazy from maintainer.workflow.rules.changing import adapt, learn, revert
lazy from maintainer.workflow.rules.viewing import history, match, show


class RuleCommands:
    """A change returns its preview. Ask again with its `token` as `accept` to store it.

    A `case` is a mapping of column to value, or a stored case's id.
    """

    context: Context

    def learn_rules(
        self, name: str, *, accept: str | None = None, reason: str = ""
    ) -> results.RuleChange:
        """Learn rules from a base's cases. A base's first rules are stored at once."""
        return learn(self.context, name, accept, reason)

    def rules(
        self, name: str, *, version: int | None = None, covered_by: str | int | None = None
    ) -> results.Rules:
        """Return the rules, and the ids under the rule or sub-rule that `covered_by` names."""
        return show(self.context, name, version, None if covered_by is None else str(covered_by))

    def match_rules(self, name: str, case: Case) -> results.Matched:
        """Tell how near a case is to each rule, and the least changes that would cover it."""
        return match(self.context, name, case)

    def adapt_rules(
        self,
        name: str,
        *,
        case: Case | None = None,
        rule: int | None = None,
        conclusion: str | None = None,
        sub_rule: str | None = None,
        threshold: str | float | None = None,
        categories: Sequence[str] | None = None,
        takes_missing: bool | None = None,
        accept: str | None = None,
        reason: str = "",
    ) -> results.RuleChange:
        """Edit a sub-rule, give a rule another conclusion, or make a rule cover a case."""
        request = ChangeRequest(
            case=case,
            rule=rule,
            conclusion=conclusion,
            sub_rule=sub_rule,
            threshold=threshold,
            categories=[categories] if isinstance(categories, str) else categories,
            takes_missing=takes_missing,
        )
        return adapt(self.context, name, request, accept, reason)

    def rule_history(self, name: str) -> list[results.RuleVersionInfo]:
        """Return the versions of a base's rules, oldest first."""
        return history(self.context, name)

    def revert_rules(
        self, name: str, version: int, *, accept: str | None = None, reason: str = ""
    ) -> results.RuleChange:
        """Put an earlier version's rules in force, as a new version."""
        return revert(self.context, name, version, accept, reason)
