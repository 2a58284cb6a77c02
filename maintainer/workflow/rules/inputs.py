"""Reading what an expert typed: a case, a threshold or a set, as the base reads its own cells."""

import json

import numpy as np

from maintainer import formats, rules
from maintainer.cases import UNLABELLED, Cases
from maintainer.errors import InputError
from maintainer.formats.arrivals import with_omitted
from maintainer.formats.cells.columns import keys_of
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.quantities import fault_in, quantities
from maintainer.rules import Adaptation, Change, RuleSet
from maintainer.rules.answering import column_of, conclusions, known_category, widened
from maintainer.rules.values import Question
from maintainer.store.tables import State
from maintainer.workflow.cases.selecting import numbers_of
from maintainer.workflow.rules.requests import Case, ChangeRequest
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


def changes_for(book: Rulebook, rule_set: RuleSet, request: ChangeRequest) -> list[Change]:
    """Turn a request into changes to the rules in force."""
    case = None if request.case is None else typed_case(book, request.case)[0]
    if request.sub_rule is not None:
        return [_edit(book, rule_set, request.sub_rule, request, case)]
    if case is not None:
        return list(_least(book, rule_set, case, request).changes)
    return [
        rules.edit_conclusion(rule_set, book.cases, request.rule or 0, request.conclusion or "")
    ]


def _unseen(case: Cases, stored: Cases) -> list[str]:
    return [
        f"No stored case has {own.categories[0]!r} in {own.name}, so only a set that was given "
        "it by hand holds it."
        for own, known in zip(case.features, stored.features, strict=True)
        if own.categories and not own.is_text and own.categories[0] not in (known.categories or ())
    ]


def _least(book: Rulebook, rule_set: RuleSet, case: Cases, request: ChangeRequest) -> Adaptation:
    """Pick the rule that was named, or else the cheapest that concludes the case's class."""
    options = rules.propose(rule_set, case, book.cases, book.head.definition.rules)
    if request.rule is not None:
        rule_set.rule(request.rule)
        options = [one for one in options if one.rule == request.rule]
        lack = f"Rule {request.rule} belongs to another cluster than the case."
    else:
        own = None if case.labels[0] == UNLABELLED else case.classes[case.labels[0]]
        if (wanted := request.conclusion or own) is None:
            return options[0]
        wanted = known_category("class", wanted, book.cases.classes)
        spelled = conclusions(rule_set, book.cases)
        options = [one for one in options if spelled[one.rule - 1] == wanted]
        lack = f"No rule within the case's reach concludes {wanted}. Give a rule that conclusion."
    if not options:
        raise InputError(lack)
    return options[0]


def _edit(
    book: Rulebook, rule_set: RuleSet, name: str, request: ChangeRequest, case: Cases | None
) -> Change:
    question = rule_set.forks[rule_set.locate(name)[1] - 1].question
    column, cases, categories = question.column, book.cases, request.categories
    if categories is not None:
        is_exact = formats.find_column(column, book.head.definition.exact) is not None
        categories = keys_of(categories, is_exact)
    if case is not None:
        cases = widened(cases, {column: column_of(case, column)[0].categories or ()})
    threshold = None if request.threshold is None else _threshold(book, question, request.threshold)
    return rules.edit_sub_rule(
        rule_set,
        cases,
        name,
        threshold=threshold,
        categories=categories,
        takes_missing=request.takes_missing,
    )


def _threshold(book: Rulebook, question: Question, given: str | float) -> float:
    if question.threshold is not None and given == question.spelled_threshold:
        return question.threshold  # rules show 1.655 even where the base's files mean 1655 by it
    feature = column_of(book.cases, question.column)[0]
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
