"""Printing the answers to queries."""

from collections.abc import Iterator, Mapping
from itertools import compress, islice

lazy from rich.cells import cell_len, set_cell_size

from maintainer.cli.invocation import Invocation
from maintainer.cli.output import cells, plain, print_table, say
lazy from maintainer.workflow.queries.answers import Answer, ShownCase

LISTED_SHARES = 3
LISTED_TEXT = 100
LEAST_SHARE = 0.005  # anything less would print as 0%


def print_answer(run: Invocation, answer: Answer) -> None:
    """Print a proposal, its cases, and the command that confirms it."""
    say(*_proposal(answer), *answer.notes, "")
    if answer.neighbours:
        rows = [
            [
                _named(one),
                one.solution or "",
                f"{one.distance:.4g}",
                "yes" * one.counts,
                _top(one.shares),
            ]
            for one in answer.neighbours
        ]
        print_table(*_filled(["Case", "Solution", "Distance", "Counts", "Differs most in"], rows))
        say("")
    if answer.donors:
        rows = [
            [_named(one), f"{one.weight:.0%}", cells({n: one.values[n] for n in answer.amounts})]
            for one in answer.donors
        ]
        print_table(["Turned out well", "Weight", "Its amounts"], rows)
        say("")
    say(*_visits(answer), *_related(answer))
    if answer.neighbours:
        command = run.command("confirm", answer.base, answer.ticket)
        if answer.solution:
            say("To retain this case (add --solution to correct it):", f"  {command}")
        else:
            say("To retain this case, if its values are right:", f"  {command} --solution CLASS")


def print_answers(answers: list[Answer]) -> None:
    """Print a line for each query of a file. A note that holds for all is printed once."""
    first = answers[0]
    common = [note for note in first.notes if all(note in one.notes for one in answers)]
    rows = [
        [
            str(place),
            one.solution or "(nothing)",
            _amounts(one),
            f"{one.support.get(one.solution, 0):.0%}" if one.solution else "",
            "".join(f"{_named(near)} at {near.distance:.4g}" for near in one.neighbours[:1]),
            " ".join(note for note in one.notes if note not in common),
        ]
        for place, one in enumerate(answers, 1)
    ]
    say(_source(first), *common)
    headers = ["Query", "Solution", "Amounts", "Support", "Nearest", "Notes"]
    _print_unwrapped(*_filled(headers, rows))


def _filled(headers: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Return a table without its empty columns."""
    filled = [any(column) for column in zip(*rows, strict=True)]
    return [*compress(headers, filled)], [[*compress(row, filled)] for row in rows]


def _print_unwrapped(headers: list[str], rows: list[list[str]]) -> None:
    """Print each row on one line. `print_table` would take seconds to lay out a long file's."""
    table = [[*map(plain, row)] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    say(*("  ".join(map(set_cell_size, row, widths, strict=True)).rstrip() for row in table))


def _proposal(answer: Answer) -> Iterator[str]:
    yield f"Proposed: {answer.solution or 'nothing'}. {_source(answer)}"
    lines = {
        "Amounts": _amounts(answer),
        "Support": _top(answer.support),
        "Searched": ", ".join(answer.searched),
        "Rule": answer.rule and f"{answer.rule} ({answer.rules_source})",
    }
    yield from (f"{title}: {line}" for title, line in lines.items() if line)


def _source(answer: Answer) -> str:
    return f"From revision {answer.revision} of {answer.base}{', simulated' * answer.simulated}."


def _amounts(answer: Answer) -> str:
    def worded(name: str, amount: float | None) -> str:
        change = answer.changes.get(name)
        step = "" if change is None else f" ({change:+.10g})"
        return f"{name} not proposed" if amount is None else f"{name} {amount:.10g}{step}"

    return ", ".join(worded(*pair) for pair in answer.amounts.items())


def _visits(answer: Answer) -> Iterator[str]:
    for one in answer.neighbours:
        if one.before or one.after:
            visits = [*one.before, one, *one.after]
            named = (f"[{v.id}]" if v is one else _named(v) for v in visits)
            worded = (f"{name} {v.solution or '?'}" for name, v in zip(named, visits, strict=True))
            yield f"Visits: {' > '.join(worded)}"


def _related(answer: Answer) -> Iterator[str]:
    for name, found in answer.related.items():
        yield f"Related by {name}:{'' if found else ' none'}"
        for one in found:
            text = one.values[name][:LISTED_TEXT]
            yield f"  {one.cosine:.2f}  {_named(one)}, {one.solution or 'unsolved'}: {text}"


def _named(case: ShownCase) -> str:
    return case.id + " (retired)" * case.retired + " (artificial)" * case.artificial


def _top(shares: Mapping[str, float]) -> str:
    largest = islice(shares.items(), LISTED_SHARES)
    return ", ".join(f"{name} {share:.0%}" for name, share in largest if share >= LEAST_SHARE)
