"""The part of `Workspace` that answers queries, and helps to choose the measure behind them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from maintainer.config import Reading
from maintainer.files import File
from maintainer.workflow.commands.cases import Where, as_conditions
from maintainer.workflow.context import Context
from maintainer.workflow.queries.answers import (
    VISITS,
    Answer,
    Case,
    Confirmed,
    QueryOptions,
    Subjects,
)
lazy from maintainer.plan.assessment import Assessment
lazy from maintainer.similarity.agreement import Agreement
lazy from maintainer.workflow.queries.confirming import confirm
lazy from maintainer.workflow.queries.measuring import (
    NetworkFile,
    agreement,
    evaluate,
    export_network,
    import_network,
)
lazy from maintainer.workflow.queries.querying import query, query_all


class QueryCommands:
    """The first query loads its base. Keep the `Workspace`, and later ones answer from memory."""

    context: Context
    _publish_failures: Callable[[str], list[str]]

    def query(
        self,
        name: str,
        case: Case,
        *,
        k: int | None = None,
        where: Where = (),
        retired: bool = False,
        subjects: Subjects = "all",
        visits: int = VISITS,
        reading: Reading | None = None,
        record: bool = True,
    ) -> Answer:
        """Propose a solution and list the `k` nearest cases. Features not named are left out.

        `where`, `retired` and `subjects` choose who may answer. `visits` is how many of each
        neighbour's visits to show on either side. Without `record`, scans learn nothing of it.
        """
        options = QueryOptions(k, as_conditions(where), retired, subjects, visits)
        return query(self.context, name, case, options, reading, record)

    def query_all(
        self,
        name: str,
        cases: File | Sequence[Case],
        *,
        k: int | None = None,
        where: Where = (),
        retired: bool = False,
        subjects: Subjects = "all",
        visits: int = VISITS,
        reading: Reading | None = None,
        record: bool = True,
    ) -> list[Answer]:
        """Answer a file or list of queries as `query` does, all from one revision."""
        source = Path(cases) if isinstance(cases, str | os.PathLike) else cases
        options = QueryOptions(k, as_conditions(where), retired, subjects, visits)
        return query_all(self.context, name, source, options, reading, record)

    def confirm(
        self,
        name: str,
        ticket: str,
        *,
        solution: str | None = None,
        values: Case | None = None,
        reason: str = "",
    ) -> Confirmed:
        """Retain an answered query, with the proposed solution unless `solution` corrects it.

        `values` adds or corrects columns, such as the id or a dose. A retry adds nothing.
        """
        done = confirm(self.context, name, ticket, solution, values or {}, reason)
        return replace(done, notes=done.notes + self._publish_failures(name))

    def evaluate(
        self,
        name: str,
        *,
        measures: Sequence[str] = (),
        groups: Mapping[str, Sequence[str]] | None = None,
        order: Sequence[str] = (),
    ) -> Assessment:
        """Score the reasoner on held-out cases, under the base's measure and any others.

        `groups` counts some classes as one, and `order` ranks them from least to greatest.
        """
        listed = [measures] if isinstance(measures, str) else measures
        return evaluate(self.context, name, listed, groups, order)

    def agreement(
        self, name: str, case: Case, expert: File | Mapping[str, float]
    ) -> dict[str, Agreement]:
        """Give each measure's R² with an expert's similarities of some cases, by id, to a query."""
        judged = Path(expert) if isinstance(expert, str | os.PathLike) else expert
        return agreement(self.context, name, case, judged)

    def export_network(self, name: str, file: File) -> NetworkFile:
        """Write the base's Bayesian network as BIF. Unless it was given one, it is learned."""
        return export_network(self.context, name, Path(file))

    def import_network(self, name: str, file: File) -> NetworkFile:
        """Check a BIF file, and put it into the base's definition as the measure."""
        return import_network(self.context, name, Path(file))
