"""How a base's rules are learned, matched and adapted."""

from typing import Annotated

from pydantic import Field

from maintainer.config.guards import Count, Share
from maintainer.config.loading import Settings


class RuleSettings(Settings):
    """The size of the trees, and what the expert minds changing."""

    depth: int = Field(default=5, ge=1, le=12)  # the most sub-rules in a rule
    min_cases: Count = 5  # the fewest training cases behind a rule
    min_gain: Share = 0.01  # a split must mend this share of the errors made with no split
    per_cluster: bool = False
    min_similarity: Share = 0.25  # a rule that is less similar is no match
    severities: dict[str, Annotated[float, Field(gt=0)]] = Field(default_factory=dict)  # else 1
