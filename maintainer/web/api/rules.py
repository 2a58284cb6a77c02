"""A base's rules: reading, request and changing them."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, StrictBool, StrictFloat, StrictInt

from maintainer.web.access import also_for
from maintainer.web.api.plans import Reasoned, Text
from maintainer.web.site import CurrentSender
from maintainer.workflow.rules.results import Matched, RuleChange, Rules, RuleVersionInfo

router = APIRouter(prefix="/api/bases/{name}/rules", tags=["rules"])
Case = dict[str, Any] | Text | StrictInt


class Acceptance(Reasoned, frozen=True):
    """Without `accept`, the answer is a preview. Send its `token` here to store the change."""

    accept: Text | None = None


class RevertRequest(Acceptance, frozen=True):
    """The version to go back to."""

    version: StrictInt


class AdaptRequest(Acceptance, frozen=True):
    """A sub-rule with its edits, a rule with its conclusion, or a case to cover (values or id)."""

    case: Case | None = None
    rule: StrictInt | None = None
    conclusion: Text | None = None
    sub_rule: Text | None = None
    threshold: Text | StrictInt | StrictFloat | None = None
    categories: list[Text] | None = None
    takes_missing: StrictBool | None = None


class MatchRequest(BaseModel, extra="forbid", frozen=True):
    """A case's values by column, or a stored case's id."""

    case: Case


@router.get("")
@also_for("client")
def get_rules(
    sender: CurrentSender, name: str, version: int | None = None, covered_by: str | None = None
) -> Rules:
    """Return the rules, and the ids under the rule or sub-rule that `covered_by` names."""
    return sender.workspace.rules(name, version=version, covered_by=covered_by)


@router.get("/versions")
@also_for("client")
def list_rule_versions(sender: CurrentSender, name: str) -> list[RuleVersionInfo]:
    """Return the versions of the rules, oldest first."""
    return sender.workspace.rule_history(name)


@router.post("/match")
@also_for("client")
def match_rules(sender: CurrentSender, name: str, request: MatchRequest) -> Matched:
    """Tell how near a case is to each rule. It changes nothing."""
    return sender.workspace.match_rules(name, request.case)


@router.post("/learn")
def learn_rules(
    sender: CurrentSender, name: str, acceptance: Acceptance | None = None
) -> RuleChange:
    """Learn rules from a base's cases. A base's first rules are stored at once."""
    return sender.workspace.learn_rules(name, **(acceptance or Acceptance()).model_dump())


@router.post("/adapt")
def adapt_rules(sender: CurrentSender, name: str, request: AdaptRequest) -> RuleChange:
    """Preview or accept one change."""
    return sender.workspace.adapt_rules(name, **request.model_dump())


@router.post("/revert")
def revert_rules(sender: CurrentSender, name: str, request: RevertRequest) -> RuleChange:
    """Preview or accept going back to an earlier version."""
    return sender.workspace.revert_rules(name, **request.model_dump())
