"""A base's stored rules, beside the cases that they are judged on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sqlmodel import Session

from maintainer import rules
from maintainer.arrays import Ints
from maintainer.cases import UNLABELLED, Cases, Evidence
from maintainer.config import Definition
from maintainer.errors import InputError, NotFoundError
from maintainer.formats import find_column
from maintainer.rules import RuleSet
from maintainer.rules.answering import conclusions, widened
from maintainer.rules.editing import Move
from maintainer.store import records
from maintainer.store.database import StoreError
from maintainer.store.rule_tables import RuleVersion, latest_rule_version
from maintainer.store.trail import is_intact
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.bases.settings import definition_on_disk, stored_definition
from maintainer.workflow.bases.snapshot import Snapshot
from maintainer.workflow.context import Context


@dataclass(frozen=True, eq=False)
class Rulebook:
    """One command's view of a base. Cases are loaded when first needed."""

    context: Context
    head: Head

    @classmethod
    def for_reading(cls, context: Context, name: str) -> Rulebook:
        """Open a base without waiting for, or being, a writer."""
        base = context.base(name)
        with context.store.reading() as session:
            revision = records.latest_revision(session, base.id)
            definition_id = records.latest_definition(session, base.id).id
        definition = definition_on_disk(context.layout, name)
        return cls(context, Head(base, revision, definition_id, definition))

    @property
    def name(self) -> str:
        return self.head.base.name

    @cached_property
    def latest(self) -> RuleVersion | None:
        with self.context.store.reading() as session:
            return latest_rule_version(session, self.head.base.id)

    def version(self, number: int | None = None) -> tuple[RuleVersion, RuleSet]:
        """Return a numbered version, or the one in force."""
        if self.latest is None:
            raise NotFoundError(f"{self.name} has no rules yet. `rules learn` makes them.")
        last = self.latest.number
        number = last if number is None else number
        with self.context.store.reading() as session:
            key = (self.head.base.id, number)
            if 1 <= number <= last and (found := session.get(RuleVersion, key)):
                return found, vouched_rules(session, found)
        raise NotFoundError(f"The rules of {self.name} have no version {number}, only 1 to {last}.")

    def usable(self, number: int | None = None) -> tuple[RuleVersion, RuleSet]:
        """Return a version, or refuse one that no longer fits the base."""
        version, rule_set = self.version(number)
        self.require_fit(version, rule_set, self.cases)
        return version, rule_set

    def require_fit(self, version: RuleVersion, rule_set: RuleSet, cases: Cases) -> None:
        if misfit := self.misfit(version, rule_set, cases):
            raise InputError(
                f"Version {version.number} of the rules no longer fits {self.name}: {misfit}. "
                "Learn them again."
            )

    def misfit(self, version: RuleVersion, rule_set: RuleSet, cases: Cases) -> str | None:
        """Say which edit of the definition keeps a version from answering rightly, if any does."""
        then, now = self.learned_under(version), self.head.definition
        if not find_column(then.label, [now.label]):
            return f"the label was {then.label!r}, and is now {now.label!r}"
        for column in (now.label, *rule_set.categories):
            if bool(find_column(column, then.exact)) != bool(find_column(column, now.exact)):
                return f"`exact` has changed for {column!r}"
        try:
            rules.covering(rule_set, cases.take(np.arange(0)))
        except InputError:
            return "a column that they ask about is now left out, or read as another type"
        return None

    def learned_under(self, version: RuleVersion) -> Definition:
        """Return the definition as it stood when a version's trees were learned."""
        with self.context.store.reading() as session:
            return stored_definition(session, version.definition_id)

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.head.snapshot(self.context)

    @cached_property
    def evidence(self) -> Evidence:
        return self.snapshot.evidence(self.context.clock())

    @cached_property
    def cases(self) -> Cases:
        """The active and retired cases. Artificial ones have no label here, so none is scored."""
        cases = self.evidence.cases
        return replace(cases, labels=np.where(self.evidence.counted, cases.labels, UNLABELLED))

    def ids(self, rows: Ints) -> list[str]:
        stored = self.snapshot.versions
        places = np.searchsorted(stored.numbers, self.cases.numbers[rows])
        return list(stored.ids.take(places).to_pylist())


def vouched_rules(session: Session, version: RuleVersion) -> RuleSet:
    """Read a version. One that was altered must answer no case, and be the parent of none."""
    if not is_intact(session, version):
        raise StoreError(
            f"Version {version.number} of the rules does not match the audit trail. "
            "Run `audit verify`."
        )
    return RuleSet.model_validate_json(version.content)


def in_force(
    context: Context, head: Head, cases: Cases
) -> tuple[int | None, RuleSet | None, Cases]:
    """Return any stored version and its rules, and the cases with a code for each category."""
    book = Rulebook(context, head)
    if book.latest is None:
        return None, None, cases
    version, rule_set = book.version()
    book.require_fit(version, rule_set, cases)
    return version.number, rule_set, widened(cases, rule_set.categories)


def unconcluded(rule_set: RuleSet, cases: Cases) -> list[str]:
    """Return a note on the classes that these rules can never answer, if there are any."""
    concluded, sizes = set(conclusions(rule_set, cases)), cases.class_sizes()
    lacking = [
        n for n, size in zip(cases.classes, sizes, strict=True) if size and n not in concluded
    ]
    if not lacking:
        return []
    return [
        f"No rule concludes {', '.join(lacking)}, so no case gets that answer. Lower min_cases "
        "and min_gain and learn again, or give a rule that conclusion."
    ]


def differences(before: RuleSet, after: RuleSet) -> list[str]:
    """Word how two versions of the same trees differ."""
    forks = enumerate(zip(before.forks, after.forks, strict=True), 1)
    found = [
        str(Move(fork=number, before=was.question, edit=now.edit))
        for number, (was, now) in forks
        if now.edit and was != now
    ]
    pairs = enumerate(zip(before.rules, after.rules, strict=True), 1)
    return found + [
        f"Rule {number} concludes {now.conclusion}"
        + (", now by choice" if was.conclusion == now.conclusion else f", not {was.conclusion}")
        for number, (was, now) in pairs
        if was != now
    ]
