"""Choosing a base's measure: by held-out cases, by an expert's ranking, or by a network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from maintainer import formats
from maintainer.cases import Cases
from maintainer.config.measure import Local, Similarity
from maintainer.errors import InputError
from maintainer.formats.admission import Faults
from maintainer.formats.cells.columns import find_column
from maintainer.formats.cells.notation import settle_notation
from maintainer.formats.cells.quantities import quantities
from maintainer.formats.filetypes.text import load_text
from maintainer.formats.ids import read_ids
from maintainer.plan.assessment import Assessment
from maintainer.workflow.bases.revisions import Head, changing, head_of
from maintainer.workflow.cases.selecting import numbers_of
from maintainer.workflow.context import Context
from maintainer.workflow.layout import write_private
lazy from maintainer import scan
lazy from maintainer.similarity.agreement import Agreement, compare_with_expert
lazy from maintainer.similarity.bayes import exchange
lazy from maintainer.workflow.queries.cache import served_now


@dataclass(frozen=True)
class NetworkFile:
    """A network that was written to a file, or read from one."""

    base: str
    file: Path


def evaluate(
    context: Context,
    name: str,
    measures: Sequence[str],
    groups: Mapping[str, Sequence[str]] | None,
    order: Sequence[str],
) -> Assessment:
    """Score a base's reasoner on held-out cases. Among `measures`, "all" stands for every one."""
    head = head_of(context, name)
    context.progress(f"Evaluating {name}", 0, 0)
    evidence = head.snapshot(context).evidence(context.clock())
    measures = scan.MEASURES if "all" in measures else measures
    found = scan.evaluate(evidence, head.definition, measures=measures, groups=groups, order=order)
    simulated = ["The cases are simulated."] * head.definition.simulated
    return found.model_copy(update={"notes": [*simulated, *found.notes]})


def export_network(context: Context, name: str, file: Path) -> NetworkFile:
    """Write the network in the definition, or else the one that the cases give."""
    if file.suffix.casefold() != ".bif":
        raise InputError(f"A network is written as BIF, so end the name {file.name} in .bif.")
    head = head_of(context, name)
    bif = exchange.export_network(head.definition.similarity, _counted(context, head))
    if file.is_file() and file.read_bytes() != bif.encode():
        raise InputError(f"{file} differs, and may hold an expert's edits. Name a new file.")
    write_private(file.absolute(), bif.encode())
    return NetworkFile(name, file.absolute())


def import_network(context: Context, name: str, file: Path) -> NetworkFile:
    """Check a network, make it the base's measure, and put that on record."""
    try:
        bif = load_text(file, None).decode()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    with changing(context, name) as head:
        definition, features = context.layout.definition(name), _counted(context, head).features
        edited = exchange.import_network(definition.read_text("utf-8"), bif, features)
        write_private(definition, edited.encode())
    head_of(context, name)
    return NetworkFile(name, file.absolute())


def agreement(
    context: Context, name: str, case: Mapping[str, object], expert: Path | Mapping[str, float]
) -> dict[str, Agreement]:
    """Set the base's measure, and the usual local similarities, against an expert's judgement."""
    served = served_now(context, name)
    cases, definition = served.whole.cases, served.loaded.definition
    judged = (
        _read_judgements(expert, definition.id) if isinstance(expert, Path) else [*expert.items()]
    )
    numbers = numbers_of(context, served.head.base, [str(case_id) for case_id, _ in judged])
    if not (is_held := np.isin(numbers, cases.numbers)).all():
        raise InputError(f"Case {judged[is_held.argmin()][0]} is invalid or has no label.")
    by_number = np.argsort(cases.numbers)
    rows = by_number[np.searchsorted(cases.numbers, numbers, sorter=by_number)]
    query, scores = served.parser.one(case).values[0], [score for _, score in judged]
    return compare_with_expert(_rivals(definition.similarity), cases, query, rows, scores)


def _rivals(own: Similarity) -> dict[str, Similarity]:
    plain = own.under("heom").under("local")
    usual = {
        "heom": own.under("heom"),
        "local, distance": plain,
        "local, fuzzy": plain.model_copy(update={"numbers": Local(function="fuzzy")}),
    }
    return {f"{own.measure} (own)": own} | {name: one for name, one in usual.items() if one != own}


def _read_judgements(path: Path, id_column: str | None) -> list[tuple[str, float]]:
    """Return each listed id with its similarity, or with its rank negated."""
    file = formats.read_file(path)
    key = find_column(id_column or "id", file.columns) or find_column("id", file.columns)
    alike, rank = (find_column(name, file.columns) for name in ("similarity", "rank"))
    if key is None or (name := alike or rank) is None:
        raise InputError(f"{file.name} needs the column id, and either similarity or rank.")
    column, faults = file.columns[name], Faults(file)
    scores = quantities(column, "number", settle_notation(file).get(name, {}))[0][column.codes]
    faults.add(name, np.isnan(scores), lambda _: "give a number")
    faults.refuse()
    ids = read_ids(file.columns[key]).to_pylist()
    return list(zip(ids, (scores if alike else -scores).tolist(), strict=True))


def _counted(context: Context, head: Head) -> Cases:
    evidence = head.snapshot(context).evidence(context.clock())
    return evidence.cases.take(evidence.counted)
