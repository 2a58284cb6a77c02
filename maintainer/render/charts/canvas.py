"""One look for every chart, and the same bytes for the same figures."""

import base64
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.figure import Figure

INK = "#18222d"
MUTED = "#55616e"
FAINT = "#b4bcc5"
RULE = "#e3e7eb"
ACCENT = "#0b5c8a"

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "maintainer",
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 10,
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
}
_DRAWING = threading.Lock()  # matplotlib's settings belong to the whole process


@contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    """Yield an empty figure, sized in points, that ignores the user's own matplotlib settings."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(width / 72, height / 72), dpi=72)


def data_uri(figure: Figure) -> str:
    """Return an address that holds the figure, so that its ids and styles stay its own."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
