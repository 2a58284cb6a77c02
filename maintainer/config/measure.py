"""How a base measures the distance between cases."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from maintainer.config.guards import Share
from maintainer.config.loading import Settings

Weight = Annotated[float, Field(ge=0, le=1e6)]
Names = Annotated[tuple[str, ...], Field(min_length=2)]

_OPTIONS = {"distance": (), "fuzzy": ("spread", "over"), "matrix": ("categories", "bins", "matrix")}


class Local(Settings):
    """How alike two values of one feature are, from 0 to 1."""

    function: Literal["distance", "matrix", "fuzzy"]
    spread: float | None = Field(default=None, ge=0.001, le=1)  # a half, unless given
    over: Literal["larger", "smaller"] | None = None
    categories: Names | None = None
    bins: tuple[float, ...] | None = None  # where each bin but the first begins
    matrix: tuple[tuple[Share, ...], ...] | None = None  # the query's value by the case's

    @model_validator(mode="after")
    def _fits_its_function(self) -> Self:
        for name in self.model_dump(exclude_none=True, exclude={"function"}):
            if name not in _OPTIONS[self.function]:
                raise ValueError(f'{name} does not go with function = "{self.function}"')
        if self.function == "matrix":
            self._check_matrix()
        return self

    def _check_matrix(self) -> None:
        if self.matrix is None or (self.categories is None) == (self.bins is None):
            raise ValueError("give a matrix, and either its categories or its bins")
        if any(low >= high for low, high in pairwise(self.bins or ())):
            raise ValueError("bins must rise")
        size = len(self.categories) if self.categories else len(self.bins or ()) + 1
        if {len(self.matrix), *map(len, self.matrix)} != {size}:
            raise ValueError(f"the matrix needs {size} rows of {size} similarities")


class TextSettings(Settings):
    """How texts become terms. `language` names a Snowball stemmer, or "none"."""

    language: str = "porter"
    stop_words: tuple[str, ...] | None = None  # in place of the English ones
    synonyms: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    ontology: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # narrower terms by concept
    boost: float = Field(default=2.0, ge=1, le=1000)


class Similarity(Settings):
    """The measure, and what it needs to know. A feature weighs 1 unless it is a text."""

    measure: Literal["heom", "hvdm", "network", "local"] = "heom"
    weights: dict[str, Weight] = Field(default_factory=dict)
    order: dict[str, Names] = Field(default_factory=dict)
    network: str | None = None  # an expert's, as BIF; without it one is learned
    numbers: Local | None = None  # for the numbers that `local` leaves out
    local: dict[str, Local] = Field(default_factory=dict)
    text: TextSettings = TextSettings()

    @model_validator(mode="after")
    def _fits_its_measure(self) -> Self:
        for name, measure in (("network", "network"), ("numbers", "local"), ("local", "local")):
            if getattr(self, name) and self.measure != measure:
                raise ValueError(f'{name} has no effect unless measure = "{measure}"')
        if self.numbers and self.numbers.categories:
            raise ValueError("a matrix for numbers takes bins, not categories")
        return self

    def under(self, measure: str) -> Similarity:
        """Return the settings for another measure, without those that only this one reads."""
        shared = self.model_dump(include={"weights", "order", "text"})
        return self if measure == self.measure else Similarity(**shared | {"measure": measure})
