"""Going back to the retired set of an earlier revision."""

import numpy as np

from maintainer.arrays import Ints
from maintainer.errors import RefusedError, list_faults
from maintainer.store import records
from maintainer.store.marks import read_marks
from maintainer.store.tables import Aspect, State
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Draft, Head, changing, commit_draft
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed
from maintainer.workflow.scans.standing import breaches


def revert(context: Context, name: str, number: int, reason: str) -> Changed:
    """Retire just the cases that a revision had retired, save those protected since."""
    with context.logging_refusals("revert", name, to=number), changing(context, name) as head:
        with context.store.reading() as session:
            target = records.revision_of(session, head.base, number)
            was_retired = np.flatnonzero(read_marks(session, target, Aspect.STATE) == State.RETIRED)
        states = head.marks(context, Aspect.STATE)
        to_restore = np.setdiff1d(np.flatnonzero(states == State.RETIRED), was_retired)
        wanted = was_retired[states[was_retired] == State.ACTIVE]
        to_retire = _retirable(context, head, wanted, to_restore) if len(wanted) else wanted
        spared = len(wanted) - len(to_retire)
        notes = [f"Protected cases that stay active: {spared:,}."] * bool(spared)
        moved = np.concatenate([to_restore, to_retire])
        if not len(moved):
            return head.unchanged(*notes)
        restores_all = target.chosen_at is None
        draft = Draft(
            action="revert",
            reason=reason,
            scaling=scaling.of_evidence(context, head)
            if restores_all
            else scaling.carried(context, head, target),
            chosen_at=target.chosen_at,
            moved=moved,
            old_states=states[moved],
            new_states=np.where(states[moved] == State.ACTIVE, State.RETIRED, State.ACTIVE),
            details={"to": number},
        )
        return commit_draft(context, head, draft, *notes)


def _retirable(context: Context, head: Head, wanted: Ints, restored: Ints) -> Ints:
    evidence = head.snapshot(context).evidence(context.clock())
    numbers = evidence.cases.numbers
    retiring = np.isin(numbers, wanted) & ~evidence.protected
    kept = (evidence.active | np.isin(numbers, restored)) & ~retiring
    if broken := breaches(evidence, head.definition, kept):
        raise RefusedError(list_faults("That revision's kept cases no longer suffice", broken))
    return numbers[retiring]
