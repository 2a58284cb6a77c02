"""Comparing one case's sub-rules with each rule's."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from rapidfuzz.distance import Levenshtein

from maintainer.cases import Cases
from maintainer.config.rules import RuleSettings
from maintainer.errors import InputError
from maintainer.rules.answering import column_of, covering, goes_left, places_of_forks
from maintainer.rules.values import RuleSet


@dataclass(frozen=True)
class Likeness:
    """How near a case is to one rule. The operations turn the case's list into the rule's."""

    rule: int
    similarity: float  # the share of the rule's sub-rules that the case meets
    score: int  # the Levenshtein distance between the two lists
    inserts: int
    deletes: int
    substitutions: int
    unmet: tuple[str, ...]


@dataclass(frozen=True)
class Match:
    """A case against the rules of its cluster."""

    outcome: Literal["full", "partial", "none"]
    sub_rules: tuple[str, ...]  # all that the case meets, on its own path or off it
    covered_by: int  # the rule that answers it; short of a full match, by way of a missing value
    rules: tuple[Likeness, ...]  # the most similar first, then the lowest score


def match(rules: RuleSet, case: Cases, settings: RuleSettings) -> Match:
    """Match a table of one case.

    A missing value meets neither sibling, unless the fork asks just that or an expert has said
    which way it goes. So a match is partial where the case's answer rests on such a value.
    """
    if len(case) != 1:
        raise InputError(f"Rules are matched to one case at a time, not {len(case):,}.")
    covered_by = int(covering(rules, case)[0])
    cluster = rules.rule(covered_by).cluster
    met = tuple(_met(rules, case, cluster))
    own = [number for number, rule in enumerate(rules.rules, 1) if rule.cluster == cluster]
    ranked = sorted((_likeness(rules, n, met) for n in own), key=lambda x: (-x.similarity, x.score))
    best = ranked[0].similarity
    is_near = best > 0 and best >= settings.min_similarity
    return Match(
        "full" if best == 1 else "partial" if is_near else "none", met, covered_by, tuple(ranked)
    )


def _met(rules: RuleSet, case: Cases, cluster: int) -> Iterator[str]:
    for number, (own, _) in places_of_forks(rules):
        question = rules.forks[number - 1].question
        is_missing = np.isnan(column_of(case, question.column)[1][0])
        if own == cluster and (question.missing_meets or not is_missing):
            yield f"{'L' if goes_left(question, case, np.arange(1))[0] else 'R'}{number}"


def _likeness(rules: RuleSet, number: int, met: tuple[str, ...]) -> Likeness:
    rule = rules.rule(number)
    unmet = tuple(name for name in rule.sub_rules if name not in met)
    operations = Counter(step.tag for step in Levenshtein.editops(met, rule.sub_rules))
    return Likeness(
        rule=number,
        similarity=1 - len(unmet) / max(len(rule.sub_rules), 1),
        score=operations.total(),
        inserts=operations["insert"],
        deletes=operations["delete"],
        substitutions=operations["replace"],
        unmet=unmet,
    )
