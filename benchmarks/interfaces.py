"""Time the main job through the command line, Python and the API, on small and large bases.

    python benchmarks/interfaces.py DATA [--bases credit_a 50001]

A number stands for a simulated base of that many cases. The three interfaces must agree on the
plan, the export and the answer before their times are printed. Times are in seconds; the command
line's include its start-up, and the API's scan includes starting a child process.
"""

import argparse
import json
import secrets
import tempfile
import time
from pathlib import Path

import httpx2
import pandas as pd
from scanning import table_of
from timing import Run, command, timed

from maintainer import Workspace, web
from maintainer.workflow.users import accounts

REPEATS = 5
PAGES = ("/", "/bases/base", "/plans/1", "/reports", "/audit", "/query", "/rules")


def by_command(folder: Path, file: Path, case: dict) -> tuple[dict[str, Run], tuple]:
    command(folder, "init")
    runs = {
        "import": command(folder, "import", "base", file, "--label", "class"),
        "scan": command(folder, "scan"),
        "report alone": command(folder, "scan", "--if-due"),
        "approve": command(folder, "approve", 1),
        "export": command(folder, "export", "base", folder.with_suffix(".csv")),
        "query": command(folder, "query", "base", "--case", json.dumps(case)),
        "status": command(folder, "status"),
        "--help": command(folder, "--help"),
    }
    return runs, (folder.with_suffix(".csv").read_bytes(), runs["query"].result["solution"])


def by_python(folder: Path, file: Path, case: dict) -> tuple[dict[str, Run], tuple]:
    workspace = Workspace.init(folder)
    runs = {
        "import": timed(lambda: workspace.import_base("base", file, label="class")),
        "scan": timed(workspace.scan),
        "report alone": timed(lambda: workspace.scan(if_due=True)),
        "approve": timed(lambda: workspace.approve(1)),
        "export": timed(lambda: workspace.export("base", folder.with_suffix(".csv"))),
        "query": timed(lambda: workspace.query("base", case, record=False), REPEATS),
        "status": timed(workspace.status, REPEATS),
    }
    return runs, (folder.with_suffix(".csv").read_bytes(), runs["query"].result.solution)


def by_api(folder: Path, file: Path, case: dict) -> tuple[dict[str, Run], tuple]:
    workspace, password = Workspace.init(folder), secrets.token_hex()
    workspace.import_base("base", file, label="class")
    accounts.add_user(workspace.context, "engineer", "engineer", password)
    bearer = {
        "Authorization": f"Bearer {accounts.issue_token(workspace.context, 'engineer').token}"
    }
    server = web.start(folder, 0)
    hooks = {"response": [lambda reply: reply.is_redirect or reply.raise_for_status()]}
    options = {"base_url": server.url, "event_hooks": hooks, "timeout": 600, "trust_env": False}
    try:
        with httpx2.Client(headers=bearer, **options) as api, httpx2.Client(**options) as browser:
            runs = {"scan": timed(lambda: scan_and_wait(api))}
            sign_in(browser, password)
            runs |= {f"page {p}": timed(lambda p=p: browser.get(p), REPEATS) for p in PAGES}
            runs["approve"] = timed(lambda: api.post("/api/plans/1/approve", json={}))
            runs["export"] = timed(lambda: api.get("/api/bases/base/export").content)
            asked = {"url": "/api/bases/base/query", "json": {"case": case}}
            runs["query"] = timed(lambda: api.post(**asked).json(), REPEATS)
            runs["status"] = timed(lambda: api.get("/api/bases"), REPEATS)
    finally:
        server.stop()
    return runs, (runs["export"].result, runs["query"].result["solution"])


def scan_and_wait(api: httpx2.Client) -> None:
    address = api.post("/api/bases/base/scans", json={}).headers["Location"]
    while api.get(address).json()["state"] != "finished":
        time.sleep(0.1)


def sign_in(browser: httpx2.Client, password: str) -> None:
    token = browser.get("/sign-in").text.split('name="form_token" value="')[1].split('"')[0]
    browser.post("/sign-in", data={"form_token": token, "name": "engineer", "password": password})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bases", nargs="+", default=["credit_a", "50001"])
    options = parser.parse_args()
    ways = {"command line": by_command, "Python": by_python, "API": by_api}
    for base in options.bases:
        table = table_of(options.data, base)
        case = json.loads(table.drop(columns="class").dropna().iloc[0].to_json())
        with tempfile.TemporaryDirectory() as folder:
            table.to_csv(file := Path(folder, "cases.csv"), index=False)
            found = {name: way(Path(folder, name), file, case) for name, way in ways.items()}
        assert len({answers for _, answers in found.values()}) == 1, "the interfaces disagree"
        times = {
            name: {k: run.seconds for k, run in runs.items()} for name, (runs, _) in found.items()
        }
        print(f"{base}: {len(table):,} cases")
        print(pd.DataFrame(times).round(4).to_string(na_rep=""), flush=True)


if __name__ == "__main__":
    main()
