import html
import re

from clinic import active_ids, edit_definition, events, patients, removals, sql, write_cases
from operating import eventually
from visiting import on_both_databases, submit

MARKUP = '<img src=x onerror="alert(1)">'


def test_every_link_that_an_auditor_can_follow_opens_and_offers_no_write(service):
    service.workspace.approve(1, keep=removals(service.workspace)[:1], reason=MARKUP)
    service.workspace.retain("clinic", [{"id": MARKUP, "temp": 37, "note": MARKUP, "dx": "cold"}])
    browser, waiting, shapes = service.signed_in("auditor"), ["/"], set()
    edit_definition(service.workspace, seed=1)  # a page may put this on record
    while waiting:
        path = waiting.pop()
        shape = re.sub(r"(?<=number=)\d+|MRN\d+|(?<=format=)\w+|#.*", "", path)
        if shape not in shapes:
            shapes.add(shape)
            answer = browser.get(path)
            assert (path, answer.status_code) == (path, 200)
            assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
            if answer.headers["Content-Type"].startswith("text/html"):
                assert MARKUP not in answer.text
                forms = set(re.findall('method="post" action="(.*?)["#]', answer.text))
                assert forms <= {"/sign-out", "/bases/clinic/query"}
                waiting += map(html.unescape, re.findall('href="(/.*?)"', answer.text))
    assert {"/plans/2", "/audit/verify", "/bases/clinic/diff?second=4"} <= shapes
    own = sql(service.workspace, "SELECT action FROM events WHERE actor = 'auditor'")
    assert own == [("sign in",)]


def test_approving_with_ticks_vetoes_them_and_commits_nothing(service):
    ticked = service.workspace.show(1).changes[:3]
    keep = [str(ticked[0].number), f"{ticked[1].number} {ticked[2].number}"]
    answer = submit(service.signed_in(), "/plans/1/approve?page=2", keep=keep)
    assert answer.headers["Location"] == "/plans/2?page=2"
    assert [plan.status for plan in service.workspace.plans()] == ["superseded", "pending"]
    assert not {change.id for change in ticked} & set(removals(service.workspace, 2))


def test_all_that_a_search_finds_can_be_kept_at_once(service):
    submit(service.signed_in(), "/plans/1/keep-matching?where=temp+above+39")
    assert {change.label for change in service.workspace.show(2).changes} == {"cold"}


def test_a_refused_decision_shows_the_plan_again_with_what_was_typed(service):
    browser = service.signed_in()
    assert "needs a written reason" in submit(browser, "/plans/1/reject").text
    for keep, words in [("", "at least one"), ("999", "no case"), ("x", "by their numbers")]:
        answer = submit(browser, "/plans/1/keep", keep=keep, reason="rare course")
        assert (answer.status_code, words in answer.text) == (422, True)
    assert 'value="rare course"' in submit(browser, "/plans/1/keep", reason="rare course").text
    assert "Did you mean" in browser.get("/plans/1?where=tmep+above+39").text
    submit(browser, "/plans/1/reject", reason="Too many.")
    assert events(service.workspace, "reject")[0]["reason"] == "Too many."


def test_a_blocked_plan_takes_a_written_override(service):
    workspace, browser = service.workspace, service.signed_in()
    assert 'name="override"' not in browser.get("/plans/1").text
    edit_definition(workspace, guards={"min_neighbours_kept": 0.99})
    [scanned] = workspace.scan(objective="budget:8")
    assert scanned.status == "blocked", scanned.note
    assert 'name="override"' in browser.get("/plans/2").text
    assert submit(browser, "/plans/2/approve", override="").status_code == 409
    assert len(active_ids(workspace)) == 60
    submit(browser, "/plans/2/approve", override="The device holds eight.")
    assert "The device holds eight." in browser.get("/plans/2").text
    assert len(active_ids(workspace)) == scanned.after


def test_a_stale_plan_offers_a_new_scan_and_no_approval(service):
    service.workspace.invalidate("clinic", "MRN0001")
    shown = service.signed_in().get("/plans/1").text
    assert ("Scan again" in shown, ">Approve<" in shown) == (True, False)


def test_faulty_settings_and_a_failed_publish_show_on_the_overview(service):
    browser = service.signed_in()
    edit_definition(service.workspace, target={"file": "no-such-folder/cases.csv"})
    service.workspace.publish()
    assert "Publishing failed" in browser.get("/").text
    edit_definition(service.workspace, polcy="cnn")
    assert "Did you mean &#39;policy&#39;" in browser.get("/").text


@on_both_databases
def test_only_reports_that_match_the_trail_are_served(service):
    browser, file = service.signed_in("auditor"), service.workspace.plans()[0].report
    assert browser.get(f"/reports/clinic/{file.name}").content == file.read_bytes()
    assert browser.get("/reports/%2e%2e/maintainer.toml").status_code == 404
    file.write_text("<p>All is well.</p>")
    assert browser.get(f"/reports/clinic/{file.name}").status_code == 409
    assert "does not verify" in browser.get("/audit/verify").text


@on_both_databases
def test_the_trail_can_be_filtered(service, clock):
    clock.advance(days=1)
    browser = service.signed_in()
    submit(browser, "/plans/1/reject", reason="Keep 100% for now.")
    [(last,)] = sql(service.workspace, "SELECT max(number) FROM events")

    def listed(**query):
        shown = browser.get("/audit", params={"since": "", "until": ""} | query).text
        return [int(number) for number in re.findall(r"<tr><th>(\d+)</th>", shown)]

    assert listed() == list(range(last, 0, -1))
    assert listed(channel="web") == listed(since="2030-05-02") == [last, last - 1]
    assert listed(action="reject") == listed(text="%") == [last]
    assert listed(actor="engineer", base="clinic") == [last]
    assert listed(until="2030-05-01")[0] == last - 2


def test_an_erased_case_leaves_every_page_and_search(service):
    browser, gone = service.signed_in(), service.workspace.show(1).changes[0]
    service.workspace.erase("clinic", gone.id, reason="Consent withdrawn.")
    for path in ("/plans/1", "/plans/1?search=MRN", f"/bases/clinic/case?number={gone.number}"):
        answer = browser.get(path)
        assert (answer.status_code, gone.id in answer.text) == (200, False)


def test_a_refusal_on_a_page_names_no_option_of_the_command_line(service):
    service.workspace.protect("clinic", removals(service.workspace)[0])
    browser = service.signed_in()
    for answer in (submit(browser, "/plans/1/approve"), browser.get("/bases/clinic/case")):
        [problem] = re.findall(r'role="alert">(.*?)</p>', answer.text, re.DOTALL)
        assert "--" not in problem


def test_a_scan_shows_its_warnings_as_text_before_its_plan(service):
    arrival = patients(1, first=60)[0] | {"dx": MARKUP}
    write_cases(service.workspace.folder / "in.csv", [*patients(60), arrival])
    edit_definition(service.workspace, source={"file": "in.csv"})
    browser = service.signed_in()
    path = submit(browser, "/bases/clinic/scan").headers["Location"]

    eventually(lambda: "<progress" not in browser.get(path).text)

    shown = browser.get(path).text
    assert "New rows: " in shown
    assert ("&lt;img src=x" in shown, "<img" in shown) == (True, False)
    assert 'href="/plans/2"' in shown
