import csv
import io

from clinic import QUICK, edit_definition, events, patients, removals, write_cases
from hypothesis import given, settings
from hypothesis import strategies as st
from operating import eventually
from prometheus_client.parser import text_string_to_metric_families
from visiting import on_both_databases, serving

from maintainer.workflow.users.accounts import add_user

CASES = "/api/bases/clinic/cases"


def exported(client, **query):
    answer = client.get("/api/bases/clinic/export", params=query)
    return list(csv.DictReader(io.StringIO(answer.text)))


def finished(client, started):
    assert started.status_code == 202, started.text
    return eventually(lambda: client.get(started.headers["Location"]).json()["result"])


def gauges(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(one.name, *one.labels.values()): one.value for own in families for one in own.samples}


def add_base_without_ids(workspace):
    cases = [{"temp": case["temp"], "dx": case["dx"]} for case in patients(20)]
    (definition := workspace.folder.parent / "quick.toml").write_text(QUICK)
    file = write_cases(workspace.folder.parent / "bare.csv", cases)
    workspace.import_base("bare", file, definition=definition)


def test_a_retried_retain_adds_its_cases_once_and_as_typed(service):
    client, body = service.program(), b'{"id": "007", "temp": 38.50, "note": "x", "dx": "flu"}'
    (service.workspace.folder / ".draft-request-killed.maintainer/draft").mkdir(parents=True)
    answers = [client.post(CASES, content=body).json() for _ in range(2)]
    assert [(one["changed"], one["active"]) for one in answers] == [(1, 61), (0, 61)]
    assert exported(client)[-1] == {"id": "007", "temp": "38.50", "note": "x", "dx": "flu"}
    last = client.get("/api/bases/clinic/revisions").json()[-1]
    assert (last["actor"], last["channel"]) == ("client", "api")
    assert not list(service.workspace.folder.glob(".draft-*"))


def test_a_base_without_ids_takes_cases_only_under_a_key(service):
    add_base_without_ids(service.workspace)
    client, case = service.program(), {"temp": 38, "dx": "flu"}

    def retain(key, case=case):
        headers = {"Idempotency-Key": key} if key else {}
        return client.post("/api/bases/bare/cases", json=[case], headers=headers)

    assert "Idempotency-Key" in retain(None).json()["detail"]
    assert [retain(key).json()["active"] for key in "aab"] == [21, 21, 22]
    assert retain("a", case | {"temp": 39}).status_code == 409


def test_bad_input_gets_a_message_and_changes_nothing(service):
    engineer = service.program("engineer")
    engineer.headers["Content-Type"] = "application/json"
    for path, body, status, words in [
        (CASES, b"{", 422, "not valid JSON"),
        (CASES, b"", 422, "request"),
        (CASES, b'[{"id": "n", "tmep": 1, "dx": "flu"}]', 422, "temp"),
        ("/api/bases/clinik/cases", b"[]", 404, "Did you mean 'clinic'"),
        ("/api/bases/clinic/scans", b'{"objective": "tiny"}', 422, "smallest"),
        ("/api/plans/1/approve", b'{"kep": ["MRN0001"]}', 422, "kep"),
        ("/api/plans/1/approve", b'{"keep": ["nobody"]}', 404, "nobody"),
        ("/api/plans/1/approve", b'{"reason": "\\ud800"}', 422, "reason"),
        ("/api/plans/1/reject", b"{}", 422, "written reason"),
        (f"/api/plans/{10**30}/approve", b"{}", 404, "no plan"),
    ]:
        answer = engineer.post(path, content=body)
        assert (answer.status_code, words in answer.json()["detail"]) == (status, True), answer.text
    assert engineer.get("/api/bases/clinic/export?at=0001-01-01T00:00%2B14:00").status_code == 422
    base = engineer.get("/api/bases/clinic").json()
    assert (base["revision"], base["plan_status"]) == (1, "pending")


def test_an_engineer_vetoes_and_approves_once_and_any_revision_can_be_exported(service):
    engineer, kept = service.program("engineer"), removals(service.workspace)[0]
    amended = engineer.post("/api/plans/1/amend", json={"keep": [kept]}).json()
    assert engineer.post("/api/plans/2/approve").json()["status"] == "committed"
    assert engineer.post("/api/plans/2/approve").status_code == 409
    ids = [case["id"] for case in exported(engineer)]
    assert (len(ids), kept in ids) == (amended["after"], True)
    assert len(exported(engineer, revision=1)) == 60
    assert engineer.get("/api/bases/clinic/export?format=xlsx").headers["X-Revision"] == "3"
    temps = [float(case["temp"]) for case in patients(60)]
    assert engineer.get("/api/bases/clinic/scaling").json() == {"temp": [min(temps), max(temps)]}


