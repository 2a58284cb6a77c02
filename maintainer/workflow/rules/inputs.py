"""Reading what an expert typed: a case, a threshold or a set, as the base reads its own cells."""

import json

import numpy as np

from maintainer import formats, rules
from maintainer.cases import UNLABELLED, Cases, Feature
from maintainer.errors import InputError, unknown
from maintainer.formats.arrivals import with_omitted
from maintainer.formats.columns import keys_of
from maintainer.formats.naming import respelled
from maintainer.formats.notation import settle_notation
from maintainer.formats.quantities import fault_in, quantities
from maintainer.rules import Adaptation, Change, RuleSet
from maintainer.rules.answering import column_of, conclusions, widened
from maintainer.store.tables import State
from maintainer.workflow.cases.selecting import numbers_of
from maintainer.workflow.rules.requests import Case, Wish
from maintainer.workflow.rules.rulebook import Rulebook


def typed_case(book: Rulebook, given: Case) -> tuple[Cases, list[str]]:
    """Return a table of one case, whose own categories name its values, and notes on new ones."""
    definition = book.head.definition
    if isinstance(given, str | int):
        number = numbers_of(book.context, book.head.base, [str(given)])
        stored = book.head.snapshot(book.context, number)
        if stored.states[0] == State.ERASED:
            raise InputError("That case was erased.")
        table = stored.table
    else:
        columns = json.loads(book.head.base.columns)
        file = formats.read_records([given], "the case", definition.reading)
        nameless = definition.model_copy(update={"id": None})
        table = formats.admit(with_omitted(file, columns, None), nameless, columns=columns)
    case, _ = formats.to_cases(table, definition)
    if case.blank[0]:
        raise InputError("The case has no value for any feature.")
    return case, _unseen(case, book.cases)


def changes_for(book: Rulebook, rule_set: RuleSet, wish: Wish) -> list[Change]:
    """Turn a wish into changes to the rules in force."""
    case = None if wish.case is None else typed_case(book, wish.case)[0]
    if wish.sub_rule is not None:
        return [_edit(book, rule_set, wish.sub_rule, wish, case)]
    if case is not None:
        return list(_least(book, rule_set, case, wish).changes)
    return [rules.edit_conclusion(rule_set, book.cases, wish.rule or 0, wish.conclusion or "")]


def _unseen(case: Cases, stored: Cases) -> list[str]:
    return [
        f"No stored case has {own.categories[0]!r} in {own.name}, so only a set that was given "
        "it by hand holds it."
        for own, known in zip(case.features, stored.features, strict=True)
        if own.categories and not own.is_text and own.categories[0] not in (known.categories or ())
    ]


def _least(book: Rulebook, rule_set: RuleSet, case: Cases, wish: Wish) -> Adaptation:
    """Pick the rule that was named, or else the cheapest that concludes the case's class."""
    options = rules.propose(rule_set, case, book.cases, book.head.definition.rules)
    if wish.rule is not None:
        rule_set.rule(wish.rule)
        options = [one for one in options if one.rule == wish.rule]
        lack = f"Rule {wish.rule} belongs to another cluster than the case."
    else:
        own = None if case.labels[0] == UNLABELLED else case.classes[case.labels[0]]
        if (wanted := wish.conclusion or own) is None:
            return options[0]
        classes = dict(zip(keys_of(book.cases.classes), book.cases.classes, strict=True))
        if (key := keys_of([wanted])[0]) not in classes:
            raise InputError(unknown("class", wanted, book.cases.classes))
        spelled = conclusions(rule_set, book.cases)
        wanted = wanted if wanted in book.cases.classes else classes[key]
        options = [one for one in options if spelled[one.rule - 1] == wanted]
        lack = f"No rule within the case's reach concludes {wanted}. Give a rule that conclusion."
    if not options:
        raise InputError(lack)
    return options[0]


def _edit(book: Rulebook, rule_set: RuleSet, name: str, wish: Wish, case: Cases | None) -> Change:
    column = rule_set.forks[rule_set.locate(name)[1] - 1].learned.column
    feature, cases, categories = column_of(book.cases, column)[0], book.cases, wish.categories
    if categories is not None:
        exact = respelled(book.head.definition, json.loads(book.head.base.columns)).exact
        categories = keys_of(categories, feature.name in exact)
    if case is not None:
        cases = widened(cases, {column: column_of(case, column)[0].categories or ()})
    threshold = None if wish.threshold is None else _threshold(book, feature, wish.threshold)
    return rules.edit_sub_rule(
        rule_set,
        cases,
        name,
        threshold=threshold,
        categories=categories,
        takes_missing=wish.takes_missing,
    )


def _threshold(book: Rulebook, feature: Feature, given: str | float) -> float:
    if feature.categories is not None:
        raise InputError(f"{feature.name!r} holds categories: give a set, not a threshold.")
    kind = "date" if feature.is_date else "number"
    if str(given).strip():
        reading = book.head.definition.reading
        file = formats.read_records([{"threshold": given}], "the threshold", reading)
        notation = settle_notation(file).get("threshold", {})
        [value], _ = quantities(file.columns["threshold"], kind, notation)
        if np.isfinite(value):
            return float(value)
    fault = fault_in(str(given).strip(), kind).partition(". ")[0]
    example = "2024-01-31" if feature.is_date else "37.5"
    raise InputError(f"The threshold {fault}. Write it like {example}.")
