"""From the operator's start to the application's file, through the real daemon and a browser."""

from clinic import edit_definition, read_cases, removals
from operating import configure, eventually, scheduled_runs
from playwright.sync_api import expect

from maintainer import Workspace
from maintainer.workflow.users.accounts import add_user

PASSWORD = "a long and unusual phrase"


def test_a_scheduled_plan_is_vetoed_approved_and_published(imported, inbox, start, page, tmp_path):
    workspace, target = Workspace(imported.folder), tmp_path / "published.csv"
    add_user(workspace.context, "engineer", "engineer", PASSWORD)
    edit_definition(workspace, target={"file": str(target)})
    configure(workspace, notify={"urls": [inbox.url]})
    workspace.publish()
    assert len(read_cases(target)) == 60

    daemon = start(workspace, "--port", "0")
    url = daemon.has_logged("The review app is at ")
    eventually(lambda: inbox.messages, daemon.log.read_text)
    assert scheduled_runs(workspace) == ["planned"]
    vetoed, *removed = removals(workspace)

    page.goto(f"{url}/plans/1")
    page.get_by_label("Name").fill("engineer")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label(f"Keep {vetoed}").check()
    page.locator("#veto").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Plan 2")
    page.locator("#reason").fill("Read the report")
    page.locator("#approve").click()
    eventually(lambda: len(read_cases(target)) < 60, daemon.log.read_text)

    assert daemon.stop() == 0
    published = {case["id"] for case in read_cases(target)}
    assert (vetoed in published, len(published)) == (True, 60 - len(removed))
    assert published.isdisjoint(removed)
    approval = workspace.history("clinic")[-1]
    assert (approval.actor, approval.channel, approval.plan) == ("engineer", "web", 2)
    assert inbox.titles == ["clinic: plan 1 waits for review"]
    assert workspace.verify().ok
    for private in ("MRN", "secret", "hunter2", PASSWORD):
        assert private not in daemon.log.read_text()
