"""Finding room for names on a crowded chart. All lengths are in points."""

from collections.abc import Sequence

import numpy as np

from maintainer.arrays import Floats

HEIGHT = 13
MARKER = 5
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 2
_GAPS = np.arange(8, 170, 9)


def place_labels(marks: Floats, widths: Sequence[float], frame: Floats, lines: Floats) -> Floats:
    """Return each label's centre: near its mark, inside `frame` and clear of all else.

    `frame` holds two opposite corners. Earlier labels get the better places. A label avoids
    `lines`, which are points along the chart's main lines, where that costs little.
    """
    taken = np.hstack([marks, np.full(marks.shape, MARKER)])
    centres = np.empty_like(marks)
    heading = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
    gaps = np.repeat(_GAPS, len(_ANGLES))
    for i, (mark, width) in enumerate(zip(marks, widths, strict=True)):
        half = np.array([width, HEIGHT]) / 2
        ends = mark + heading * gaps[:, None]
        places = ends + np.clip(heading * 2, -1, 1) * half
        outside = ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
        leaders = np.linspace(mark, ends, 12)
        crossings = _hits(leaders.reshape(-1, 2), np.zeros(2), taken[len(marks) :])
        cost = (
            gaps
            + 10_000 * outside
            + 1_000 * _hits(places, half, taken)
            + 60 * crossings.reshape(len(leaders), -1).any(axis=0)
            + 70 * (_hits(places, half, np.hstack([lines, np.zeros_like(lines)])) > 0)
        )
        best = cost.argmin()
        centres[i] = places[best]
        taken = np.vstack([taken, [*centres[i], *half]])
        lines = np.vstack([lines, leaders[:, best]])
    return centres


def _hits(centres: Floats, half: Floats, boxes: Floats) -> Floats:
    """Count the boxes, each a centre and half a size, that a box at each centre would touch."""
    across = np.abs(centres[:, :1] - boxes[:, 0]) < half[0] + boxes[:, 2]
    down = np.abs(centres[:, 1:] - boxes[:, 1]) < half[1] + boxes[:, 3]
    return np.asarray((across & down).sum(axis=1), float)
