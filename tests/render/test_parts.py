"""Wording, the trend, the placing of labels, and what the index loads."""

import subprocess
import sys
from datetime import timedelta, timezone
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_reports import NOON, counts, report

from maintainer.render import HealthPoint
from maintainer.render.charts.labels import HEIGHT, place_labels
from maintainer.render.trend import history_of, series_of
from maintainer.wording import duration, moment, percent, signed


@pytest.mark.parametrize(
    ("word", "value", "text"),
    [
        (percent, 99.97, ">99.9%"),
        (percent, 100, "100.0%"),
        (percent, 0.01, "<0.1%"),
        (signed, -0.04, "0.0"),
        (signed, 0.26, "+0.3"),
        (duration, 0.0123, "12.3 ms"),
        (moment, NOON.astimezone(timezone(timedelta(hours=9))), "2026-03-01 12:00 UTC"),
    ],
)
def test_a_figure_is_worded_without_misleading(word, value, text):
    assert word(value) == text


def test_the_trend_runs_by_date_and_ends_with_this_scan():
    earlier = [HealthPoint(NOON - timedelta(days=days), counts(outliers=days)) for days in (4, 8)]

    outliers = series_of(history_of(report(trend=earlier)))["outliers"]

    assert outliers.values == [8, 4, 2]
    assert outliers.points == [(0, 0), (50, 10), (100, 15)]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.floats(600, 720), st.floats(220, 270)), min_size=1, max_size=20))
def test_the_names_of_crowded_policies_stay_on_the_chart_and_apart(marks):
    frame, width = np.array([[0.0, 0.0], [780.0, 320.0]]), 70

    centres = place_labels(np.array(marks), [width] * len(marks), frame, np.zeros((0, 2)))

    size = np.array([width, HEIGHT])
    assert (centres - size / 2 >= frame[0]).all()
    assert (centres + size / 2 <= frame[1]).all()
    assert all((abs(one - other) >= size).any() for one, other in combinations(centres, 2))


def test_the_index_loads_no_heavy_library():
    program = (
        "import sys, maintainer.render as render; render.index_html([]);"
        "print(sorted({'matplotlib', 'numba', 'sklearn', 'pandas'} & set(sys.modules)))"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
