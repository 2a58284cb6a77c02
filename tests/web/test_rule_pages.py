from playwright.sync_api import expect
from visiting import PASSWORD, submit

API, PAGE = "/api/bases/clinic/rules", "/bases/clinic/rules"


def test_an_engineer_changes_rules_by_the_api_and_a_client_matches_by_them(service):
    engineer, client = service.program("engineer"), service.program()
    assert client.get(API).status_code == 404
    assert engineer.post(f"{API}/learn").json()["status"] == "accepted"
    request = {"sub_rule": "L1", "threshold": 39.5}
    request["accept"] = engineer.post(f"{API}/adapt", json=request).json()["token"]
    assert client.post(f"{API}/adapt", json=request).status_code == 403
    assert [engineer.post(f"{API}/adapt", json=request).status_code for _ in "12"] == [200, 409]
    matched = client.post(f"{API}/match", json={"case": {"temp": 39.2}}).json()
    assert (matched["version"], matched["solution"]) == (2, "cold")
    assert engineer.post(f"{API}/revert", json={"version": 1}).json()["status"] == "preview"
    assert [one["channel"] for one in client.get(f"{API}/versions").json()] == ["api", "api"]


def test_a_form_from_an_older_version_changes_nothing_and_an_auditor_gets_no_form(service):
    service.workspace.learn_rules("clinic")
    browser, request = service.signed_in(), {"sub_rule": "L1", "threshold": "<b>hot</b>"}
    assert submit(browser, f"{PAGE}/adapt", seen=0, **request).status_code == 409
    faulty = submit(browser, f"{PAGE}/adapt", seen=1, **request)
    assert (faulty.status_code, "&lt;b&gt;hot" in faulty.text) == (422, True)
    auditor = service.signed_in("auditor")
    assert "temp &lt;" in (text := auditor.get(PAGE).text)
    assert f'action="{PAGE}' not in text
    assert "MRN0000" in auditor.get(f"{PAGE}/cases?under=l1").text


def test_an_expert_adapts_a_rule_to_a_case_edits_it_and_reverts(page, url, scanned):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(f"{url}/rules")
    page.get_by_label("Name").fill("engineer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="clinic").click()
    page.get_by_role("button", name="Learn rules").click()

    page.get_by_text("Match a case").click()
    page.get_by_label("temp").fill("40.1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Rule 2 answers flu")).to_be_visible()
    page.get_by_role("button", name="Preview adapting rule 1").click()
    expect(page.get_by_text("not held out")).to_be_visible()
    expect(page.get_by_text("Now wrong").first).to_be_visible()
    assert scanned.match_rules("clinic", {"temp": 40.1}).solution == "flu"
    page.get_by_label("Reason").fill("Seen on the ward.")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Version 2 of the rules is now in force")).to_be_visible()
    assert scanned.match_rules("clinic", {"temp": 40.1}).solution == "cold"

    page.get_by_label("Edit R1").click()
    page.get_by_label("Threshold of R1").fill("39")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("button", name="Revert to 1").click()
    expect(page.get_by_role("alert")).to_contain_text("temp < 39")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Version 4 of the rules is now in force")).to_be_visible()
    adapted = scanned.rule_history("clinic")[1]
    assert (adapted.actor, adapted.channel) == ("engineer", "web")
    assert adapted.reason == "Seen on the ward."
    assert complaints == []
