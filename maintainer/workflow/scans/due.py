"""Whether a scan plans afresh. The record often settles it, and then no case is loaded."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np
from sqlmodel import Session

from maintainer.arrays import Ints, Mask
from maintainer.cases import Evidence
from maintainer.config import Definition, Objective
from maintainer.plan.figures import Standing
from maintainer.policy.catalogue import find_policy, load_catalogue
from maintainer.store import records
from maintainer.store.changes import read_changes
from maintainer.store.numbersets import unpack_numbers
from maintainer.store.records import PlanRecord
from maintainer.store.tables import Run, SourceState
from maintainer.wording import count
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.vanishing import Vanishing
from maintainer.workflow.layout import Layout
from maintainer.workflow.queries.recording import with_uses
from maintainer.workflow.review import staleness
from maintainer.workflow.scans.standing import breaches, kept_after, score_on_newer

GROWTH_OF_ACTIVE = 0.1


@dataclass(frozen=True)
class Request:
    """What a scan was asked for. A policy or objective here overrides the definition's."""

    policy: str | None = None
    objective: str | None = None
    if_due: bool = False
    cluster: str | None = None  # the Dask scheduler that does the work; no bearing on the plan

    def checked(self, own_policies: Path | None) -> Request:
        """Refuse an unknown policy or objective. Return the objective in its usual spelling."""
        if self.policy is not None:
            find_policy(load_catalogue(own_policies), self.policy)
        if self.objective is None:
            return self
        return replace(self, objective=str(Objective.parse(self.objective)))

    def applied_to(self, definition: Definition) -> Definition:
        """Return the settings to scan with."""
        given = {"policy": self.policy, "objective": self.objective}
        return definition.model_copy(update={k: v for k, v in given.items() if v is not None})

    def differs_from(self, run: Run, definition: Definition) -> bool:
        """Tell whether an earlier scan planned for something else."""
        if self.if_due and self.policy is None and self.objective is None:
            return False
        asked = self.applied_to(definition)
        return (asked.policy, asked.objective) != (run.policy, run.objective)


@dataclass(frozen=True)
class Past:
    """What the record says of a base when a scan starts."""

    last: Run | None  # the last scan that did not fail
    planning: Run | None  # the last scan that planned
    waiting: PlanRecord | None
    changed_settings: str | None  # since `planning`
    stale: str | None  # why `waiting` no longer holds
    arrivals: int  # cases retained since `planning`
    revised: bool  # since `planning`, by more than vetoes
    missing: Ints  # the cases that the source lacks

    @classmethod
    def read(cls, session: Session, layout: Layout, head: Head) -> Past:
        """Gather it in one view of the store."""
        base = head.base
        planning = records.last_run(session, base.id, "planned")
        waiting = records.waiting_plan(session, base.id)
        changed, arrivals, revised = None, 0, False
        if planning:
            changed = staleness.changed_settings(session, layout, base.name, planning)
            then = records.revision_of(session, base, planning.revision)
            arrivals = head.revision.cases - then.cases
            later = records.revisions_after(session, base.id, planning.revision)
            revised = any(revision.action != "veto" for revision in later)
        stale = staleness.why_stale(session, layout, waiting) if waiting else None
        last = records.last_run(session, base.id, "planned", "surveyed")
        state = session.get(SourceState, base.id) if head.definition.source else None
        missing = unpack_numbers(state.missing if state else None)
        return cls(last, planning, waiting, changed, stale, arrivals, revised, missing)


@dataclass(frozen=True)
class Situation:
    """A base at the start of a scan. Its cases are loaded and scored only when asked for."""

    context: Context
    head: Head
    past: Past
    request: Request
    started: datetime

    @cached_property
    def settings(self) -> Definition:
        return self.request.applied_to(self.head.definition)

    @cached_property
    def evidence(self) -> Evidence:
        evidence = self.head.snapshot(self.context).evidence(self.started)
        return with_uses(self.context, self.head.base.id, evidence, self.started)

    @cached_property
    def vanishing(self) -> Vanishing:
        """The cases that the source lacks. Protected ones stay."""
        unprotected = self.evidence.cases.numbers[~self.evidence.protected]
        return Vanishing(
            self.evidence, np.intersect1d(self.past.missing, unprotected), self.settings
        )

    @cached_property
    def standing(self) -> Standing | None:
        """The standing base, scored on the cases retained since it was chosen and as served."""
        chosen_at = self.head.revision.chosen_at
        if chosen_at is None:
            return None
        return score_on_newer(self.evidence, self.settings, self.evidence.active, chosen_at)

    @cached_property
    def standing_fails(self) -> bool:
        """Whether it fails on those cases, or corrections took a class below its floor."""
        if self.standing and not self.standing.passed:
            return True
        return bool(breaches(self.evidence, self.settings, self.evidence.active))

    @property
    def as_last_scanned(self) -> bool:
        """Whether neither cases nor settings have changed since the last scan."""
        last, head = self.past.last, self.head
        now = (head.revision.number, head.definition_id)
        return last is not None and (last.revision, last.definition_id) == now

    def reason_to_plan(self) -> str | None:
        """Say why this scan plans afresh, or return None if it does not."""
        past = self.past
        if past.planning is None:
            return "The base is new."
        if found := past.changed_settings or past.stale:
            return found
        already_missing = unpack_numbers(past.last.missing if past.last else None)
        if lost := len(np.setdiff1d(past.missing, already_missing)):
            return f"{count(lost, 'row has', 'rows have')} vanished from the source."
        if self.request.differs_from(past.planning, self.head.definition):
            return "Another policy or objective was asked for."
        if not self.request.if_due:
            return None if past.waiting and not past.revised else "A plan was asked for."
        if self._has_grown():
            return f"The base has gained {count(past.arrivals, 'case')} since the last plan."
        return None if self.as_last_scanned else self._failure(past.planning)

    def reason_to_rest(self) -> str:
        """Say why this scan does not plan."""
        gained = self.past.arrivals
        since = "No case has been retained since the last plan"
        if gained:
            since = f"Too few cases ({gained:,}) have been retained to call for a new plan"
        waiting = self.past.waiting
        return f"{since}, so plan {waiting.plan.id} still waits." if waiting else f"{since}."

    def _has_grown(self) -> bool:
        arrivals, revision = self.past.arrivals, self.head.revision
        return arrivals > 0 and (
            round(arrivals / GROWTH_OF_ACTIVE) >= revision.active - arrivals
            # A tenth alone would have a base that was reduced to a twentieth ask every night.
            and arrivals >= round(self.settings.headroom * revision.evidence, 6)
        )

    def _failure(self, planning: Run) -> str | None:
        waiting = self.past.waiting
        if waiting and not waiting.plan.blocked:
            scored = self._scored(self._kept_by(waiting), planning)
            if scored and not scored.passed:
                return f"Plan {waiting.plan.id} fails the guards with the cases retained since."
        if not self.standing_fails:
            return None
        # A failure that the last plan already answered counts again only on yet newer cases.
        answered = (
            planning.standing_failed and (self.head.revision.chosen_at or 0) < planning.revision
        )
        if answered:
            scored = None if waiting else self._scored(self.evidence.active, planning)
            if scored is None or scored.passed_on_newer:
                return None
        return "The standing base no longer passes the guards."

    def _scored(self, kept: Mask, since: Run) -> Standing | None:
        return score_on_newer(self.evidence, self.settings, kept, since.revision)

    def _kept_by(self, record: PlanRecord) -> Mask:
        with self.context.store.reading() as session:
            return kept_after(self.evidence, read_changes(session, record.plan.id)[0])
