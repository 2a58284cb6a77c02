import logging
import re

import pytest
from clinic import events, sql
from fastapi.routing import iter_route_contexts
from visiting import PASSWORD, form_token, on_both_databases, serving, sign_in, submit

from maintainer.workflow.users import accounts

FOR_ANYONE = {"/sign-in", "/healthz", "/static/{name}"}
NO_WRITES = ("/sign-out", "/query", "/queries")  # a query is posted, to keep it out of addresses


def routes(app, *, writes):
    """Every route that the app has, so that a new one is covered as it arrives."""
    for route in iter_route_contexts(app.routes):
        for method in sorted(route.methods):
            if (method not in ("GET", "HEAD")) == writes and route.path not in FOR_ANYONE:
                yield method, re.sub(r"\{.*?\}", "1", route.path.replace("{name}", "clinic"))


def changes(workspace):
    return sql(workspace, "SELECT number FROM events WHERE action != 'refuse'")


def test_an_auditor_is_refused_every_write_and_each_refusal_is_on_record(service):
    browser, program = service.signed_in("auditor"), service.program("auditor")
    writes = [one for one in routes(service.app, writes=True) if not one[1].endswith(NO_WRITES)]
    assert {("POST", "/plans/1/approve"), ("POST", "/api/bases/clinic/cases")} <= set(writes)
    before, form = changes(service.workspace), {"form_token": form_token(browser), "reason": "x"}
    for method, path in writes:
        if path.startswith("/api/"):
            answer = program.request(method, path, json={"reason": "x"})
        else:
            answer = browser.request(method, path, data=form)
        assert (path, answer.status_code) == (path, 403)
        assert "The role auditor may not" in answer.text
    assert changes(service.workspace) == before
    assert [event["actor"] for event in events(service.workspace, "refuse")] == (
        ["auditor"] * len(writes)
    )


def test_no_route_answers_a_stranger(service):
    stranger = service.stranger()
    for writes in (False, True):
        for method, path in [*routes(service.app, writes=writes), ("GET", "/api/none")]:
            answer = stranger.request(method, path, content=b"{not JSON" if writes else None)
            if writes or path.startswith(("/api/", "/metrics")):
                assert (path, answer.status_code) == (path, 401)
            else:
                assert answer.headers["Location"].startswith("/sign-in")
    assert stranger.get("/healthz").json() == {"status": "ok"}


def test_every_form_needs_its_own_token_and_a_cookie_cannot_write_to_the_api(service):
    browser, other = service.signed_in(), service.signed_in()
    before, foreign = changes(service.workspace), {"form_token": form_token(other)}
    for method, path in [*routes(service.app, writes=True), ("POST", "/sign-in")]:
        expected = 401 if path.startswith("/api/") else 403
        for form in ({}, foreign):
            assert (path, browser.request(method, path, data=form).status_code) == (path, expected)
    browser.headers["Sec-Fetch-Site"] = "same-site"
    assert submit(browser, "/plans/1/approve").status_code == 403
    assert changes(service.workspace) == before


def test_a_client_neither_decides_nor_sees_pages(service):
    client = service.program()
    for decision in ("approve", "amend", "reject"):
        assert client.post(f"/api/plans/1/{decision}", json={"reason": "x"}).status_code == 403
    assert client.post("/api/bases/clinic/scans", json={"policy": "enn"}).status_code == 403
    assert client.get("/plans/1").status_code == 303
    assert sign_in(service.stranger(), "client", "").status_code == 401


def test_a_monitor_reads_the_metrics_and_no_case(service):
    monitor = service.program("monitor")
    every = [*routes(service.app, writes=False), *routes(service.app, writes=True)]

    opened = {path for how, path in every if monitor.request(how, path).status_code == 200}

    assert opened == {"/metrics", "/api/openapi.json"}


