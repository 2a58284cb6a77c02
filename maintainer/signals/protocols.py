"""Loading a protocol file."""

from importlib.resources import files
from pathlib import Path

from maintainer.config import checked, parse_toml
from maintainer.config.protocol import Protocol
from maintainer.errors import SettingsError


def load_protocol(path: Path | None = None) -> Protocol:
    """Return the protocol in a TOML file or, with none, the shipped 15-minute one."""
    source = path or files("maintainer.data") / "stress-protocol.toml"
    try:
        text = source.read_text("utf-8")
    except OSError as error:
        raise SettingsError(f"Cannot read {source}: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"Cannot read {source}: save it as UTF-8.") from None
    return checked(Protocol, parse_toml(text, source.name), source.name)
