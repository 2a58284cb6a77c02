"""Looking at a base's rules: as they stand, against one case, and through their versions."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from maintainer import rules
from maintainer.arrays import Ints, Mask
from maintainer.cases import UNLABELLED, Cases
from maintainer.rules import RuleSet
from maintainer.rules.answering import column_of, conclusions, widened
from maintainer.rules.matching import Likeness
from maintainer.rules.values import parts
from maintainer.store.rule_tables import RuleVersion, rule_versions
from maintainer.wording import count, percent
from maintainer.workflow.context import Context
from maintainer.workflow.rules import results
from maintainer.workflow.rules.inputs import typed_case
from maintainer.workflow.rules.requests import Case
from maintainer.workflow.rules.rulebook import Rulebook, differences, unconcluded, vouched_rules

_BEAR_ON_LEARNING: dict[str, Any] = {
    **dict.fromkeys(("label", "columns", "missing", "exact", "seed", "clustering"), True),
    "rules": {"depth", "min_cases", "min_gain", "per_cluster"},
}
_ADVICE = {
    "partial": "The answer rests on a missing value. Supply it, or adapt a rule to the case.",
    "none": "No rule is near this case. Solve it by hand, retain it, and learn the rules again.",
}


def show(context: Context, name: str, number: int | None, covered_by: str | None) -> results.Rules:
    """Return a version with what each rule covers, and the ids under one rule or sub-rule."""
    book = Rulebook.for_reading(context, name)
    (version, rule_set), cases = book.usable(number), book.cases
    covered, labelled = rules.coverage(rule_set, cases), cases.labels != UNLABELLED
    right = rules.answer(rule_set, cases) == cases.labels
    newer = labelled & (book.evidence.arrived > version.learned_at)
    since = results.Score(int(newer.sum()), int(right[newer].sum()))
    outdated = list(_outdated(book, version))
    return results.Rules(
        base=name,
        version=version.number,
        latest=(book.latest or version).number,
        learned_at=version.learned_at,
        revision=book.head.revision.number,
        is_reasoner=book.head.definition.reasoner.kind == "rules",
        out_of_date=bool(outdated),
        stored=results.Score(int(labelled.sum()), int(right.sum())),
        since=since,
        sub_rules=[
            _sub_rule(rule_set, cases, own, text, len(covered[own]))
            for own, text in rule_set.sub_rules.items()
        ],
        rules=list(_rules(rule_set, cases, covered, right)),
        classes=list(cases.classes),
        features=_features(rule_set, cases),
        covered=None if covered_by is None else book.ids(covered[_key(rule_set, covered_by)]),
        notes=[*_origin(book), *outdated, *_since(since, rule_set), *unconcluded(rule_set, cases)],
    )


def match(context: Context, name: str, given: Case) -> results.Matched:
    """Set one case against the rules in force."""
    book = Rulebook.for_reading(context, name)
    (version, rule_set), settings = book.usable(), book.head.definition.rules
    case, notes = typed_case(book, given)
    found, spelled = rules.match(rule_set, case, settings), conclusions(rule_set, book.cases)
    least = {one.rule: one for one in rules.propose(rule_set, case, book.cases, settings)}
    nearest = [_near_rule(rule_set, one, least[one.rule], spelled) for one in found.rules]
    return results.Matched(
        base=name,
        version=version.number,
        outcome=found.outcome,
        sub_rules=list(found.sub_rules),
        rule=found.covered_by,
        text=rule_set.worded(found.covered_by),
        solution=spelled[found.covered_by - 1],
        nearest=nearest,
        notes=[*_origin(book), *notes, *filter(None, [_ADVICE.get(found.outcome)])],
    )


def _near_rule(
    rule_set: RuleSet, near: Likeness, least: rules.Adaptation, spelled: list[str]
) -> results.NearRule:
    moves = zip(near.unmet, least.changes, strict=True)
    return results.NearRule(
        rule=near.rule,
        conclusion=spelled[near.rule - 1],
        sub_rules=list(rule_set.rule(near.rule).sub_rules),
        similarity=near.similarity,
        score=near.score,
        inserts=near.inserts,
        deletes=near.deletes,
        substitutions=near.substitutions,
        cost=least.cost,
        changes=[move.worded(parts(sub_rule)[0]) for sub_rule, move in moves],
    )


def _origin(book: Rulebook) -> list[str]:
    return ["The cases behind these rules are simulated."] if book.head.definition.simulated else []


def _features(rule_set: RuleSet, cases: Cases) -> dict[str, list[str] | None]:
    asked = rule_set.categories
    return {
        one.name: None if one.categories is None else list(one.categories)
        for one in widened(cases, asked).features
        if one.name in asked
    }


def history(context: Context, name: str) -> list[results.RuleVersionInfo]:
    """Return every version, oldest first."""
    base = context.base(name)
    with context.store.reading() as session:
        sets = [(one, vouched_rules(session, one)) for one in rule_versions(session, base.id)]
        return [
            results.RuleVersionInfo(
                version=one.number,
                **one.model_dump(
                    include={"action", "at", "actor", "channel", "reason", "learned_at"}
                ),
                changes=_changes(one, sets[place - 1][1], rule_set),
            )
            for place, (one, rule_set) in enumerate(sets)
        ]


def _changes(version: RuleVersion, before: RuleSet, after: RuleSet) -> list[str]:
    if version.action == "adapt":
        return differences(before, after)
    did = f"Went back to version {version.restores}"
    if version.action == "learn":
        did = f"Learned {count(len(after.rules), 'rule')} from revision {version.learned_at}"
    return (
        [did, f"Gave up {count(version.dropped, 'accepted change')}"] if version.dropped else [did]
    )


def _key(rule_set: RuleSet, typed: str) -> str | int:
    """Return a rule's number or a sub-rule's name, or raise NotFoundError."""
    if re.fullmatch(r"\d{1,9}", typed.strip()):
        rule_set.rule(int(typed))
        return int(typed)
    return "{}{}".format(*rule_set.locate(typed))


def _outdated(book: Rulebook, version: RuleVersion) -> Iterator[str]:
    if (now := book.head.revision.number) != version.learned_at:
        yield (
            f"The base has changed since these rules were learned, from revision "
            f"{version.learned_at} to {now}. They stay as they are until you learn them again."
        )
    then = book.learned_under(version)
    old, new = (one.model_dump(include=_BEAR_ON_LEARNING) for one in (then, book.head.definition))
    if edited := [name for name in new if old[name] != new[name]]:
        yield f"Settings have changed since these rules were learned: {', '.join(edited)}."


def _since(score: results.Score, rule_set: RuleSet) -> Iterator[str]:
    if score.cases:
        yield (
            f"They get {score.right:,} of the {count(score.cases, 'case')} retained since right "
            f"({percent(100 * score.right / score.cases)}). The trees never saw those"
            f"{', though the changes by hand may have' if rule_set.by_hand else ''}."
        )


def _sub_rule(
    rule_set: RuleSet, cases: Cases, name: str, text: str, size: int
) -> results.SubRuleInfo:
    side, number = parts(name)
    fork = rule_set.forks[number - 1]
    question, feature = fork.question, column_of(cases, fork.learned.column)[0]
    known = sorted({*(feature.categories or ()), *question.categories})
    return results.SubRuleInfo(
        name=name,
        text=text,
        column=feature.name,
        kind="date" if feature.is_date else "number" if feature.categories is None else "category",
        threshold=question.spelled_threshold,
        categories=[one for one in known if (one in question.categories) == (side == "L")],
        takes_missing=question.missing == side,
        by_hand=fork.edit is not None,
        cases=size,
    )


def _rules(
    rule_set: RuleSet, cases: Cases, covered: dict[str | int, Ints], right: Mask
) -> Iterator[results.RuleInfo]:
    spelled = conclusions(rule_set, cases)
    for number, rule in enumerate(rule_set.rules, 1):
        rows = covered[number]
        yield results.RuleInfo(
            rule=number,
            text=rule_set.worded(number),
            sub_rules=list(rule.sub_rules),
            conclusion=spelled[number - 1],
            cluster=rule.cluster + 1 if rule_set.axes else None,
            by_hand=rule.by_hand,
            cases=len(rows),
            labelled=int(np.count_nonzero(cases.labels[rows] != UNLABELLED)),
            right=int(right[rows].sum()),
        )
