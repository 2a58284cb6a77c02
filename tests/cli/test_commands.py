import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from clinic import QUICK, edit_definition, patients, read_cases, removals, sql, write_cases

from maintainer import Workspace
from maintainer.cli import main

MANUAL = "\n".join(page.read_text() for page in (Path(__file__).parents[2] / "docs").glob("*.md"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line in the folder that holds the test's workspace."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, exits=0):
        result = CliRunner().invoke(
            main, shlex.split(line), env={"MAINTAINER_WORKSPACE": "ws"}, catch_exceptions=False
        )
        assert result.exit_code == exits, result.output
        return result

    return invoke


def commands(group=main, path=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path}{name} ")
        else:
            yield f"{path}{name}", command


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_every_command_and_option_is_documented(name, command):
    assert re.search(rf"^\| `{name}[ `]", MANUAL, re.MULTILINE)
    options = [opt for param in command.params for opt in param.opts if opt.startswith("--")]
    assert [option for option in options if option not in MANUAL] == []


def test_the_main_job_gives_back_the_imported_file(run, tmp_path):
    write_cases(tmp_path / "in.csv", patients(60))
    (tmp_path / "quick.toml").write_text(QUICK)
    run("init")
    assert "Id: id" in run("import clinic in.csv --definition quick.toml").stdout

    [scanned] = json.loads(run("scan --json").stdout)
    assert scanned.keys() >= {"base", "status", "plan", "policy", "before", "after", "report"}
    assert Path(scanned["report"]).is_file()
    run(f"approve {scanned['plan']}")
    run("export clinic small.csv")
    run("revert clinic 1")
    run("export clinic all.csv")

    assert len(read_cases(tmp_path / "small.csv")) == scanned["after"] < 60
    assert read_cases(tmp_path / "all.csv") == patients(60)
    assert sql(Workspace("ws"), "SELECT DISTINCT channel FROM events") == [("cli",)]


@pytest.mark.parametrize("as_json", [False, True])
def test_every_result_prints_for_people_and_as_json(run, scanned, tmp_path, as_json):
    write_cases(tmp_path / "more.csv", patients(2, 60))
    edit_definition(scanned, target={"file": "../served.csv"})
    first, second = removals(scanned)[:2]
    expected = {
        "init": "ws",
        "import other more.csv --dry-run": "temp",
        "scan --if-due": "pending",
        "retain clinic more.csv": "62",
        "status clinic": "pending",
        "plans": "cnn",
        "show 1": first,
        f"explain clinic {first}": "secret note",
        "policies": "footprint",
        f"approve 1 --keep {first} --reason rare": "2",
        "explain clinic --number 1": "MRN0000",
        f"restore clinic {second}": "5",
        "diff clinic": second,
        "protect clinic --where 'temp > 39'": "6",
        "unprotect clinic MRN0001": "7",
        "revise clinic MRN0001 --set temp=40.0 --set note=": "8",
        "invalidate clinic MRN0002": "9",
        "revert clinic 1": "10",
        "history clinic": "rare",
        "export clinic out.arff --at 2999-01-01": "61",
        "erase clinic MRN0003 --dry-run": "MRN0003",
        "erase clinic MRN0003": "earlier exports",
        "publish": "11",
        "audit export trail.jsonl": "trail.jsonl",
        "backup copy": "copy",
        "-w again init --from copy": "again",
        "audit verify": "events",
    }
    for line, word in expected.items():
        printed = run(line + " --json" * as_json).stdout
        assert word in (str(json.loads(printed)) if as_json else printed), line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import new absent.csv", "Cannot read absent.csv"),
        ("import new in.csv --label dxx", "Did you mean 'dx'"),
        ("import ../new in.csv", "cannot name a base"),
        ("import new ws", "Cannot read"),
        ("retain clinic in.csv", "already has a case"),
        ("scan clinik", "Did you mean 'clinic'"),
        ("scan --objective tiny", "Unknown objective"),
        ("approve 99999999999999999999999", "no plan"),
        ("explain clinic --number 61", "no case number 61"),
        ("protect clinic --where 'temp hot'", "Cannot read the condition"),
        ("export clinic out.doc", "Unknown extension"),
        ("export clinic nowhere/out.csv", "no folder"),
        ("export clinic in.csv", "add --overwrite"),
        ("revert clinic 7", "has no revision 7"),
        ("reduce in.csv in.csv", "would replace in.csv"),
        ("reduce in.csv out.csv --policy en", "Did you mean 'enn'"),
        ("-w elsewhere status", "not a workspace"),
        ("-w in.csv init", "in.csv"),
        ("erase clinic --subject P1", "no subject column"),
        ("erase clinic --where 'temp above 0'", "selects 60 cases"),
        ("audit export trail.txt", "Unknown extension"),
        ("backup in.csv", "in use"),
        ("demo", "bases of your own"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(run, imported, tmp_path, line, message):
    before = write_cases(tmp_path / "in.csv", patients(4, 1)).read_bytes()

    result = run(f"{line} --json", exits=1)

    assert (result.stdout, result.stderr.count("Error:")) == ("", 1)
    assert message in result.stderr
    assert imported.verify().events == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "ws"]
    assert (tmp_path / "in.csv").read_bytes() == before


def test_erasing_by_a_condition_goes_ahead_only_with_yes(run, imported):
    line = "erase clinic --where 'temp above 39'"
    assert "30 cases would be erased" in run(f"{line} --dry-run").stdout
    assert "Erased 30 cases" in run(f"{line} --yes").stdout


@pytest.mark.parametrize("line", ["reject 1", "revise clinic 1 --set temp", "export a b --at soon"])
def test_bad_usage_exits_with_2(run, line):
    assert "Usage:" in run(line, exits=2).stderr


def test_a_failed_scan_and_a_broken_record_exit_with_1_and_still_print_json(run, imported):
    edit_definition(imported, polcy="enn")
    result = run("scan --json", exits=1)
    assert json.loads(result.stdout)[0]["status"] == "failed"
    assert "Did you mean 'policy'" in result.stderr

    sql(imported, "DELETE FROM events WHERE number = 1")
    assert json.loads(run("audit verify --json", exits=1).stdout)["ok"] is False


def test_users_text_is_neither_markup_nor_a_terminal_escape(run, imported):
    text = "[bold]x[/nope] :smile: \x1b]0;title\x07"
    imported.retain("clinic", [{"id": text, "temp": 37, "note": text, "dx": "cold"}], reason=text)
    lines = ["history clinic", "diff clinic", "explain clinic --number 61"]
    for output in [*(run(line).output for line in lines), run(f"scan '{text}'", exits=1).output]:
        assert r"[bold]x[/nope] :smile: \x1b]0;title\x07" in output


def test_show_tells_of_a_loosened_guard_as_the_report_does(run, imported):
    edit_definition(imported, guards={"accuracy_loss": 4})
    run("scan")
    assert "Loosened before this scan: accuracy_loss went from 1 to 4." in run("show 1").stdout


def test_show_pages_a_long_plan(run, scanned):
    removed = removals(scanned)
    following = run("show 1").stdout.rpartition("Next: maintainer ")[2]
    shown = re.findall(r"^Remove (\S+)", run(following).stdout, re.MULTILINE)
    assert shown == removed[20:40]


def test_reduce_keeps_row_order_and_names_cases_by_their_ids(run, tmp_path):
    cases = patients(60)[::-1]
    write_cases(tmp_path / "in.csv", cases)
    (tmp_path / "quick.toml").write_text(QUICK)

    result = json.loads(
        run("reduce in.csv o.csv --definition quick.toml --report o.html --json").stdout
    )

    kept = read_cases(tmp_path / "o.csv")
    changes = (tmp_path / "o.changes.csv").read_text()
    assert kept == [case for case in cases if f"\n{case['id']}," not in changes]
    assert 0 < len(kept) == result["after"] < 60
    assert not (tmp_path / "ws").exists()


@pytest.mark.parametrize("name", ["out.csv", "out.report.html", "out.report.figures.json"])
def test_reduce_replaces_its_earlier_files_but_no_others_unasked(run, tmp_path, name):
    write_cases(tmp_path / "in.csv", patients(6))
    (tmp_path / name).write_text("my only copy")

    assert f"{name} exists" in run("reduce in.csv out.csv", exits=1).stderr
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", name}
    assert (tmp_path / name).read_text() == "my only copy"

    run("reduce in.csv out.csv --overwrite")
    copied = (tmp_path / "out.report.figures.json").stat().st_mtime + 1
    os.utime(tmp_path / name, (copied, copied))
    run("reduce in.csv out.csv")
    assert read_cases(tmp_path / "out.csv") == patients(6)


def test_a_blocked_reduce_writes_its_report_and_no_cases(run, tmp_path):
    write_cases(tmp_path / "in.csv", patients(60))
    (tmp_path / "strict.toml").write_text(f"{QUICK}[guards]\nmin_neighbours_kept = 1.0\n")
    assert "blocked" in run("reduce in.csv out.csv --definition strict.toml", exits=1).stderr
    assert (tmp_path / "out.report.html").exists()
    assert not (tmp_path / "out.csv").exists()


def test_the_demo_commits_one_base_once_and_its_commands_work(run):
    run("init --examples")
    workspace = Workspace("ws")
    for base in workspace.status():
        edit_definition(workspace, base.base, policy="duplicates", evaluation={"repeats": 1})

    run("demo")
    printed = run("demo").stdout

    assert [plan.status for plan in workspace.plans()].count("committed") == 1
    approvals = re.findall(r"Approve: maintainer (.*)", printed)
    assert approvals
    for line in approvals:
        run(line)
    assert Path(printed.rpartition("All reports: ")[2].strip()).is_file()


@pytest.mark.parametrize(
    ("command", "needs"),
    [
        (["--help"], set()),
        (["status"], set()),
        (["query", "clinic", "--case", '{"temp": 39}'], {"numba", "pandas"}),
    ],
)
def test_a_command_loads_no_heavy_library_that_it_does_not_need(scanned, command, needs):
    heavy = {"numba", "sklearn", "pandas", "matplotlib", "scipy.sparse", "apprise"} - needs
    code = (
        "import sys; from maintainer.cli import main; main(sys.argv[1:], standalone_mode=False);"
        f"exit(sorted({heavy} & set(sys.modules)) or 0)"
    )
    line = [sys.executable, "-c", code, "-w", scanned.folder, *command]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
