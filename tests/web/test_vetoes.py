"""A veto that keeps more than it names says so, on the page and on the command line."""

import pytest
from click.testing import CliRunner
from clinic import QUICK, patients, write_cases
from visiting import submit

from maintainer.cli import main


@pytest.fixture
def stray(service, tmp_path):
    """Plan 2 removes a flu that lies among the colds, and would answer for them if kept alone."""
    cases, workspace = patients(200), service.workspace
    cases[1] |= {"temp": "37.25"}
    (tmp_path / "ward.toml").write_text(QUICK.replace("cnn", "margin"))
    file = write_cases(tmp_path / "ward.csv", cases)
    workspace.import_base("ward", file, definition=tmp_path / "ward.toml")
    assert workspace.scan("ward")[0].status == "pending"
    return workspace.explain("ward", "MRN0001")


def kept_beside(workspace):
    first, amended = workspace.plans("ward")
    assert amended.after > first.after + 1
    return amended.after - first.after - 1


def test_the_page_counts_the_cases_kept_beside_a_ticked_one(service, stray):
    browser = service.signed_in()
    submit(browser, "/plans/2/keep", keep=stray.number)

    more = kept_beside(service.workspace)
    assert f"It also keeps {more} more case" in browser.get("/plans/3").text
    assert f"It keeps {more} more case" in browser.get("/plans/3").text


def test_the_command_counts_the_cases_kept_beside_a_named_one(service, stray):
    line = ["-w", str(service.workspace.folder), "approve", "2", "--keep", stray.id]
    printed = CliRunner().invoke(main, line).output

    assert f"also keeps {kept_beside(service.workspace)} more case" in printed
