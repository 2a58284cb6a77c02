"""Printing how a reasoner did on held-out cases, and how measures agree with an expert."""

from collections.abc import Mapping

from maintainer.cli.output import print_table, say
from maintainer.wording import count
lazy from maintainer.plan.assessment import Assessment, Confusion, Performance
lazy from maintainer.similarity.agreement import Agreement

WIDEST_MATRIX = 20
WIDEST_HEADING = 60  # past this, columns go by number


def print_assessment(found: Assessment) -> None:
    """Print the measures side by side, and then the base's own in full."""
    say(
        f"{count(found.cases, 'case')}. Reasoner: {found.reasoner}.", found.method, *found.notes, ""
    )
    headers = ["Measure", "Solved %", "Against own", "Accuracy %", "Balanced %"]
    print_table(headers, map(_summary, found.measures))
    own = found.measures[0]
    _print_confusions("Class", [one.confusion for one in found.measures], found)
    if own.grouped:
        _print_confusions("Group", [one.grouped for one in found.measures if one.grouped], found)
    if own.steps:
        say("")
        rows = [[f"{one.steps:+}", one.cases, one.percent] for one in own.steps]
        print_table(["Steps off", "Cases", "%"], rows)
    if own.solutions:
        _print_solutions(found)


def print_agreements(found: Mapping[str, Agreement]) -> None:
    """Print each measure's R² with the expert's similarities and with their ranks."""
    rows = [
        [
            name,
            *("none" if r is None else f"{r:.3f}" for r in (one.similarity, one.ranking)),
            "reversed" if one.is_reversed else "",
        ]
        for name, one in found.items()
    ]
    print_table(["Measure", "R² of values", "R² of ranks", "Order"], rows)


def _summary(one: Performance) -> list[object]:
    return [
        one.measure + " (own)" * one.is_own,
        f"{one.solved:.1f} ± {one.standard_error:.1f}",
        "" if one.is_own else f"{one.gain:+.1f} ± {one.gain_error:.1f}",
        one.confusion.accuracy,
        one.confusion.balanced_accuracy,
    ]


def _print_confusions(title: str, confusions: list[Confusion], found: Assessment) -> None:
    own, names = confusions[0], [one.measure for one in found.measures]
    if len(own.labels) <= WIDEST_MATRIX:
        say("", f"True (rows) by proposed (columns), under {names[0]}:")
        _print_matrix(title, own)
    else:
        say("", "The confusion matrix is too wide to print. --json has it.")
    say("", "Sensitivity / specificity, in %:")
    rates = [
        [each[0].label, each[0].cases, *(_pair(r.sensitivity, r.specificity) for r in each)]
        for each in zip(*(one.classes for one in confusions), strict=True)
    ]
    print_table([title, "Cases", *names], rates)


def _print_matrix(title: str, confusion: Confusion) -> None:
    heads = labels = confusion.labels
    if len("  ".join(labels)) > WIDEST_HEADING:
        heads = [str(place) for place in range(1, len(labels) + 1)]
        labels = [f"{head:>2} {label}" for head, label in zip(heads, labels, strict=True)]
    rows = [[label, *row] for label, row in zip(labels, confusion.matrix, strict=True)]
    print_table([title, *heads], rows)


def _pair(*rates: float | None) -> str:
    return " / ".join("none" if rate is None else f"{rate:.1f}" for rate in rates)


def _print_solutions(found: Assessment) -> None:
    rows = [
        [
            *(own.column, one.measure, own.cases),
            *(f"{error:.3g}" for error in (own.mean_error, own.baseline_error, own.tolerance)),
            own.within_tolerance,
        ]
        for one in found.measures
        for own in one.solutions
    ]
    say("")
    headers = ["Amount", "Measure", "Cases", "Mean error", "Baseline", "Tolerance", "Within %"]
    print_table(headers, rows)
