"""Whatever users type stays text, and a base's name stays inside the workspace."""

import csv
import html
import json
import re
import zipfile
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from clinic import QUICK, edit_definition, exported, patients, removals, write_cases
from visiting import add_users, serving, submit

from maintainer import MaintainerError
from maintainer.cli import main

# A formula, both quotes, a tag, rich's markup, a template, TeX for the charts, a terminal escape.
TEXT = "=1+1'\"><xss>[/b]{{7*191}}$\\no$\x1b[5m"
ID, TEMP, NOTE, LABEL = (f"{TEXT}{name}" for name in ("id", "temp", "note", "dx"))
CASES = [
    {
        ID: f"{TEXT}{case['id']}",
        TEMP: case["temp"],
        NOTE: f"{TEXT}{'ab'[number % 2]}",
        LABEL: f"{TEXT}{case['dx']}",
    }
    for number, case in enumerate(patients(40))
]


@pytest.fixture
def marked_up(empty, tmp_path):
    file = write_cases(tmp_path / "cases.csv", CASES)
    (tmp_path / "quick.toml").write_text(QUICK.replace('label = "dx"\n', ""))
    empty.import_base("clinic", file, label=LABEL, id=ID, definition=tmp_path / "quick.toml")
    edit_definition(empty, description=TEXT)
    [scanned] = empty.scan()
    assert scanned.status == "pending", scanned.note
    empty.amend(1, removals(empty)[:1], reason=TEXT)
    empty.revise("clinic", CASES[0][ID], values={NOTE: f"{TEXT}b"}, reason=TEXT)
    empty.approve(empty.scan()[0].plan, reason=TEXT)
    empty.learn_rules("clinic", reason=TEXT)
    return empty


def test_markup_and_formulas_stay_text_everywhere(marked_up, tmp_path):
    reports = marked_up.folder / "reports"
    for page in reports.rglob("*.html"):
        assert_only_text(page.name, page.read_text("utf-8"))
    assert "&lt;xss&gt;" in marked_up.plans()[-1].report.read_text("utf-8")

    for table in [*reports.rglob("*.csv"), marked_up.export_audit(tmp_path / "trail.csv").file]:
        with table.open(encoding="utf-8-sig", newline="") as opened:
            cells = [cell for row in csv.reader(opened) for cell in row]
        assert any(cell.startswith("'=1+1") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)

    assert exported(marked_up, revision=1) == CASES
    with zipfile.ZipFile(marked_up.export("clinic", tmp_path / "cases.xlsx").file) as workbook:
        content = b"".join(map(workbook.read, workbook.namelist())).decode()
    assert "=1+1" in content
    assert not re.search("<f[ >]|<xss", content)

    assert_terminal_shows_text(marked_up)
    add_users(marked_up)
    with serving(marked_up) as service:
        assert_app_shows_text(service.signed_in())
    assert marked_up.verify().faults == []


def assert_only_text(place, page):
    assert not re.search(r"<xss|1\+1'\"|\[/b\]1337", page), place


def assert_terminal_shows_text(workspace):
    case = removals(workspace, 3)[0]
    for words in [
        *(["show", "3"], ["history", "clinic"], ["diff", "clinic"], ["explain", "clinic", case]),
        *(["evaluate", "clinic"], ["rules", "show", "clinic"], ["rules", "history", "clinic"]),
        ["query", "clinic", "--case", json.dumps({TEMP: 37})],
        ["erase", "clinic", case, "--dry-run"],
    ]:
        result = CliRunner().invoke(main, ["-w", str(workspace.folder), *words], color=True)
        assert result.exit_code == 0, (words, result.output, result.exception)
        assert "\x1b" not in result.output, words
        assert "<xss>[/b]" in result.output, words


def assert_app_shows_text(browser):
    waiting, shapes = ["/", f"/plans/3?search={quote(TEXT)}&where={quote(TEXT)}"], set()
    while waiting:
        path = waiting.pop()
        shape = re.sub(r"(MRN)?\d+|(?<=format=)\w+|#.*", "", path.replace("/3", "/last"))
        if shape not in shapes:
            shapes.add(shape)
            answer = browser.get(path)
            assert answer.status_code == 200 or "where=" in path, path
            if answer.headers["Content-Type"].startswith("text/html"):
                assert_only_text(path, answer.text)
                waiting += map(html.unescape, re.findall('href="(/.*?)"', answer.text))
    assert {"/audit", "/bases/clinic/query", "/bases/clinic/rules", "/plans/last"} <= shapes
    for value in ("37", TEXT):
        answer = submit(browser, "/bases/clinic/query", **{f"ask:{TEMP}": value, "reason": TEXT})
        assert answer.status_code == (422 if value == TEXT else 200)
        assert_only_text("an answer", answer.text)


def test_no_command_follows_a_name_out_of_the_workspace(imported, tmp_path):
    file = write_cases(tmp_path / "cases.csv", patients(2, 60))
    (tmp_path / "outside.toml").write_text(QUICK)
    before = sorted(tmp_path.rglob("*"))
    commands = [
        *(imported.scan, imported.publish, imported.status, imported.history, imported.diff),
        *(imported.learn_rules, imported.rules, imported.evaluate, imported.plans),
        lambda name: imported.import_base(name, file),
        lambda name: imported.retain(name, file),
        lambda name: imported.add_artificial(name, file),
        lambda name: imported.import_network(name, file),
        lambda name: imported.export(name, tmp_path / "out.csv"),
        lambda name: imported.query(name, {"temp": 37}),
        lambda name: imported.confirm(name, "ticket"),
        lambda name: imported.revert(name, 1),
        lambda name: imported.protect(name, "MRN0001"),
        lambda name: imported.erase(name, "MRN0001", reason="asked"),
    ]
    names = ["../../outside", "x/../../../outside", str(tmp_path / "outside"), "..\\..\\outside"]
    for name in [*names, "clinic/../clinic", "clinic\0", "clinic\n", "\ud800", "x" * 300]:
        for command in commands:
            with pytest.raises(MaintainerError):
                command(name)
    assert sorted(tmp_path.rglob("*")) == before
