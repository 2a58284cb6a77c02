"""How a base answers a query, and what its solutions and outcomes are."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from maintainer.config.conditions import Condition
from maintainer.config.guards import Share
from maintainer.config.loading import Settings

Names = Annotated[tuple[str, ...], Field(min_length=1)]
Tolerance = Annotated[float, Field(gt=0)]


class Prior(Settings):
    """What an expert expects of one feature in one class: shares, or a relevance and an order."""

    shares: dict[str, Share] | None = None  # categories left out divide the rest
    relevance: Share | None = None
    order: Names | None = None  # likeliest first; categories left out come last, together

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = (self.shares is not None, self.relevance is not None, self.order is not None)
        if given not in ((True, False, False), (False, True, True)):
            raise ValueError("give either shares, or a relevance and an order")
        if self.shares is not None and not 0 < sum(self.shares.values()) <= 1 + 1e-9:
            raise ValueError("shares must add up to more than 0 and at most 1")
        return self

    @property
    def categories(self) -> tuple[str, ...]:
        return self.order or tuple(self.shares or ())


class Taxonomy(Settings):
    """A tree of classes, and the naive Bayes classifier that picks which of them to search."""

    tree: dict[str, Names] = Field(default_factory=dict)  # each family's classes and families
    features: Names | None = None  # all but texts, unless given
    m: float = Field(default=2.0, gt=0, le=1e9)  # how many cases a prior is worth
    priors: dict[str, dict[str, Prior]] = Field(default_factory=dict)  # by class, then feature
    confidence: Share = 0.9  # search the likeliest classes until they hold this much
    most_classes: int = Field(default=3, ge=1, le=1000)

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        members = Counter(name.casefold() for names in self.tree.values() for name in names)
        if twice := [name for name, count in members.items() if count > 1]:
            raise ValueError(f"{twice[0]!r} stands in the tree twice")
        for family in self.tree:
            if len(self.lineage(family)) > len(self.tree):
                raise ValueError(f"the tree runs in a circle above {family!r}")
        return self

    def lineage(self, name: str) -> list[str]:
        """Return a name and then the families that hold it, narrowest first."""
        parents = {own.casefold(): family for family, names in self.tree.items() for own in names}
        line = [name]
        while line[-1].casefold() in parents and len(line) <= len(self.tree):
            line.append(parents[line[-1].casefold()])
        return line


class Reasoning(Settings):
    """The base's reasoner. By default, the nearest case answers."""

    kind: Literal["neighbours", "taxonomy", "rules"] = "neighbours"
    k: int = Field(default=1, ge=1, le=100)
    votes: Literal["plain", "inverse-distance"] = "plain"
    taxonomy: Taxonomy | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.taxonomy and self.kind != "taxonomy":
            raise ValueError('taxonomy has no effect unless kind = "taxonomy"')
        if self.votes != "plain" and self.kind != "neighbours":
            raise ValueError('votes has no effect unless kind = "neighbours"')
        return self

    def __str__(self) -> str:
        if self.kind != "neighbours":
            return "rules" if self.kind == "rules" else "taxonomy-guided retrieval"
        return f"{self.k}-NN" + (", weighted by inverse distance" * (self.votes != "plain"))


class Solution(Settings):
    """The numbers that solve a case beside its class, such as doses."""

    columns: Names
    tolerance: Tolerance | tuple[Tolerance, ...]  # one for all the columns, or one for each
    current: Names | None = None  # for each column, the feature that it revises

    @model_validator(mode="after")
    def _lists_match(self) -> Self:
        if len({name.casefold() for name in self.columns}) < len(self.columns):
            raise ValueError("a column is named twice")
        for name, given in (("tolerance", self.tolerances), ("current", self.current)):
            if given is not None and len(given) != len(self.columns):
                raise ValueError(f"{name} needs one entry for each of the columns")
        return self

    @property
    def tolerances(self) -> tuple[float, ...]:
        given = self.tolerance
        return given if isinstance(given, tuple) else (given,) * len(self.columns)

    @property
    def by_column(self) -> dict[str, float]:
        return dict(zip(self.columns, self.tolerances, strict=True))


class OutcomeSettings(Settings):
    """What came of a case's solution. It is acceptable if every condition holds."""

    columns: Names
    acceptable: tuple[Condition, ...] = ()