@on_both_databases
def test_a_sign_in_ends_with_time_signing_out_a_new_password_or_removal(service, clock):
    context = service.workspace.context
    for end in (
        lambda _: clock.advance(hours=8),
        lambda browser: submit(browser, "/sign-out"),
        lambda _: accounts.set_password(context, "auditor", PASSWORD),
        lambda _: accounts.remove_user(context, "auditor"),
    ):
        browser = service.signed_in("auditor")
        copy = service.stranger(cookies=dict(browser.cookies))
        assert copy.get("/").status_code == 200
        end(browser)
        assert copy.get("/").status_code == 303


def test_a_new_role_holds_from_the_next_request(service):
    browser = service.signed_in()
    accounts.set_role(service.workspace.context, "engineer", "auditor")
    assert submit(browser, "/plans/1/approve").status_code == 403


@on_both_databases
def test_a_token_ends_when_it_is_revoked_or_expires(service, clock):
    revoked, expiring, lasting = service.program(), service.program(days=1), service.program()
    accounts.revoke_token(service.workspace.context, 3)
    assert [one.get("/api/bases").status_code for one in (revoked, expiring)] == [401, 200]
    clock.advance(days=1)
    assert [one.get("/api/bases").status_code for one in (expiring, lasting)] == [401, 200]


@pytest.mark.parametrize("shared", ["name", "address"])
def test_ten_failed_sign_ins_close_the_door_for_a_minute(service, clock, shared):
    for turn in range(10):
        name, address = ("Engineer", turn + 2) if shared == "name" else (f"typo{turn}", 1)
        assert sign_in(service.stranger(f"192.0.2.{address}"), name, "wrong").status_code == 401
    refused = sign_in(service.stranger(), "engineer")
    assert (refused.status_code, "10 failed sign-ins a minute" in refused.text) == (429, True)
    assert sign_in(service.stranger("192.0.2.99"), "auditor").status_code == 303
    clock.advance(minutes=1)
    assert sign_in(service.stranger(), "engineer").status_code == 303


def test_signing_in_leads_only_to_our_own_pages(service):
    for wanted in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org"):
        assert sign_in(service.stranger(), "auditor", next=wanted).headers["Location"] == "/"
    own = "/plans/1?page=2"
    assert sign_in(service.stranger(), "auditor", next=own).headers["Location"] == own


def test_an_https_url_in_the_settings_makes_cookies_secure(service):
    settings = service.workspace.folder / "maintainer.toml"
    settings.write_text('[web]\nurl = "https://cases.example.org/"\n')
    with serving(service.workspace) as proxied:
        answer = proxied.stranger().get("/sign-in")
    assert re.fullmatch("__Host-.*HttpOnly.*SameSite=lax; Secure", answer.headers["Set-Cookie"])
    assert "max-age" in answer.headers["Strict-Transport-Security"]


def test_a_request_past_16_mb_is_refused_whether_or_not_it_declares_its_size(service):
    client, body = service.program(), b" " * (16 * 2**20 + 1)
    for content in (body, iter([body])):
        answer = client.post("/api/bases/clinic/cases", content=content)
        assert (answer.status_code, "16 MB" in answer.text) == (413, True)


def test_neither_logs_nor_the_store_hold_a_secret_or_a_search(service, caplog):
    caplog.set_level(logging.DEBUG, "maintainer")

    @service.app.get("/faulty")
    def faulty(search: str):
        raise KeyError(search)

    browser, program = service.signed_in(), service.program()
    sign_in(service.stranger(), PASSWORD)
    assert browser.get("/plans/1?search=MRN0007").status_code == 200
    assert browser.get("/faulty?search=MRN0007").status_code == 500
    logged = "\n".join(one.getMessage() for one in caplog.records if "maintainer" in one.name)
    assert "GET /faulty failed with KeyError" in logged
    assert "MRN0007" not in logged
    tables = ("accounts", "tokens", "sign_ins", "events")
    stored = str([sql(service.workspace, f"SELECT * FROM {table}") for table in tables])
    for secret in (PASSWORD, *browser.cookies.values(), program.headers["Authorization"][7:]):
        assert secret not in logged + stored