@on_both_databases
def test_a_search_finds_ids_values_and_conditions_in_the_plans_order(service):
    client, changes = service.program(), service.workspace.show(1, limit=None).changes

    def found(**query):
        page = client.get("/api/plans/1", params={"limit": 100} | query).json()
        return [change["id"] for change in page["changes"]]

    flu = [change.id for change in changes if change.label == "flu"]
    assert found(**{"class": "flu"}) == found(where="temp above 39") == flu
    assert found(where="temp above 39", offset=3, limit=2) == flu[3:5]
    assert found(search=changes[9].id.lower()) == [changes[9].id]
    assert found(search="note 1") == [c.id for c in changes if "note 1" in c.values["note"]]
    assert changes[0].id in found(search=changes[0].reason[:12])
    assert found(search="%") == found(action="restore", where="temp above 1") == []


def test_any_search_or_condition_gets_an_answer_or_a_reason(service):
    client = service.program()
    words = st.sampled_from(["temp", "dx", "above", "is", "38", "%", "_", "\\", "'", "(", "\0"])
    typed = st.lists(words | st.text(max_size=3), max_size=4).map(" ".join)

    @settings(max_examples=25, deadline=None, derandomize=True, database=None)
    @given(st.sampled_from(["search", "where", "class"]), typed)
    def check(field, text):
        assert client.get("/api/plans/1", params={field: text}).status_code in (200, 400, 422)

    check()


def test_a_scan_runs_in_the_background_in_its_askers_name(service):
    engineer, path = service.program("engineer"), "/api/bases/clinic/scans"
    started = engineer.post(path, json={"objective": "50%"})
    assert started.json()["state"] != "finished"
    assert (
        engineer.post(path, json={"objective": "budget:50%"}).json()["id"] == started.json()["id"]
    )
    assert engineer.post(path).status_code == 409
    result = finished(engineer, started)
    assert (result["status"], result["plan"]) == ("pending", 2), result["note"]
    assert engineer.get("/api/plans").json()[-1]["objective"] == "budget:50%"
    assert events(service.workspace, "scan")[-1]["actor"] == "engineer"
    followed = service.signed_in().get(f"/scans/{started.json()['id']}")
    assert followed.headers["Location"] == "/plans/2"


@on_both_databases
def test_a_scan_past_its_time_limit_fails_and_the_last_good_one_ages(service, clock):
    add_base_without_ids(service.workspace)
    edit_definition(service.workspace, schedule={"time_limit_minutes": 0.0001})
    client = service.program()
    clock.advance(hours=2)
    assert "limit" in finished(client, client.post("/api/bases/clinic/scans"))["note"]
    found = gauges(client)
    assert found["maintainer_last_scan_failed", "clinic"] == 1
    assert found["maintainer_last_good_scan_age_seconds", "clinic"] == 7200
    assert found["maintainer_last_good_scan_age_seconds", "bare"] == float("inf")


def test_a_token_lasts_a_year_and_its_last_month_shows_on_the_overview_and_in_metrics(
    service, clock
):
    client = service.program()
    clock.advance(days=334)
    service.program(days=7)  # meant to be short, and so never announced
    assert gauges(client)["maintainer_expiring_tokens",] == 0

    clock.advance(days=1)
    assert gauges(client)["maintainer_expiring_tokens",] > 0
    assert "Token 1 of client expires on 2031-05-01" in service.signed_in().get("/").text
    clock.advance(days=30)
    assert client.get("/api/bases").status_code == 401


def test_the_description_covers_the_api_alone_and_the_docs_name_each_route(service, pytestconfig):
    paths = service.program().get("/api/openapi.json").json()["paths"]
    docs = "".join(page.read_text() for page in (pytestconfig.rootpath / "docs").glob("*.md"))
    assert "/api/plans/{plan}/approve" in paths
    for path, operations in paths.items():
        for method, operation in operations.items():
            assert operation["security"] == [{"HTTPBearer": []}]
            assert f"`{method.upper()} {path}`" in docs


def test_a_clients_scan_leaves_a_plan_under_review_alone(service):
    client = service.program()
    service.workspace.retain("clinic", patients(1, first=60))
    service.workspace.scan(if_due=True)  # so that the child has nothing to compute

    result = finished(client, client.post("/api/bases/clinic/scans", json={"if_due": False}))

    assert (result["plan"], result["planned"]) == (1, False)


def test_a_scan_that_the_service_stops_is_no_failure(scanned):
    add_user(scanned.context, "client", "client")
    with scanned.context.lock("scan", "clinic"), serving(scanned) as service:
        client = service.program()
        address = client.post("/api/bases/clinic/scans").headers["Location"]
        eventually(lambda: client.get(address).json()["state"] == "running")

    assert scanned.status()[0].failure is None
