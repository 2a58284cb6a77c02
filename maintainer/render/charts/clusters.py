"""The clusters seen from above: each case's role, and whether it stays."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from maintainer.arrays import Ints
from maintainer.plan.survey import Picture, Survey
from maintainer.render.charts.canvas import INK, MUTED, canvas, data_uri

MOST_POINTS = 1200
MOST_NUMBERED = 12
# Told apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b58500", "#56b4e9", "#6b4c9a", "#666666")
LOOKS: dict[str, dict[str, Any]] = {
    "pivot": {"marker": "*", "markersize": 15, "markeredgecolor": INK, "zorder": 3},
    "support": {"marker": "o", "markersize": 4.5, "markeredgewidth": 0},
    "auxiliary": {"marker": "^", "markersize": 4.5, "fillstyle": "none", "markeredgewidth": 0.8},
}
REMOVED: dict[str, Any] = {"marker": "x", "markersize": 3.5, "markeredgewidth": 0.6, "alpha": 0.5}


def clusters_chart(survey: Survey) -> str | None:
    """Draw all the cases and, where some go, what stays beside them. None if there are none."""
    picture = survey.picture
    if not picture.x:
        return None
    rows = _sample(picture)
    removed = np.array(picture.removed)[rows]
    with canvas(840, 330) as figure:
        columns = 2 if removed.any() else 1
        panels = figure.subplots(1, columns, sharex=True, sharey=True, squeeze=False)[0]
        figure.subplots_adjust(0.002, 0.09, 0.998, 0.93, wspace=0.03)
        _draw_cases(panels[0], "Every case", picture, rows)
        if removed.any():
            gone = np.array([picture.x, picture.y])[:, rows[removed]]
            panels[1].plot(*gone, linestyle="", color=MUTED, **REMOVED)
            _draw_cases(panels[1], "The cases that stay", picture, rows[~removed])
        figure.legend(handles=_key(bool(removed.any())), loc="lower center", ncols=4)
        return data_uri(figure)


def _sample(picture: Picture) -> Ints:
    """Thin the cases evenly, and the pivots apart from them, so that the page stays small."""
    pivots = np.array(picture.role) == "pivot"
    groups = (np.flatnonzero(pivots), MOST_POINTS // 12), (np.flatnonzero(~pivots), MOST_POINTS)
    return np.concatenate([rows[:: len(rows) // (most + 1) + 1] for rows, most in groups])


def _draw_cases(axes: Axes, title: str, picture: Picture, rows: Ints) -> None:
    spots = np.array([picture.x, picture.y])[:, rows]
    roles, clusters = np.array(picture.role)[rows], np.array(picture.cluster)[rows]
    for role, look in LOOKS.items():
        for shade, colour in enumerate(COLOURS):
            if (own := (roles == role) & (clusters % len(COLOURS) == shade)).any():
                axes.plot(*spots[:, own], linestyle="", color=colour, **look)
    if max(picture.cluster) < MOST_NUMBERED:
        pivots = roles == "pivot"
        for cluster, spot in dict(zip(clusters[pivots], spots.T[pivots], strict=True)).items():
            box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": MUTED}
            axes.annotate(str(cluster + 1), spot, (9, 7), textcoords="offset points", bbox=box)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")


def _key(with_removed: bool) -> list[Line2D]:
    looks = LOOKS | {"removed": REMOVED} if with_removed else LOOKS
    return [
        Line2D([], [], linestyle="", color=MUTED, label=name.capitalize(), **look)
        for name, look in looks.items()
    ]
