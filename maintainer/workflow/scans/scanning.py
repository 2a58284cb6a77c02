"""The main job: scan each base, write its report, and store the run and its plan."""

import logging
import traceback
from dataclasses import replace
from datetime import datetime

from maintainer.errors import ClusterError, RefusedError, SettingsError
from maintainer.store import records
from maintainer.store.outside import LinkError
from maintainer.store.tables import Base, Run
from maintainer.workflow.bases.revisions import Head, head_of
from maintainer.workflow.context import Context
from maintainer.workflow.exchange.publishing import publish_base
from maintainer.workflow.exchange.syncing import sync
from maintainer.workflow.failures import CutShortError, full_message
from maintainer.workflow.queries.recording import flush_uses
from maintainer.workflow.results import Scanned
from maintainer.workflow.review import deciding
from maintainer.workflow.scans import runs
from maintainer.workflow.scans.due import Past, Request, Situation
from maintainer.workflow.scans.indexing import refresh_index
lazy from maintainer.workers import on_cluster

_log = logging.getLogger(__name__)


def scan_bases(context: Context, names: list[str], request: Request) -> list[Scanned]:
    """Scan the named bases, or all. One base's failure is recorded and stops no other."""
    request = request.checked(context.layout.policies)
    with context.store.reading() as session:
        bases = records.bases_named(session, names)
    return [_scan_in_turn(context, base, request) for base in bases]


def _scan_in_turn(context: Context, base: Base, request: Request) -> Scanned:
    context.progress(f"Scanning {base.name}", 0, 0)
    with context.lock("scan", base.name):
        flush_uses()
        started = context.clock()
        try:
            scanned = _scan(context, base, request, started)
        except Exception as error:
            frames = "".join(traceback.format_tb(error.__traceback__))  # its message may hold cells
            _log.debug("%s: %s\n%s", base.name, _kind_of(error), frames)
            scanned = record_failure(context, base, started, error)
    warnings = scanned.warnings + refresh_index(context)
    return replace(scanned, warnings=warnings, published=publish_base(context, base))


def _scan(context: Context, base: Base, request: Request, started: datetime) -> Scanned:
    head = head_of(context, base.name)
    if head.definition.source is None:
        return _scan_as_it_stands(context, head, request, started)
    synced, warnings = sync(context, base.name, head.definition.source, head)
    scanned = _scan_as_it_stands(context, head_of(context, base.name), request, started)
    return replace(scanned, synced=synced, warnings=warnings)


def _scan_as_it_stands(
    context: Context, head: Head, request: Request, started: datetime
) -> Scanned:
    with context.store.reading() as session:
        past = Past.read(session, context.layout, head)
    scanned = _measured(Situation(context, head, past, request, started))
    if head.definition.auto_commit and scanned.status == "pending" and scanned.plan:
        try:
            deciding.commit(context, scanned.plan, "The base sets auto_commit.", automatic=True)
        except RefusedError as refusal:
            return replace(scanned, note=f"Not committed. {refusal}")
        return replace(scanned, status="committed")
    return scanned


def _measured(situation: Situation) -> Scanned:
    why = situation.reason_to_plan()
    if why is None and situation.as_last_scanned:  # nothing to compute, so no cluster is needed
        return runs.survey(situation)
    with on_cluster(situation.request.cluster):
        return runs.plan(situation, why) if why else runs.survey(situation)


def record_failure(context: Context, base: Base, started: datetime, error: Exception) -> Scanned:
    """Put a failed scan on record. An error may quote a value, so only its kind is stored."""
    kind = _kind_of(error)
    with context.writing() as writer:
        revision = records.latest_revision(writer.session, base.id)
        run = Run(
            id=writer.next_id(Run),
            base_id=base.id,
            started=started,
            finished=writer.now,
            **writer.who,
            outcome="failed",
            note=f"{kind}{_way_to_message(base, error)}",
            revision=revision.number,
            definition_id=records.latest_definition(writer.session, base.id).id,
            active=revision.active,
        )
        writer.add(run)
        writer.log("scan", base.name, kind, run=run.id, status="failed")
    note = full_message(error)
    return Scanned(base.name, "failed", None, None, run.active, run.active, None, note=note)


def _way_to_message(base: Base, error: Exception) -> str:
    if isinstance(error, CutShortError):
        return ""
    option = " --cluster ADDRESS" if isinstance(error, ClusterError) else ""
    return f" Run `scan {base.name}{option}` to see the message."


def _kind_of(error: Exception) -> str:
    if isinstance(error, CutShortError):
        return f"The scan failed. {error}"
    if isinstance(error, ClusterError):
        return "The scan could not use its cluster."
    if isinstance(error, LinkError):
        return "The scan failed on a fault in the source."
    if isinstance(error, SettingsError):
        return "The scan failed on a fault in the settings."
    return f"The scan failed with {type(error).__name__}."
