"""Marking cases by hand: protect, unprotect, restore and invalidate."""

import numpy as np

from maintainer.arrays import Ints
from maintainer.errors import RefusedError
from maintainer.store.tables import Aspect, State
from maintainer.workflow.bases import scaling
from maintainer.workflow.bases.revisions import Draft, Head, changing, commit_draft
from maintainer.workflow.cases.selecting import Selection
from maintainer.workflow.context import Context
from maintainer.workflow.results import Changed


def set_protection(
    context: Context, name: str, selection: Selection, reason: str, protected: bool
) -> Changed:
    """Protect cases, or lift their protection."""
    action = "protect" if protected else "unprotect"
    with changing(context, name) as head:
        numbers = selection.numbers(context, head)
        flagged = numbers[head.marks(context, Aspect.PROTECTED, numbers)[numbers] != protected]
        notes = _protection_notes(context, head, numbers, protected)
        if selection.where and protected:
            notes.append(
                "This covers today's cases. To cover later ones too, "
                f"add the condition to `protect` in bases/{name}.toml."
            )
        if not len(flagged):
            return head.unchanged(*notes)
        draft = Draft(
            action=action,
            reason=selection.private(reason),
            scaling=scaling.carried(context, head),
            chosen_at=head.revision.chosen_at,
            flagged=flagged,
            protected=protected,
            details=selection.for_trail(),
        )
        return commit_draft(context, head, draft, *notes)


def restore(context: Context, name: str, selection: Selection, reason: str) -> Changed:
    """Make retired cases active and protected. An invalid case comes back only by its id."""
    with changing(context, name) as head:
        numbers = selection.numbers(context, head)
        states = head.marks(context, Aspect.STATE, numbers)
        away = [State.RETIRED, State.INVALID] if selection.ids else [State.RETIRED]
        moved = numbers[np.isin(states[numbers], away)]
        if not len(moved):
            return head.unchanged("None of these cases is retired.")
        draft = Draft(
            action="restore",
            reason=selection.private(reason),
            scaling=scaling.after_adding(context, head, head.snapshot(context, moved).table),
            chosen_at=head.revision.chosen_at,
            moved=moved,
            old_states=states[moved],
            new_states=np.full(len(moved), State.ACTIVE),
            flagged=moved,
            details=selection.for_trail(),
        )
        return commit_draft(context, head, draft)


def invalidate(context: Context, name: str, selection: Selection, reason: str) -> Changed:
    """Strike cases from the evidence. They stay in the store, and `restore` undoes it."""
    with context.logging_refusals("invalidate", name), changing(context, name) as head:
        numbers = selection.numbers(context, head)
        states = head.marks(context, Aspect.STATE, numbers)
        moved = numbers[states[numbers] <= State.RETIRED]
        if not len(moved):
            return head.unchanged("These cases are already invalid.")
        if (states[moved] == State.ACTIVE).sum() == head.revision.active:
            raise RefusedError(f"That would leave {name} without an active case.")
        draft = Draft(
            action="invalidate",
            reason=selection.private(reason),
            scaling=scaling.after_dropping(context, head, moved),
            chosen_at=head.revision.chosen_at,
            moved=moved,
            old_states=states[moved],
            new_states=np.full(len(moved), State.INVALID),
            details=selection.for_trail(),
        )
        return commit_draft(context, head, draft)


def _protection_notes(context: Context, head: Head, numbers: Ints, protected: bool) -> list[str]:
    if protected:
        states = head.marks(context, Aspect.STATE, numbers)[numbers]
        retired = int((states == State.RETIRED).sum())
        note = f"Retired among them: {retired:,}. `restore` brings them back now."
        return [note] if retired else []
    cases = head.snapshot(context, numbers)
    held = int((cases.by_rule().any(axis=1) | cases.in_grace(context.clock())).sum())
    return [f"Still protected by the base's settings: {held:,}."] if held else []
