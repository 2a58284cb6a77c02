from clinic import active_ids, removals
from playwright.sync_api import expect
from visiting import PASSWORD


def test_an_engineer_reviews_by_keyboard_approves_reads_the_report_and_reverts(page, url, scanned):
    complaints, requests, gone = [], [], removals(scanned)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{url}/plans/1")
    page.get_by_label("Name").fill("Engineer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/plans/1")
    assert page.locator(".changes mark").count() > 0

    page.keyboard.type("jjxn")
    page.wait_for_url("**page=2*")
    page.keyboard.type("jx")
    expect(page.get_by_text("2 ticked")).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    page.get_by_label("Reason").fill("Unusual course.")
    page.keyboard.press("Enter")  # decides nothing
    page.get_by_role("button", name="Keep ticked cases").press("Enter")
    page.wait_for_url("**/plans/2*")
    expect(page.get_by_text("It amends plan 1")).to_be_visible()
    page.get_by_role("button", name="Approve").press("Enter")
    expect(page.get_by_text("Plan 2 is now revision 3")).to_be_visible()
    assert set(gone) & set(active_ids(scanned)) == {gone[1], gone[25]}
    assert {(one.actor, one.channel) for one in scanned.history("clinic")[1:]} == {
        ("engineer", "web")
    }

    page.get_by_role("link", name="Open the report").click()
    page.wait_for_url("**.html")
    widths = page.locator("figure img").evaluate_all("all => all.map(one => one.naturalWidth)")
    assert min(widths) > 0
    expect(page.locator("#verdict")).to_have_css("display", "grid")
    with page.expect_download() as download:
        page.locator("footer a[href$='.csv']").click()
    report = scanned.plans()[-1].report
    assert download.value.path().read_bytes() == report.with_suffix(".csv").read_bytes()

    page.goto(f"{url}/bases/clinic")
    page.get_by_role("link", name="Revert to 1").click()
    page.get_by_role("button", name="Revert").click()
    expect(page.get_by_text("Revision 4 changed")).to_be_visible()
    assert len(active_ids(scanned)) == 60
    assert complaints == []
    assert all(request.startswith((url, "data:")) for request in requests)
