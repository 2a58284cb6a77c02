import json
import shlex

import pytest
from argon2 import PasswordHasher
from argon2.profiles import CHEAPEST
from click.testing import CliRunner
from clinic import events, exported, sql, write_cases
from visiting import PASSWORD, add_users, serving, submit

from maintainer.cli import main
from maintainer.web import server
from maintainer.workflow.queries.recording import flush_uses
from maintainer.workflow.users import credentials

SIGNS = [
    {"id": f"c{n}", "age": 20 + n, "rash": "yn"[n % 2], "itch": "yn"[n % 2], "dx": "abac"[n % 4]}
    for n in range(40)
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, exits=0):
        result = CliRunner().invoke(main, ["-w", "ws", *shlex.split(line)], catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result.output

    return invoke


@pytest.fixture
def staffed(diary, monkeypatch):
    monkeypatch.setattr(credentials, "_HASHER", PasswordHasher.from_parameters(CHEAPEST))
    add_users(diary)
    return diary


def test_the_command_prints_the_fixed_keys_and_a_command_that_confirms(run, diary, tmp_path):
    case = """--case '{"patient": "Cy", "sugar": 9.50, "dose": 11, "notes": "thirsty"}'"""
    answer = json.loads(run(f"query b {case} -k 2 --json"))
    assert (answer["revision"], answer["solution"]) == (1, "high")
    assert [one.keys() >= {"id", "distance", "solution"} for one in answer["neighbours"]] == [
        True
    ] * 2
    printed = run(f"query b {case}")
    assert all(
        part in printed for part in ("new_dose 15 (+4)", "a2 fine > [a3] high", "often thirsty")
    )
    assert "case c1: high (accepted)" in run(f"confirm b {printed.split()[-1]} --set id=c1")
    assert exported(diary, "b")[-1]["sugar"] == "9.50"

    write_cases(tmp_path / "q.csv", [{"sugar": 5}, {"sugar": 12}])
    assert [one["solution"] for one in json.loads(run("query b q.csv --json"))] == ["fine", "high"]
    flush_uses()
    recorded = sql(diary, "SELECT * FROM case_uses")
    assert "b2 at 0" in run("query b q.csv --no-record").splitlines()[-2]
    flush_uses()
    assert sql(diary, "SELECT * FROM case_uses") == recorded != []
    assert "not valid JSON" in run("query b --case {sugar", exits=1)
    run("query b", exits=2)


def test_evaluate_sets_measures_side_by_side_and_groups_classes(run, base):
    base(SIGNS, 'label = "dx"\nid = "id"')
    found = json.loads(run("evaluate b --measure all --group 'ill=b, c' --json"))["measures"]
    assert [one["measure"] for one in found] == ["heom", "hvdm", "network", "local"]
    assert found[0]["grouped"]["matrix"] == [[20, 0], [0, 20]]
    printed = run("evaluate b --measure hvdm --group ill=b,c --order a,b,c")
    assert all(part in printed for part in ("heom (own)", "hvdm", "100.0 / 100.0", "Steps off"))


def test_an_exported_network_comes_back_as_the_measure_with_a_digest_in_the_trail(
    run, base, tmp_path
):
    workspace = base(SIGNS, 'label = "dx"\nid = "id"')
    case = {"rash": "y", "itch": None}
    assert workspace.query("b", case).neighbours[0].distance == 1
    run("network export b net.bif")
    run("network import b net.bif")
    assert workspace.query("b", case).neighbours[0].distance < 0.5
    [edit] = events(workspace, "settings")
    assert "SHA-256" in str(edit)
    assert "probability" not in str(edit)
    (tmp_path / "bad.bif").write_text("network x {")
    run("network import b bad.bif", exits=1)
    run("network export b ws/store.sqlite", exits=1)
    assert len(events(workspace, "settings")) == 1


def test_exporting_a_network_again_never_loses_the_edits_in_its_file(run, base, tmp_path):
    base(SIGNS, 'label = "dx"\nid = "id"')
    run("network export b net.bif")
    run("network export b net.bif")
    file = tmp_path / "net.bif"
    file.write_text(edited := f"// checked\n{file.read_text()}")
    assert "Name a new file" in run("network export b net.bif", exits=1)
    assert file.read_text() == edited


def test_agreement_takes_an_experts_ranks_or_similarities(run, base, tmp_path):
    workspace = base(SIGNS, 'label = "dx"\nid = "id"')
    write_cases(tmp_path / "e.csv", [{"id": f"c{2 * n}", "Rank": n + 1} for n in (2, 0, 3, 1)])
    line = """agreement b e.csv --case '{"age": 20, "rash": "y", "itch": "y"}'"""
    found = json.loads(run(f"{line} --json"))
    assert found["heom (own)"] == pytest.approx(
        {"similarity": 1, "ranking": 1, "is_reversed": False}
    )
    assert found["local, fuzzy"]["similarity"] < 0.9999
    assert "1.000" in run(line)
    assert workspace.agreement("b", {"age": 20}, {"c0": 1, "c2": 2, "c4": 3})[
        "heom (own)"
    ].is_reversed


def test_a_client_asks_and_confirms_and_an_auditor_leaves_no_use(staffed):
    with serving(staffed) as service:
        client, auditor = service.program(), service.program("auditor")
        body = '{"case": {"sugar": 9.50, "dose": 11}, "k": 2, "where": ["dose < 15"]}'
        assert auditor.post("/api/bases/b/query", content=body).json()["solution"] == "high"
        assert (
            auditor.post("/api/bases/b/queries", json={"cases": [{"sugar": 5}]}).status_code == 200
        )
        assert (
            "Proposed"
            in submit(service.signed_in("auditor"), "/bases/b/query", **{"ask:sugar": "5"}).text
        )
        flush_uses()
        assert sql(staffed, "SELECT * FROM case_uses") == []

        verdict = {"ticket": client.post("/api/bases/b/query", content=body).json()["ticket"]}
        verdict |= {"solution": "fine", "values": {"id": "c1"}}
        done = [client.post("/api/bases/b/confirm", json=verdict).json() for _ in range(2)]
        assert [(one["changed"], one["verdict"]) for one in done] == [
            (1, "corrected"),
            (0, "corrected"),
        ]
        assert client.post("/api/bases/b/query", content=body).json()["solution"] == "fine"
        for faulty in (
            b"[]",
            b"\xff",
            b'{"case": {"sugr": 1}}',
            b'{"case": {"sugar": 1}, "k": 0}',
            b'{"case": {"notes": "\\ud800"}}',
            b'{"case": {"notes": "\xff"}}',
        ):
            assert (faulty, client.post("/api/bases/b/query", content=faulty).status_code) == (
                faulty,
                422,
            )
        assert client.post("/api/bases/none/query", content=body).status_code == 404


def test_an_engineer_asks_corrects_and_retains_in_a_browser(staffed, page):
    running = server.start(staffed.folder, 0)
    try:
        page.goto(f"{running.url}/query")
        page.get_by_label("Name").fill("engineer")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="b", exact=True).click()
        for column, value in {"sugar": "9,5", "dose": "11", "notes": "<i>thirsty"}.items():
            page.get_by_label(column, exact=True).fill(value)
        page.get_by_role("button", name="Ask").click()
        assert page.locator("#answer h2").inner_text() == "Proposed: high"
        assert "<i>thirsty" in page.locator("#neighbours").inner_text()
        assert page.get_by_label("new_dose").input_value() == "15"
        page.get_by_label("new_dose").fill("19")
        page.get_by_label("id", exact=True).fill("a1")
        page.get_by_role("button", name="Retain the case").click()
        assert "already has a case 'a1'" in page.get_by_role("alert").inner_text()
        page.get_by_label("id", exact=True).fill("c1")
        page.get_by_role("button", name="Retain the case").click()
        assert "Case c1 is retained as high (corrected)" in page.get_by_role("status").inner_text()
    finally:
        running.stop()
    assert exported(staffed, "b")[-1]["new_dose"] == "19"
