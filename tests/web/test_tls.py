"""Beyond loopback the app is served over TLS or not at all. Only loopback is ever bound here."""

import ssl
import subprocess

import httpx2
import pytest
from operating import configure
from visiting import serving, sign_in

from maintainer import Workspace, web
from maintainer.config import checked
from maintainer.config.workspace import WorkspaceSettings
from maintainer.daemon.inspection import agenda
from maintainer.errors import SettingsError
from maintainer.web.app import create_app

PUBLIC_URL = "https://cases.example.org"


def web_settings(**given):
    return checked(WorkspaceSettings, {"web": given}, "maintainer.toml").web


@pytest.mark.parametrize(
    "given",
    [
        {"host": "0.0.0.0"},
        {"host": "::"},
        {"host": "192.0.2.7"},
        {"host": "cases.example.org"},
        {"host": "0.0.0.0", "url": "http://localhost:8000"},
        {"url": "http://cases.example.org"},
    ],
)
def test_settings_that_would_serve_other_machines_in_the_clear_are_refused(empty, given):
    configure(empty, web=given)
    with pytest.raises(SettingsError, match="unencrypted"):
        create_app(empty)  # it opens no socket


def test_such_settings_stop_no_audit_or_restore_and_show_in_the_schedule(imported, tmp_path):
    configure(imported, web={"host": "0.0.0.0"})

    backup = Workspace(imported.folder).backup(tmp_path / "backup")

    assert Workspace(backup.folder).recover(tmp_path / "restored").verify().ok
    [fault] = agenda(imported.folder).faults
    assert "unencrypted" in fault


@pytest.mark.parametrize(
    ("given", "needs_proxy"),
    [
        ({"host": "localhost", "url": "http://localhost:8000"}, False),
        ({"host": "::1", "url": "http://[::1]:8000"}, False),
        ({"host": "0.0.0.0", "certificate": "cases.pem"}, False),
        ({"host": "0.0.0.0", "url": PUBLIC_URL}, True),
    ],
)
def test_loopback_a_certificate_or_a_tls_proxy_is_accepted(given, needs_proxy):
    settings = web_settings(**given)
    assert (settings.why_not_served(), settings.needs_proxy) == (None, needs_proxy)


def test_a_port_that_is_open_for_a_proxy_serves_only_health_in_the_clear(service):
    configure(service.workspace, web={"host": "0.0.0.0", "url": PUBLIC_URL})
    with serving(service.workspace) as proxied:  # in this process, with no socket
        program = proxied.program()
        refused = [program.get(path) for path in ("/api/bases", "/sign-in")]
        assert program.get("/healthz").status_code == 200
        assert program.get(f"{PUBLIC_URL}/api/bases").status_code == 200
    for answer in refused:
        assert (answer.status_code, "came from 192.0.2.1" in answer.text) == (403, True)


def test_with_a_certificate_a_person_signs_in_over_real_tls_and_plain_http_gets_nothing(service):
    folder = service.workspace.folder
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out cases.pem -keyout cases.key"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    configure(service.workspace, web={"certificate": "cases.pem"})
    with pytest.raises(SettingsError, match=r"Cannot use the certificate .*cases\.pem"):
        web.start(folder, 0)  # that file holds no key
    configure(service.workspace, web={"private_key": "cases.key"})
    trusting = ssl.create_default_context(cafile=folder / "cases.pem")

    server = web.start(folder, 0)
    try:
        with httpx2.Client(
            base_url=server.url, verify=trusting, trust_env=False, timeout=120
        ) as browser:
            signed_in = sign_in(browser, "engineer")
            plan = browser.get("/plans/1")
            with pytest.raises(httpx2.TransportError):
                browser.get(server.url.replace("https:", "http:"))
    finally:
        server.stop()

    assert server.url.startswith("https://127.0.0.1:")
    assert "Secure" in signed_in.headers["Set-Cookie"]
    assert (plan.status_code, "max-age" in plan.headers["Strict-Transport-Security"]) == (200, True)
