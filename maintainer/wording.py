"""Numbers, times and names as a reader sees them. Each is a filter in the templates."""

from datetime import UTC, datetime

MINUS = "\N{MINUS SIGN}"
LONGEST_NAME = 60


def count(number: int, noun: str = "", plural: str = "") -> str:
    """Word a number of things: `1 case`, `1,200 cases`, or the bare number."""
    word = noun if number == 1 or not noun else plural or f"{noun}s"
    return f"{number:,} {word}".rstrip()


def percent(value: float) -> str:
    """Round to one decimal, but never to all or nothing when it is neither."""
    if 0 < value < 0.05:
        return "<0.1%"
    return ">99.9%" if 99.95 <= value < 100 - 1e-9 else f"{value:.1f}%"


def signed(value: float) -> str:
    """Word a difference with its sign, and without one where it rounds to nothing."""
    size = f"{abs(value):,.1f}"
    return size if size == "0.0" else f"{MINUS if value < 0 else '+'}{size}"


def duration(seconds: float) -> str:
    """Word a time in the unit that suits it."""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    amount = seconds * scale
    return f"{amount:,.{2 if amount < 10 else 1 if amount < 100 else 0}f} {unit}"


def moment(time: datetime) -> str:
    """Word a time in UTC, alike in every locale."""
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")


def clip(text: str, longest: int = LONGEST_NAME) -> str:
    """Shorten long text in the middle, for names often differ only at their ends."""
    if len(text) <= longest:
        return text
    tail = longest // 3
    return f"{text[: longest - tail - 1]}…{text[-tail:]}"
