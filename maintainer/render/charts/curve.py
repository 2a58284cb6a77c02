"""The size-competence curve: every competitor's accuracy against the share that it keeps."""

import warnings
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator, PercentFormatter

from maintainer.arrays import Floats
from maintainer.plan.figures import Competitor
from maintainer.plan.findings import Findings
from maintainer.render.charts.canvas import ACCENT, INK, MUTED, canvas, data_uri
from maintainer.render.charts.labels import place_labels
from maintainer.render.competitors import ShownCompetitors
from maintainer.wording import clip, percent

DEEPEST_LOSS = 12  # points below the never-pruned base; a lower policy sits on the chart's edge
SMALLEST_SHARE = 0.001
SHARES = (0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)
RIVAL = "#a8480a"
PALE = "#ccd3da"


@dataclass(frozen=True)
class _Mark:
    name: str
    share: float
    accuracy: float
    passes: bool
    colour: str
    shape: str = "o"


def curve_chart(findings: Findings, rivals: ShownCompetitors, allowed_loss: float) -> str:
    """Draw the competitors, of which there must be at least one, and mark the choice."""
    whole = findings.competitors[0].comparison.accuracy.before
    marks = [
        _choice(findings, rivals, whole),
        *(_mark(rival, RIVAL) for rival in rivals.featured),
        *(_mark(rival, MUTED) for rival in rivals.others),
    ]
    with canvas(840, 400) as figure, warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        axes = figure.add_axes((0.065, 0.11, 0.925, 0.8))
        _frame(axes, findings, marks, whole)
        lines = _draw_lines(axes, rivals, whole, allowed_loss)
        _draw_marks(axes, marks, lines)
        figure.legend(handles=_key(axes), loc="upper center", ncols=7, columnspacing=1.4)
        return data_uri(figure)


def _mark(rival: Competitor, colour: str) -> _Mark:
    accuracy = rival.comparison.accuracy.after
    return _Mark(clip(rival.policy, 30), rival.kept_percent, accuracy, not rival.failures, colour)


def _choice(findings: Findings, rivals: ShownCompetitors, whole: float) -> _Mark:
    if rivals.chosen:
        share, accuracy = rivals.chosen.kept_percent, rivals.chosen.comparison.accuracy.after
    else:
        share = 100 * findings.after / findings.evidence
        accuracy = findings.selection.accuracy.after if findings.selection else whole
    name = f"{'Blocked' if findings.blocked else 'Chosen'}: {clip(findings.policy, 40)}"
    return _Mark(name, share, accuracy, not findings.blocked, ACCENT, "*")


