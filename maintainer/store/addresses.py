"""Where a database is. A URL may hold a password, so only `shown` is ever printed or stored."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from maintainer.errors import SettingsError

Address = Path | URL  # a SQLite file, or a PostgreSQL database

_NO_PLAIN_PATH = re.compile(r"^\s*[\w+]{2,}:|://|password\s*=|:.*@", re.IGNORECASE)
_MISREAD = re.compile(r"@.*@|password=.*@")  # part of the password would be taken for the host
_POSTGRESQL = ("postgres", "postgresql")
_FORMS = (
    "Give a SQLite file's path, or a URL such as postgresql://USER:PASSWORD@HOST/NAME, "
    "with any @ in the password written as %40."
)


def address_of(database: str | None, variable: str | None, root: Path) -> Address:
    """Read a `database` setting, or the variable that stands for it. Paths start from `root`."""
    if variable and not (database := os.environ.get(variable)):
        raise SettingsError(f"The environment variable {variable}, in `database_env`, is not set.")
    address = _parsed(database or "")
    if isinstance(address, Path):
        return root / address.expanduser()
    if find_spec("psycopg") is None:
        raise SettingsError("For PostgreSQL, install casebase-maintainer[postgresql].")
    return address


def shown(address: Address | str) -> str:
    """Name a database without its user, password or options."""
    if isinstance(address, str):
        address = _parsed(address)
    if isinstance(address, Path):
        return str(address)
    place = {"host": address.host, "port": address.port, "database": address.database}
    return URL.create("postgresql", **place).render_as_string()  # type: ignore[arg-type]


def cause_of(error: BaseException) -> str:
    """Word a driver's error by its first line, for the later ones quote rows."""
    return str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")


def _parsed(text: str) -> Address:
    if not _NO_PLAIN_PATH.search(text):
        return Path(text)
    try:
        url = make_url(text.strip())
    except ArgumentError, ValueError:
        raise SettingsError(f"A database's URL cannot be read. {_FORMS}") from None
    if url.get_backend_name() == "sqlite" and url.database and not url.host:
        return Path(url.database)
    if url.get_backend_name() not in _POSTGRESQL or _MISREAD.search(text):
        raise SettingsError(f"A database's URL cannot be used. {_FORMS}")
    return url.set(drivername="postgresql+psycopg")
