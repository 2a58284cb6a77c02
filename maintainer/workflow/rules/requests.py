"""What an expert can ask of `rules adapt`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from maintainer.errors import InputError

Case = Mapping[str, object] | str | int  # values by column, or a stored case's id


@dataclass(frozen=True, kw_only=True)
class ChangeRequest:
    """One change: to a sub-rule, to a rule's conclusion, or the least that covers a case."""

    case: Case | None = None
    rule: int | None = None
    conclusion: str | None = None
    sub_rule: str | None = None
    threshold: str | float | None = None
    categories: Sequence[str] | None = None
    takes_missing: bool | None = None

    def __post_init__(self) -> None:
        edits = (self.threshold, self.categories, self.takes_missing) != (None, None, None)
        of_rule = [self.rule is not None, self.conclusion is not None]
        if self.sub_rule is not None:
            is_one = not any(of_rule)
        else:
            is_one = not edits and all(of_rule) == (self.case is None)
        if not is_one:
            raise InputError(
                "Ask for one change: a sub-rule with its threshold, set or missing values; "
                "a rule with its conclusion; or a case, with a rule or a conclusion if you wish."
            )
