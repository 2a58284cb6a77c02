import json
import re
import signal
import subprocess
import sys

import httpx2
import pytest
from click.testing import CliRunner
from clinic import sql

from maintainer import MaintainerError, web
from maintainer.cli import main


def user(workspace, *words, typed=None):
    return CliRunner().invoke(main, ["-w", str(workspace.folder), "user", *words], input=typed)


def test_users_and_tokens_are_managed_on_record(empty):
    assert user(empty, "add", "Eng", "--role", "engineer", typed="long enough\n").exit_code == 0
    assert sql(empty, "SELECT password_hash FROM accounts")[0][0].startswith("$argon2id$")
    added = json.loads(user(empty, "add", "app", "--role", "client", "--json").stdout)
    assert "Token 2 of eng" in user(empty, "token", "eng", "--days", "7").stdout
    listed = user(empty, "list").stdout
    assert ("until" in listed, added["token"] in listed) == (True, False)
    for words in (["role", "eng", "auditor"], ["revoke", "1"], ["remove", "eng"]):
        assert user(empty, *words).exit_code == 0
    assert sql(empty, "SELECT action, channel FROM events ORDER BY number") == [
        (action, "cli")
        for action in [
            *["add user"] * 2,
            *["issue token"] * 2,
            *["set role", "revoke token", "remove user"],
        ]
    ]
    assert empty.verify().ok


def test_a_faulty_user_command_says_why(empty):
    user(empty, "add", "app", "--role", "client")
    for words, why in [
        (["add", "eng", "--role", "engineer"], "at least 8"),
        (["add", "APP", "--role", "client"], "already"),
        (["add", "a b", "--role", "client"], "cannot name"),
        (["role", "app", "engineer"], "cannot become"),
        (["token", "apq"], "Did you mean 'app'"),
        (["revoke", "9"], "no token 9"),
    ]:
        result = user(empty, *words, typed="short\n")
        assert (result.exit_code, why in result.stderr) == (1, True), result.output


def test_serve_binds_to_loopback_explains_itself_and_ends_cleanly(empty):
    code = "import sys, maintainer.cli as cli; assert 'fastapi' not in sys.modules; cli.main()"
    command = [sys.executable, "-c", code, "-w", empty.folder, "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            url, port = re.search(r"(http://127.0.0.1:(\d+))", server.stdout.readline()).groups()
            with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
                plain = client.get("/sign-in?next=MRN0007")
                proxied = client.get("/sign-in", headers={"X-Forwarded-Proto": "https"})
            with pytest.raises(MaintainerError, match=f"Port {port} is taken"):
                web.start(empty.folder, int(port))
        finally:
            server.send_signal(signal.SIGTERM)
        logged = "".join(server.communicate(timeout=120))
    assert server.returncode == 0
    assert "user add NAME" in logged
    assert "user add NAME" in plain.text
    assert "MRN0007" not in logged
    assert ["Secure" in one.headers["Set-Cookie"] for one in (plain, proxied)] == [False, True]


def test_health_fails_when_the_store_is_gone(service):
    sql(service.workspace, "DELETE FROM ledger")
    assert service.stranger().get("/healthz").status_code == 503


def test_a_store_that_cannot_be_used_is_a_503_that_tells_a_stranger_nothing_of_it(service):
    program = service.program()
    sql(service.workspace, "ALTER TABLE accounts RENAME TO mislaid")

    for answer in (service.stranger().get("/sign-in"), program.get("/api/bases")):
        assert (answer.status_code, "sqlite" in answer.text) == (503, False)
