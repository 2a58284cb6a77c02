"""A recording with its protocol's steps, its gaps and the slopes fitted to it."""

import io
import textwrap

import numpy as np
from matplotlib.axes import Axes

from maintainer.config.protocol import Protocol
from maintainer.render.charts.canvas import ACCENT, FAINT, INK, canvas
from maintainer.signals import Profile

CREATOR = "casebase-maintainer"
MOST_POINTS = 4000
MOST_ANGLES = 20  # past this, their labels would overlap
FALLING = ("#d55e00", "Falling slope, with its angle")
RISING = (ACCENT, "Rising or level slope")
GAP = "#f3d98b"
WASH = "#f3f5f7"


def recording_svg(profile: Profile) -> bytes:
    """Draw a measured recording as an SVG file. It shows a patient's values."""
    with canvas(840, 380) as figure:
        axes = figure.subplots()
        figure.subplots_adjust(0.075, 0.2, 0.985, 0.83)
        _draw_steps(axes, profile.protocol)
        _draw_signal(axes, profile)
        _draw_slopes(axes, profile)
        axes.set(xlabel="Minutes", ylabel="Temperature (°C)", xlim=(0, profile.protocol.minutes))
        axes.ticklabel_format(useOffset=False)
        axes.locator_params("x", nbins=16, integer=True)
        axes.margins(y=0.18)
        axes.grid(axis="y")
        figure.text(0.075, 0.95, _printable(profile.recording.name), size=11, weight="bold")
        handles, labels = axes.get_legend_handles_labels()
        key = dict(zip(labels, handles, strict=True))
        figure.legend(list(key.values()), list(key), loc="lower center", ncols=4)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": CREATOR})
        return svg.getvalue()


def _draw_steps(axes: Axes, protocol: Protocol) -> None:
    for place, (step, start) in enumerate(zip(protocol.steps, protocol.starts, strict=True)):
        if place % 2 == 0:
            axes.axvspan(start, start + step.minutes, color=WASH, linewidth=0, zorder=0)
        letters = max(4, 130 * step.minutes // protocol.minutes)
        name = textwrap.fill(_printable(step.name), letters, max_lines=2, placeholder="…")
        middle = start + step.minutes / 2
        axes.text(middle, 1.02, name, transform=axes.get_xaxis_transform(), ha="center")


def _draw_signal(axes: Axes, profile: Profile) -> None:
    every = len(profile.recording) // MOST_POINTS + 1
    seconds, celsius = profile.recording.seconds[::every], profile.recording.celsius[::every]
    breaks = np.searchsorted(seconds, profile.gaps[:, 0])
    line = np.insert(seconds / 60, breaks, np.nan), np.insert(celsius, breaks, np.nan)
    axes.plot(*line, color=FAINT, linewidth=2.5, label="Recorded")
    for since, until in profile.gaps / 60:
        axes.axvspan(since, until, color=GAP, linewidth=0, zorder=0.4, label="Gap")


def _draw_slopes(axes: Axes, profile: Profile) -> None:
    for slope in profile.slopes.values():
        start, ends = slope.start / 60, [slope.celsius, slope.celsius + slope.per_minute]
        colour, label = FALLING if slope.angle < 0 else RISING
        axes.plot([start, start + 1], ends, color=colour, linewidth=1.6, label=label)
        if profile.protocol.minutes <= MOST_ANGLES:
            text, spot = f"{slope.angle:+.1f}°", (start + 0.5, max(ends))
            axes.annotate(text, spot, (0, 7), textcoords="offset points", ha="center", color=INK)


def _printable(text: str) -> str:
    """Replace what XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
