"""Conditions on one column: master symptoms, and rules that protect cases."""

from typing import Self

from pydantic import Field, model_validator

from maintainer.config.loading import Settings

_TESTS = ("equals", "one_of", "above", "below", "at_least", "at_most", "outside")


class Condition(Settings):
    """One test of one column. It holds, fails or, where the value is missing, does neither."""

    column: str
    equals: str | float | None = None
    one_of: tuple[str | float, ...] | None = Field(default=None, min_length=1)
    above: float | str | None = None
    below: float | str | None = None
    at_least: float | str | None = None
    at_most: float | str | None = None
    outside: tuple[float, float] | None = None

    @model_validator(mode="after")
    def _has_one_test(self) -> Self:
        if sum(getattr(self, test) is not None for test in _TESTS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_TESTS)}")
        if self.outside and self.outside[0] > self.outside[1]:
            raise ValueError("outside takes the lower bound first")
        return self

    def __str__(self) -> str:
        test = next(test for test in _TESTS if getattr(self, test) is not None)
        given = getattr(self, test)
        values = given if isinstance(given, tuple) else (given,)
        words = [value if isinstance(value, str) else f"{value:.12g}" for value in values]
        joined = (" to " if test == "outside" else ", ").join(words)
        return f"{self.column} {test.replace('_', ' ')} {joined}"
