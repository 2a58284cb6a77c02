"""The review app and the API."""

import re
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, IPvAnyNetwork, field_validator, model_validator

from maintainer.config.loading import Settings

_PUBLIC_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+")
_UNENCRYPTED = "under [web] in maintainer.toml, passwords and cases would travel unencrypted"


class Web(Settings):
    """Where and how the app is served."""

    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8000, ge=0, le=65535, strict=True)
    certificate: str | None = Field(default=None, min_length=1)
    private_key: str | None = Field(default=None, min_length=1)
    url: str | None = None  # as users reach it
    proxies: tuple[IPvAnyNetwork, ...] = Field(default=("127.0.0.1", "::1"), validate_default=True)
    sign_in_hours: float = Field(default=8, gt=0, le=24 * 30, strict=True)

    @field_validator("url")
    @classmethod
    def _is_a_whole_site(cls, given: str | None) -> str | None:
        if given is None:
            return None
        url = given.rstrip("/").lower()
        if not _PUBLIC_ADDRESS.fullmatch(url):
            raise ValueError('give an address with no path, such as "https://cases.example.org"')
        urlsplit(url)  # refuses stray brackets
        return url

    @model_validator(mode="after")
    def _has_a_certificate_for_its_key(self) -> Self:
        if self.private_key and not self.certificate:
            raise ValueError("private_key needs a certificate")
        return self

    def why_not_served(self) -> str | None:
        """Say how other machines would reach the app without TLS, if they would.

        That stops the app alone, so that scans, backups and audits go on.
        """
        if self.has_https_url:
            return None
        if self.needs_proxy:
            return (
                f'With host = "{self.host}" {_UNENCRYPTED}. Set certificate and private_key, '
                "or put a TLS proxy in front and set url to its https address."
            )
        if self.url and not _is_loopback(urlsplit(self.url).hostname or ""):
            return f'With url = "{self.url}" {_UNENCRYPTED}. Give an https address.'
        return None

    @property
    def needs_proxy(self) -> bool:
        """Whether other machines can reach a port that speaks plain HTTP."""
        return not (self.certificate or _is_loopback(self.host))

    @property
    def has_https_url(self) -> bool:
        return self.url is not None and self.url.startswith("https:")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


TEMPLATE = """
# The review app and the API, which `maintainer daemon` and `maintainer serve` both serve.
[web]
# host = "127.0.0.1"  # this machine alone; any other host needs a certificate or a TLS proxy
# port = 8000
# certificate = "/etc/ssl/cases.pem"
# private_key = "/etc/ssl/cases.key"
# url = "https://cases.example.org"  # as users reach it; notifications link to it
# proxies = ["127.0.0.1", "::1"]  # whose X-Forwarded-For and X-Forwarded-Proto are believed
# sign_in_hours = 8
"""
