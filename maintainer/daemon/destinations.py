"""Sending messages through Apprise. No URL is ever logged, for it may hold a password."""

import hashlib
import logging
from dataclasses import dataclass, field

lazy from apprise import Apprise

from maintainer.config.workspace import WorkspaceSettings
from maintainer.errors import SettingsError, list_faults
from maintainer.workflow.record.notifications import Notification

WAIT_SECONDS = 15
type _Service = Apprise  # an alias, so that the field below does not load it


@dataclass(frozen=True)
class Destination:
    """One notification URL. `key` stays the same when the list of URLs is reordered."""

    name: str
    key: str
    service: _Service = field(repr=False)
    link: str | None

    def send(self, notification: Notification) -> bool:
        """Tell whether the service took the message."""
        body = notification.body + (f"\n{self.link}{notification.page}" if self.link else "")
        kind = "failure" if notification.is_failure else "info"
        sent = self.service.notify(body, notification.title, kind, "text", timeout=WAIT_SECONDS)
        return bool(sent)


def destinations_of(settings: WorkspaceSettings) -> list[Destination]:
    """Check each URL. Nothing is sent."""
    notify, link = settings.notify, settings.web.url
    if not notify.urls:
        return []
    for library in ("apprise", "urllib3"):  # their warnings quote URLs
        logging.getLogger(library).setLevel(logging.CRITICAL + 1)
    destinations, faults = {}, []
    for place, secret in enumerate(notify.urls, 1):
        url, name = secret.get_secret_value().strip(), f"notify.urls.{place}"
        if (plugin := Apprise.instantiate(url)) is None:
            faults.append(f"{name}: Apprise cannot use this URL. {_hint(url)}")
            continue
        key = hashlib.sha256(url.encode()).hexdigest()[:6]  # too short to confirm a password
        destinations[url] = Destination(
            f"{name} ({plugin.service_name})", key, Apprise(plugin), link
        )
    if faults:
        raise SettingsError(list_faults("Fix maintainer.toml", faults))
    return list(destinations.values())


def _hint(url: str) -> str:
    if url.lower().startswith("http"):
        return "A webhook starts with json:// or jsons://."
    return "Check its scheme and parts, and percent-encode the password."
