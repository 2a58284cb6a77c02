"""Recording use in batches, off the queries' path, and handing it to scans."""

import atexit
import logging
import os
import threading
from collections import defaultdict
from dataclasses import replace
from datetime import datetime

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Evidence, Uses
from maintainer.plan.proposal import Proposal
from maintainer.store import uses
from maintainer.store.database import Store, StoreError
from maintainer.store.uses import Use
from maintainer.workflow.context import Clock, Context
lazy from maintainer.render import Usage

FLUSH_SECONDS = 1.0
LISTED = 5
_log = logging.getLogger(__name__)


class _Recorder:
    """This process's uses that are not stored yet. A kill loses the last second's."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._waiting: dict[tuple[Store, Clock, int], list[Use]] = defaultdict(list)
        self._adding, self._flushing = threading.Lock(), threading.Lock()

    def add(self, context: Context, base_id: int, use: Use) -> None:
        with self._adding:
            if not self._waiting:
                timer = threading.Timer(FLUSH_SECONDS, self.flush)
                timer.daemon = True
                timer.start()
            self._waiting[context.store, context.clock, base_id].append(use)

    def flush(self) -> None:
        with self._flushing:
            with self._adding:
                waiting, self._waiting = self._waiting, defaultdict(list)
            for (store, clock, base_id), own in waiting.items():
                if store.file and not store.file.exists():
                    continue
                try:
                    with store.writing() as session:
                        uses.write_uses(session, base_id, own, clock())
                except StoreError as error:
                    _log.warning("The use of %d answers was not recorded. %s", len(own), error)


_recorder = _Recorder()
record_use, flush_uses = _recorder.add, _recorder.flush
atexit.register(flush_uses)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recorder.reset)


def with_uses(context: Context, base_id: int, evidence: Evidence, until: datetime) -> Evidence:
    """Add the use that was on record at some moment. A struck case's queries are forgotten."""
    with context.store.reading() as session:
        found = Uses(*uses.net_uses(session, base_id, until))
    if not len(found.cases):
        return evidence
    gone = np.setdiff1d(found.origins[found.origins > 0], evidence.cases.numbers)
    return replace(evidence, uses=found.without(gone))


def usage_of(
    context: Context, base_id: int, until: datetime, proposal: Proposal | None
) -> Usage | None:
    """Sum a base's use up for a report, if it has had any."""
    with context.store.reading() as session:
        if not (answers := uses.count_answers(session, base_id, until)):
            return None
        retrieved = uses.count_by_case(session, base_id, until, "retrieved")
        corrected = uses.count_by_case(session, base_id, until, "corrected")
    going = proposal.changes.cases[~proposal.changes.restores] if proposal else None
    return Usage(
        answers=answers.get("retrieved", 0),
        accepted=answers.get("accepted", 0),
        corrected=answers.get("corrected", 0),
        retrieved=len(retrieved[0]),
        removed=None if going is None else int(np.isin(retrieved[0], going).sum()),
        most_retrieved=_most(retrieved),
        most_corrected=_most(corrected),
    )


def _most(counted: Ints) -> list[tuple[int, int]]:
    first = np.argsort(-counted[1], kind="stable")[:LISTED]
    return [(number, times) for number, times in counted.T[first].tolist()]
