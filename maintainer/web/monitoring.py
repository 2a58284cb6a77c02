"""What a monitoring system asks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from maintainer.errors import MaintainerError
from maintainer.store.trail import ledger_of
from maintainer.web.access import also_for
from maintainer.web.site import CurrentSender
from maintainer.workflow import Workspace
from maintainer.workflow.record.browsing import last_good_scans
from maintainer.workflow.users.accounts import expiring_tokens

router = APIRouter()
_GAUGES = {
    "last_good_scan_age_seconds": "Time since a scan last ended well; +Inf if none has.",
    "last_scan_failed": "1 if the latest scan failed.",
    "revision": "The revision that the base stands at.",
    "active_cases": "Cases that answer queries.",
    "retired_cases": "Cases that plans have retired.",
    "plan_waiting": "1 if a plan waits for a decision.",
    "plan_blocked": "1 if the waiting plan fails a guard.",
    "publish_failed": "1 if the latest publish failed.",
    "source_quiet": "1 if the source has been unchanged for longer than its quiet_days.",
}


@router.api_route("/healthz", methods=["GET", "HEAD"])
def health(sender: CurrentSender) -> Response:
    """Tell anyone whether the store can be read, and nothing else."""
    try:
        with sender.site.workspace.context.store.reading() as session:
            ledger_of(session)
    except MaintainerError:
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics")
@also_for("client", "monitor")
def metrics(sender: CurrentSender) -> Response:
    """Return the gauges, read from the store so that any process's scans count."""
    return Response(generate_latest(_Gauges(sender.workspace)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Gauges(Collector):
    workspace: Workspace

    def collect(self) -> Iterator[Metric]:
        rows = dict(self._rows())
        for name, meaning in _GAUGES.items():
            gauge = GaugeMetricFamily(f"maintainer_{name}", meaning, labels=["base"])
            for base, row in rows.items():
                gauge.add_metric([base], row[name])
            yield gauge
        expiring = len(expiring_tokens(self.workspace.context))
        meaning = "Tokens that expire within 30 days, or did in the last 30."
        yield GaugeMetricFamily("maintainer_expiring_tokens", meaning, expiring)

    def _rows(self) -> Iterator[tuple[str, dict[str, float]]]:
        context = self.workspace.context
        scanned, now = last_good_scans(context), context.clock()
        for one in self.workspace.status():
            age = (now - scanned[one.base]).total_seconds() if one.base in scanned else inf
            row = {
                "last_good_scan_age_seconds": age,
                "last_scan_failed": one.failure is not None,
                "revision": one.revision,
                "active_cases": one.active,
                "retired_cases": one.retired,
                "plan_waiting": one.plan is not None,
                "plan_blocked": one.plan_status == "blocked",
                "publish_failed": one.publish_error is not None,
                "source_quiet": one.source_quiet,
            }
            yield one.base, row