def _frame(axes: Axes, findings: Findings, marks: list[_Mark], whole: float) -> None:
    points = [(mark.share, mark.accuracy) for mark in marks]
    points += [(p.kept_percent, p.accuracy) for rival in findings.competitors for p in rival.curve]
    lowest = min(whole - 2, *(mark.accuracy for mark in marks))
    low = min(max(lowest, whole - DEEPEST_LOSS), marks[0].accuracy)
    high = max(whole, *(accuracy for _, accuracy in points))
    shown = [share for share, accuracy in points if accuracy >= low]
    least = max(min(40, *shown, *(mark.share for mark in marks)), SMALLEST_SHARE)
    margin = (100 / least) ** 0.07
    axes.set(xscale="log", xlim=(least / margin**2, 100 * margin**1.5))
    axes.set_ylim(low - (high - low) * 0.12, high + (high - low) * 0.2)
    shares = SHARES if least < 15 else range(10, 101, 10)
    ticks = [share for share in shares if share >= axes.get_xlim()[0]]
    axes.set_xticks(ticks, [f"{share:g}%" for share in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(
        [t for t in axes.get_yticks() if axes.get_ylim()[0] <= t <= min(axes.get_ylim()[1], 100)]
    )
    axes.yaxis.set_major_formatter(PercentFormatter(decimals=int(high - low < 25)))
    axes.set(xlabel="Share of cases kept (logarithmic scale)", ylabel="Correct answers")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(linewidth=0.6)


def _draw_lines(axes: Axes, rivals: ShownCompetitors, whole: float, allowed_loss: float) -> Floats:
    """Draw each policy across its sizes, and return points along the lines that matter most."""
    for rival in rivals.others:
        colour, width, dashes = (MUTED, 1.1, ":") if rival.baseline else (PALE, 0.8, "-")
        axes.plot(*_course(rival).T, color=colour, linewidth=width, linestyle=dashes)
    for rival in rivals.featured:
        axes.plot(*_course(rival).T, color=RIVAL, linewidth=1.2, linestyle="-.")
    axes.axhline(whole, color=INK, linewidth=1, label="Never-pruned base")
    limit = whole - allowed_loss
    axes.axhline(limit, color=INK, linewidth=0.8, dashes=(5, 4), label="Accuracy guard's limit")
    courses = [np.array([(x, level) for x in axes.get_xlim()]) for level in (whole, limit)]
    if rivals.chosen:
        courses.append(_course(rivals.chosen))
        axes.plot(*courses[-1].T, color=ACCENT, linewidth=2.4, label="The chosen policy")
        for point in rivals.chosen.curve:
            face = ACCENT if point.passes else "white"
            axes.plot(point.kept_percent, point.accuracy, "o", color=ACCENT, mfc=face, markersize=4)
    corners = [axes.transData.transform(course) for course in courses]
    return np.vstack([np.linspace(c[:-1], c[1:], 60).reshape(-1, 2) for c in corners])


def _course(rival: Competitor) -> Floats:
    points = [(point.kept_percent, point.accuracy) for point in rival.curve]
    points.append((rival.kept_percent, rival.comparison.accuracy.after))
    return np.array(sorted((max(share, SMALLEST_SHARE), accuracy) for share, accuracy in points))


def _draw_marks(axes: Axes, marks: list[_Mark], lines: Floats) -> None:
    low, high = axes.get_ylim()
    edge = low + (high - low) * 0.02
    spots = np.array([(max(m.share, SMALLEST_SHARE), max(m.accuracy, edge)) for m in marks])
    names = [m.name if m.accuracy >= edge else f"{m.name} ({percent(m.accuracy)})" for m in marks]
    widths = [_width(name, mark) for name, mark in zip(names, marks, strict=True)]
    pixels = axes.transData.transform(spots)
    centres = place_labels(pixels, widths, axes.bbox.get_points(), lines)
    for mark, spot, name, offset in zip(marks, spots, names, centres - pixels, strict=True):
        _draw_mark(axes, mark, spot, mark.shape if mark.accuracy >= edge else "v")
        _draw_name(axes, mark, spot, name, offset)


def _width(name: str, mark: _Mark) -> float:
    return 8 + len(name) * (6.2 if mark.shape == "*" else 5.2)


def _draw_mark(axes: Axes, mark: _Mark, spot: Floats, shape: str) -> None:
    chosen = shape == "*"
    axes.plot(
        *spot,
        marker=shape,
        markersize=17 if chosen else 6.5,
        markerfacecolor=mark.colour if mark.passes else "white",
        markeredgecolor=mark.colour,
        markeredgewidth=1.2,
        zorder=4 if chosen else 5,
    )


def _draw_name(axes: Axes, mark: _Mark, spot: Floats, name: str, offset: Floats) -> None:
    centre = axes.transData.inverted().transform(axes.transData.transform(spot) + offset)
    axes.plot(*np.column_stack([spot, centre]), color=mark.colour, linewidth=0.7, zorder=2.5)
    axes.text(
        centre[0],
        centre[1],
        name,
        color=mark.colour,
        fontsize=11 if mark.shape == "*" else 9.5,
        fontweight="normal" if mark.colour == MUTED else "bold",
        ha="center",
        va="center",
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
    )


def _key(axes: Axes) -> list[Line2D]:
    dots = {"Passes every guard": MUTED, "Fails a guard": "white"}
    return [
        *(
            Line2D([], [], linestyle="", marker="o", color=MUTED, markerfacecolor=face, label=label)
            for label, face in dots.items()
        ),
        *(line for line in axes.lines if not str(line.get_label()).startswith("_")),
        Line2D([], [], color=PALE, linewidth=0.8, label="Other policies"),
    ]
