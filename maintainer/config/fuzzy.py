"""Fuzzy rules over a base's numeric columns, which label artificial cases."""

from typing import Self

from pydantic import Field, model_validator

from maintainer.config.loading import Settings
from maintainer.errors import unknown


class FuzzySet(Settings):
    """Membership goes from 0 to 1 over `rises`, and back over `falls`. One alone is a shoulder."""

    rises: tuple[float, float] | None = None
    falls: tuple[float, float] | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        corners = [*(self.rises or ()), *(self.falls or ())]
        if not corners:
            raise ValueError("give rises, falls or both")
        if corners != sorted(corners):
            raise ValueError("rises and then falls must run from low to high")
        return self


class FuzzyInput(Settings):
    """One `column`, or a generalised feature: the `share_of` some columns that are `below`."""

    column: str | None = None
    share_of: tuple[str, ...] = ()
    below: float | None = None
    sets: dict[str, FuzzySet] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.column is None) != bool(self.share_of):
            raise ValueError("give either column or share_of")
        if (self.below is not None) != bool(self.share_of):
            raise ValueError("share_of and below go together")
        return self


class FuzzyRule(Settings):
    """`when` names a set for each of some inputs, and `then` a label."""

    when: dict[str, str] = Field(min_length=1)
    then: str = Field(pattern=r"\S")


class FuzzyRules(Settings):
    """A base's rules. One fires where its strength is above `threshold`."""

    inputs: dict[str, FuzzyInput] = Field(min_length=1)
    rules: tuple[FuzzyRule, ...] = Field(min_length=1)
    threshold: float = Field(default=0, ge=0, lt=1)

    @model_validator(mode="after")
    def _names_what_is_declared(self) -> Self:
        faults = []
        for number, rule in enumerate(self.rules, 1):
            for name, term in rule.when.items():
                if name not in self.inputs:
                    faults.append(f"rule {number}: {unknown('input', name, self.inputs)}")
                elif term not in self.inputs[name].sets:
                    faults.append(f"rule {number}: {unknown('set', term, self.inputs[name].sets)}")
        if faults:
            raise ValueError(" ".join(faults))
        return self
