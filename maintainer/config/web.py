"""The review app and the API."""

import re

from pydantic import Field, IPvAnyNetwork, field_validator

from maintainer.config.loading import Settings

_PUBLIC_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+")


class Web(Settings):
    """Where and how the app is served."""

    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8000, ge=0, le=65535, strict=True)
    url: str | None = None  # as users reach it, behind a proxy
    proxies: tuple[IPvAnyNetwork, ...] = Field(default=("127.0.0.1", "::1"), validate_default=True)
    sign_in_hours: float = Field(default=8, gt=0, le=24 * 30, strict=True)

    @field_validator("url")
    @classmethod
    def _is_a_whole_site(cls, given: str | None) -> str | None:
        if given is not None and not _PUBLIC_ADDRESS.fullmatch(given := given.rstrip("/").lower()):
            raise ValueError('give an address with no path, such as "https://cases.example.org"')
        return given

    @property
    def is_behind_tls(self) -> bool:
        return self.url is not None and self.url.startswith("https:")


TEMPLATE = """
# The review app and the API, which `maintainer daemon` and `maintainer serve` both serve.
[web]
# host = "127.0.0.1"  # this machine alone; reach it from others through a TLS proxy
# port = 8000
# url = "https://cases.example.org"  # the proxy's address
# proxies = ["127.0.0.1", "::1"]  # whose X-Forwarded-For and X-Forwarded-Proto are believed
# sign_in_hours = 8
"""
