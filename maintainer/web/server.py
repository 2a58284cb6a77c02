"""Serving the app from a thread of its own."""

import errno
import logging
import os
import shlex
import socket
import ssl
import threading
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from maintainer.config.web import Web
from maintainer.errors import MaintainerError, SettingsError
from maintainer.web.app import create_app
from maintainer.workflow import Workspace
from maintainer.workflow.users.accounts import can_anyone_sign_in

GRACE_SECONDS = 10  # for the requests under way at a stop
_log = logging.getLogger(__name__)


class Server:
    """The app, answering at `url` until it is stopped."""

    def __init__(
        self, app: FastAPI, listener: socket.socket, settings: Web, tls: ssl.SSLContext | None
    ) -> None:
        host, port = listener.getsockname()[:2]
        scheme = "https" if tls else "http"
        self.url = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            access_log=False,  # its lines hold query strings, and so what people search for
            server_header=False,
            ws="none",
            ssl_context_factory=(lambda *_: tls) if tls else None,
            forwarded_allow_ips=[str(network) for network in settings.proxies],
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._uvicorn.run, args=([listener],), name="web", daemon=True
        )
        self._thread.start()
        while not self._uvicorn.started:
            if not self.is_running:
                listener.close()
                raise MaintainerError("The review app did not start. The log says why.")
            self._thread.join(0.01)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Finish the requests under way, end the scans that they started, and free the port."""
        self._uvicorn.should_exit = True
        self._thread.join()


def start(workspace_folder: str | os.PathLike[str], port: int | None = None) -> Server:
    """Serve a workspace in the background. With no port it takes the settings'; 0 picks one."""
    workspace = Workspace(workspace_folder)
    app = create_app(workspace)
    settings: Web = app.state.site.settings
    if not can_anyone_sign_in(workspace.context):
        command = shlex.join(["maintainer", "-w", str(workspace.folder), "user", "add", "NAME"])
        _log.warning("No one can sign in yet. Add a user: %s --role engineer", command)
    tls = _tls_context(workspace.folder, settings)
    listener = _listen(settings.host, settings.port if port is None else port)
    return Server(app, listener, settings, tls)


def _tls_context(folder: Path, settings: Web) -> ssl.SSLContext | None:
    if settings.certificate is None:
        return None
    certificate = folder / Path(settings.certificate).expanduser()
    key = folder / Path(settings.private_key or settings.certificate).expanduser()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        tls.load_cert_chain(certificate, key, password="")  # or OpenSSL would prompt for one
    except OSError as error:
        raise SettingsError(
            f"Cannot use the certificate {certificate} with the key {key}: {error.strerror}. "
            "Under [web], name PEM files that belong together and have no passphrase."
        ) from None
    return tls


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise MaintainerError(
                f"Port {port} is taken on {host}. Stop what uses it, or choose another with --port."
            ) from None
        raise MaintainerError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Check host and port under [web] in maintainer.toml."
        ) from None
    # asyncio leaves this to a socket that it did not make, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
