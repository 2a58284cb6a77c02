"""A base's health across scans."""

from dataclasses import dataclass

from maintainer.plan.survey import HealthCounts
from maintainer.render.report import HealthPoint, Report

MOST_SCANS = 100


@dataclass(frozen=True)
class Series:
    """One count at each scan, oldest first, and its line in a box of 100 by 20."""

    values: list[int]
    points: list[tuple[float, float]]


def history_of(report: Report) -> list[HealthPoint]:
    """Return the latest scans, oldest first, ending with this one."""
    earlier = sorted(report.trend, key=lambda point: point.time)
    return [*earlier, HealthPoint(report.time, report.survey.health.counts)][-MOST_SCANS:]


def series_of(history: list[HealthPoint]) -> dict[str, Series]:
    """Return the course of each health count, by its name."""
    return {
        name: _series([getattr(point.counts, name) for point in history])
        for name in HealthCounts.model_fields
    }


def _series(values: list[int]) -> Series:
    # The line stands on zero, so that a small wobble looks small.
    step, top = 100 / max(len(values) - 1, 1), max(*values, 1)
    points = [(round(i * step, 1), round(20 - 20 * v / top, 1)) for i, v in enumerate(values)]
    return Series(values, points)
