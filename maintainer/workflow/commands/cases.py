"""The part of `Workspace` that acts on single cases, and publishes what it changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from maintainer.config import Condition
from maintainer.errors import InputError
from maintainer.workflow import results
from maintainer.workflow.context import Context
lazy from maintainer.workflow.cases.marking import invalidate, restore, set_protection
lazy from maintainer.workflow.cases.revising import revise
lazy from maintainer.workflow.cases.selecting import Selection
lazy from maintainer.workflow.erasure.erasing import erase
lazy from maintainer.workflow.exchange.publishing import publish

Cases = str | int | Iterable[str | int]
Where = str | Condition | Sequence[str | Condition]


class CaseCommands:
    """`cases` selects by id, and `where` by conditions that must all hold."""

    context: Context

    def protect(
        self, name: str, cases: Cases = (), *, where: Where = (), reason: str = ""
    ) -> results.Changed:
        """Keep cases from ever being removed."""
        return self._published(
            set_protection(self.context, name, _selection(cases, where), reason, True)
        )

    def unprotect(
        self, name: str, cases: Cases = (), *, where: Where = (), reason: str = ""
    ) -> results.Changed:
        """Lift the protection that a person gave."""
        return self._published(
            set_protection(self.context, name, _selection(cases, where), reason, False)
        )

    def restore(
        self, name: str, cases: Cases = (), *, where: Where = (), reason: str = ""
    ) -> results.Changed:
        """Make cases active again, and protect them."""
        return self._published(restore(self.context, name, _selection(cases, where), reason))

    def invalidate(
        self, name: str, cases: Cases = (), *, where: Where = (), reason: str = ""
    ) -> results.Changed:
        """Strike cases from the evidence."""
        return self._published(invalidate(self.context, name, _selection(cases, where), reason))

    def revise(
        self,
        name: str,
        cases: Cases = (),
        *,
        values: Mapping[str, object],
        where: Where = (),
        reason: str = "",
    ) -> results.Changed:
        """Correct cases: `values` gives the new value of each column."""
        return self._published(revise(self.context, name, _selection(cases, where), values, reason))

    def erase(
        self,
        name: str,
        cases: Cases = (),
        *,
        where: Where = (),
        subjects: Cases = (),
        reason: str = "",
        dry_run: bool = False,
        yes: bool = False,
    ) -> results.Erased:
        """Destroy cases, or all of some subjects' cases, in every revision and for good.

        `dry_run` only lists them. With `where`, nothing is erased unless `yes` is set.
        """
        ids, named = as_ids(cases), as_ids(subjects)
        if named and (ids or where):
            raise InputError("Name cases by their ids, by --where or by --subject: one of them.")
        selection = named or _selection(ids, where)
        return erase(self.context, name, selection, reason, dry_run=dry_run, yes=yes)

    def publish(self, *names: str, take_over: bool = False) -> list[results.Published]:
        """Publish each base whose target is behind. One that fails has the status `failed`.

        A restored workspace needs `take_over` once, to replace what its original published.
        """
        return publish(self.context, list(names), take_over=take_over)

    def _published(self, change: results.Changed) -> results.Changed:
        return replace(change, notes=change.notes + self._publish_failures(change.base))

    def _publish_failures(self, name: str) -> list[str]:
        return [f"Not published. {done.error}" for done in self.publish(name) if done.error]


def as_ids(cases: Cases) -> list[str]:
    """Return one id or several as a list of texts."""
    return [str(cases)] if isinstance(cases, str | int) else [str(case) for case in cases]


def as_conditions(where: Where) -> Sequence[str | Condition]:
    """Return one condition or several as a sequence."""
    return [where] if isinstance(where, str | Condition) else where


def _selection(cases: Cases, where: Where) -> Selection:
    return Selection.of(as_ids(cases), as_conditions(where))
