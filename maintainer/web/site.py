"""What all requests share, and what each one knows of its sender."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Request

from maintainer.config.loading import read_toml
from maintainer.errors import SettingsError
from maintainer.web.scan_queue import ScanQueue
from maintainer.web.throttle import Throttle
from maintainer.workflow import Actor, Workspace
from maintainer.workflow.context import Context
from maintainer.workflow.users.credentials import User, digest_of

_FOR_PROGRAMS = ("api", "metrics", "healthz")


class Site:
    """One served workspace. Its [web] settings are those it started with, and must be safe."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.settings = workspace.context.layout.read_settings().web
        if fault := self.settings.why_not_served():
            raise SettingsError(fault)
        self.scans = ScanQueue(read_toml(workspace.context.layout.settings))
        self.throttle = Throttle(workspace.context.clock)
        self.confirmations: dict[str, list[str]] = {}  # by user, shown on their next page


@dataclass(frozen=True)
class Sender:
    """A request and who sent it. Only the public routes ever see one without a user."""

    request: Request
    site: Site
    user: User | None = None
    secret: str = ""  # the browser's cookie

    @property
    def is_from_program(self) -> bool:
        return self.request.scope["path"].removeprefix("/").partition("/")[0] in _FOR_PROGRAMS

    @property
    def address(self) -> str:
        """The sender's, as a listed proxy gives it."""
        return self.request.client.host if self.request.client else ""

    @property
    def is_secure(self) -> bool:
        return self.site.settings.has_https_url or self.request.scope["scheme"] == "https"

    @property
    def cookie_name(self) -> str:
        """Cookies ignore ports, so two workspaces on one machine need two names."""
        own = digest_of(ascii(self.site.workspace.folder))[:8]
        return f"{'__Host-' if self.is_secure else ''}maintainer-{own}"

    @property
    def form_token(self) -> str:
        """What a form must send back. Another site can neither read nor work it out."""
        return digest_of(f"form {self.secret}")

    @property
    def is_engineer(self) -> bool:
        return self.user is not None and self.user.role == "engineer"

    @property
    def is_auditor(self) -> bool:
        return self.user is not None and self.user.role == "auditor"

    @property
    def workspace(self) -> Workspace:
        """The workspace, acting in this user's name."""
        acting = copy(self.site.workspace)
        acting.context = self.context
        return acting

    @property
    def context(self) -> Context:
        if self.user is None:
            raise PermissionError("A public route has no one to act as.")
        actor = Actor(self.user.name, "api" if self.is_from_program else "web")
        return replace(self.site.workspace.context, actor=actor)

    def tell(self, *sentences: str) -> None:
        """Show something at the top of this user's next page."""
        self.site.confirmations[self.context.actor.name] = list(sentences)


async def sender_of(request: Request) -> Sender:
    """Return what the gate found out."""
    sender: Sender = request.state.sender
    return sender


CurrentSender = Annotated[Sender, Depends(sender_of)]
